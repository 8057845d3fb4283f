#include "rtlgen/verify/probed_graph.h"

#include <algorithm>

#include "rtlgen/expand/expand.h"
#include "rtlgen/support/division.h"

namespace rtlgen::stimulus {
namespace {

bool compares(const Node& node) {
  return node.as<op::Less>() || node.as<op::Equal>() || node.as<op::Min>() || node.as<op::Max>();
}

}  // namespace

ProbedGraph::ProbedGraph(const Graph& design) : graph_(expand(design)), facts_(graph_.size()) {
  find_live_nodes();
  const NodeId design_size = graph_.size();
  for (NodeId id = 0; id < design_size; ++id) {
    if (!is_live(id)) continue;
    find_stride(id);
    if (compares(graph_[id])) add_difference(id);
    add_sides(id);
  }
}

void ProbedGraph::find_live_nodes() {
  std::vector<NodeId> pending;
  for (const Port& port : graph_.outputs()) {
    facts_[port.node].is_output = true;
    pending.push_back(port.node);
  }
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (std::exchange(facts_[id].is_live, true)) continue;
    const Node& node = graph_[id];
    pending.insert(pending.end(), node.operands.begin(), node.operands.end());
    if (node.next) pending.push_back(*node.next);
  }
}

void ProbedGraph::find_stride(NodeId id) {
  const Node& node = graph_[id];
  const auto* sum = node.as<op::Sum>();
  if (sum == nullptr) return;
  Integer stride = 0;
  Integer residue = sum->offset;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const Range& range = graph_[node.operands[i]].range;
    const Facts& term = facts_[node.operands[i]];
    residue += sum->weights[i] * (range.is_constant() ? range.lo : term.residue);
    if (!range.is_constant() && stride != 1) stride = gcd(stride, sum->weights[i] * term.stride);
  }
  if (stride == 0) return;
  facts_[id].stride = stride;
  facts_[id].residue = residue;
}

void ProbedGraph::add_difference(NodeId id) {
  const Node node = graph_[id];
  const NodeId probe = graph_.add(op::Sum{{1, -1}, 0}, node.operands, node.origin);
  facts_.resize(graph_.size());
  facts_[id].difference = probe;
  find_stride(probe);
}

void ProbedGraph::add_sides(NodeId id) {
  const Node& node = graph_[id];
  if (compares(node)) {
    add_threshold(id, difference(id), 0, !node.as<op::Less>());
  } else if (node.as<op::Abs>()) {
    add_threshold(id, node.operands[0], 0, false);
  } else if (const auto* wrap = node.as<op::Wrap>()) {
    const Range kept = Range::of_bits(wrap->width, wrap->is_signed);
    add_threshold(id, node.operands[0], kept.lo, false);
    add_threshold(id, node.operands[0], kept.hi + 1, false);
  }
}

void ProbedGraph::add_threshold(NodeId subject, NodeId node, const Integer& threshold,
                                bool has_tie) {
  const std::size_t first = sides_.size();
  if (const auto below = at_most(node, threshold - 1)) {
    sides_.push_back({subject, {node, *below}, below->hi, "below"});
  }
  if (const auto tie = attainable(node, {threshold, threshold}); tie && has_tie) {
    sides_.push_back({subject, {node, *tie}, threshold, "at"});
  }
  if (const auto above = at_least(node, has_tie ? threshold + 1 : threshold)) {
    sides_.push_back({subject, {node, *above}, above->lo, has_tie ? "above" : "at or above"});
  }
  // A threshold that cannot be crossed has nothing to test.
  if (sides_.size() == first + 1) sides_.pop_back();
}

std::optional<Range> ProbedGraph::attainable(NodeId id, const Range& wanted) const {
  const Range& range = graph_[id].range;
  Range result{std::max(range.lo, wanted.lo), std::min(range.hi, wanted.hi)};
  if (const Facts& facts = facts_[id]; facts.stride != 1) {
    result.lo = facts.residue + facts.stride * divide_up(result.lo - facts.residue, facts.stride);
    result.hi = facts.residue + facts.stride * divide_down(result.hi - facts.residue, facts.stride);
  }
  if (result.lo > result.hi) return std::nullopt;
  return result;
}

std::optional<Range> ProbedGraph::at_most(NodeId id, const Integer& limit) const {
  return attainable(id, {graph_[id].range.lo, limit});
}

std::optional<Range> ProbedGraph::at_least(NodeId id, const Integer& limit) const {
  return attainable(id, {limit, graph_[id].range.hi});
}

Goal ProbedGraph::exposure(NodeId id, Random& random) const {
  Goal goal;
  while (!facts_[id].is_output) {
    std::vector<NodeId> users = graph_.users(id);
    std::erase_if(users, [&](NodeId user) { return !is_live(user); });
    const NodeId user = users[random.below(users.size())];
    if (graph_[user].as<op::State>()) break;
    if (const auto condition = passage(id, user)) goal.push_back(*condition);
    id = user;
  }
  return goal;
}

/// What lets a change in `operand` through to `user`, where that is simple to say.
std::optional<Condition> ProbedGraph::passage(NodeId operand, NodeId user) const {
  const Node& node = graph_[user];
  const bool is_first = node.operands[0] == operand;
  if (node.as<op::Select>() && !is_first) {
    const int choice = node.operands[1] == operand ? 1 : 0;
    return Condition{node.operands[0], {choice, choice}};
  }
  if (node.as<op::Min>() || node.as<op::Max>()) {
    const NodeId probe = difference(user);
    const bool is_min = node.as<op::Min>() != nullptr;
    const auto winning = is_first == is_min ? at_most(probe, 0) : at_least(probe, 0);
    if (winning) return Condition{probe, *winning};
  }
  if (node.as<op::And>() || node.as<op::Or>() || node.as<op::Multiply>()) {
    const NodeId other = node.operands[is_first ? 1 : 0];
    const int open = node.as<op::Or>() ? 0 : 1;
    if (graph_[other].range == Range{0, 1}) return Condition{other, {open, open}};
  }
  return std::nullopt;
}

}  // namespace rtlgen::stimulus
