#include "rtlgen/verify/draft.h"

#include "rtlgen/graph/ranges.h"

namespace rtlgen::stimulus {

Draft::Draft(const Graph& graph)
    : graph_(graph), readers_(graph.size()), values_(graph.size()), is_stale_(graph.size(), true) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (const NodeId operand : graph[id].operands) readers_[operand].push_back(id);
  }
}

void Draft::set(NodeId source, const Integer& value) {
  ++work_;
  if (!is_stale_[source] && values_[source] == value) return;
  values_[source] = value;
  is_stale_[source] = false;
  pending_ = readers_[source];
  while (!pending_.empty()) {
    const NodeId id = pending_.back();
    pending_.pop_back();
    if (is_stale_[id]) continue;
    is_stale_[id] = true;
    pending_.insert(pending_.end(), readers_[id].begin(), readers_[id].end());
  }
}

const Integer& Draft::operator[](NodeId id) {
  if (is_stale_[id]) pending_.assign(1, id);
  while (!pending_.empty()) {
    const NodeId top = pending_.back();
    if (!is_stale_[top]) {
      pending_.pop_back();
      continue;
    }
    const std::size_t waiting = pending_.size();
    for (const NodeId operand : graph_[top].operands) {
      if (is_stale_[operand]) pending_.push_back(operand);
    }
    if (pending_.size() == waiting) evaluate(top);
  }
  return values_[id];
}

void Draft::evaluate(NodeId id) {
  const Node& node = graph_[id];
  operands_.clear();
  for (const NodeId operand : node.operands) {
    operands_.push_back({values_[operand], values_[operand]});
  }
  values_[id] = range_of(node.op, operands_).lo;  // exact, since every operand is a single value
  is_stale_[id] = false;
  const auto* forest = node.as<op::Trees>();
  work_ += 1 + operands_.size() + (forest != nullptr ? forest->trees->size() : 0);
}

}  // namespace rtlgen::stimulus
