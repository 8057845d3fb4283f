#include "rtlgen/optimise/demand.h"

#include <algorithm>
#include <limits>

namespace rtlgen {
namespace {

constexpr Demand kEverything{std::numeric_limits<int>::max() / 2};

/// Enough to tell each value below `limit` from the rest.
Demand below(const Integer& limit) {
  return {limit > 0 ? bit_length(limit - 1) : 0, true};
}

bool only_grows(const Graph& graph, const Node& node, const op::Sum& sum) {
  return sum.offset >= 0 && std::ranges::all_of(sum.weights, [](auto& w) { return w > 0; }) &&
         std::ranges::none_of(node.operands,
                              [&](NodeId id) { return graph[id].range.is_signed(); });
}

std::vector<Demand> tested_by(const op::Trees& trees, std::size_t operands) {
  std::vector<Demand> tested(operands, Demand{0, true});
  for (const DecisionTree& tree : *trees.trees) {
    for (const auto& node : tree.nodes) {
      if (node.is_leaf()) continue;
      int& bits = tested[node.operand].low_bits;
      bits = std::max(bits, below(node.threshold).low_bits);
    }
  }
  return tested;
}

/// What `node` asks of each of its operands.
std::vector<Demand> passed_on(const Graph& graph, const Node& node, Demand demand) {
  std::vector<Demand> asked(node.operands.size(), kEverything);
  const auto range = [&](int operand) -> const Range& {
    return graph[node.operands[operand]].range;
  };
  // A whole sum or product may be added into a wider one, so it must be right past its own width.
  if (demand.low_bits >= node.range.width()) demand = kEverything;
  if (const auto* sum = node.as<op::Sum>()) {
    if (demand.overflow && !only_grows(graph, node, *sum)) return asked;
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const int shift = sum->weights[i] == 0 ? 0 : static_cast<int>(lsb(abs(sum->weights[i])));
      asked[i] = {std::max(0, demand.low_bits - shift), demand.overflow};
    }
  } else if (const auto* shift = node.as<op::ShiftRight>()) {
    asked[0] = {demand.low_bits + shift->bits, demand.overflow};
  } else if (const auto* wrap = node.as<op::Wrap>()) {
    asked[0] = {demand.overflow ? wrap->width : std::min(demand.low_bits, wrap->width)};
  } else if (node.as<op::Less>() != nullptr) {
    asked = {below(range(1).hi), below(range(0).hi + 1)};
  } else if (node.as<op::Min>() != nullptr && range(1).is_constant()) {
    asked[0] = below(range(1).hi + 1);
  } else if (const auto* trees = node.as<op::Trees>()) {
    asked = tested_by(*trees, asked.size());
  } else if (!demand.overflow && node.as<op::Select>() != nullptr) {
    asked[1] = asked[2] = demand;
  } else if (!demand.overflow &&
             (node.as<op::Multiply>() != nullptr || node.as<op::And>() != nullptr ||
              node.as<op::Or>() != nullptr || node.as<op::Xor>() != nullptr)) {
    asked = {demand, demand};
  }
  return asked;
}

}  // namespace

std::vector<Demand> demands(const Graph& graph) {
  const std::vector<int> readers = live_readers(graph);
  std::vector<Demand> result(graph.size());
  const auto ask = [&](NodeId id, Demand more) {
    const Range& range = graph[id].range;
    Demand& demand = result[id];
    demand = either(demand, more);
    if (demand.low_bits >= range.width() || (demand.overflow && range.is_signed())) {
      demand = {range.width()};
    }
  };
  for (const Port& port : graph.outputs()) ask(port.node, kEverything);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (const auto next = graph[id].next; readers[id] > 0 && next) ask(*next, kEverything);
  }
  for (NodeId id = graph.size(); id-- > 0;) {
    if (!result[id].is_live()) continue;
    const Node& node = graph[id];
    const std::vector<Demand> asked = passed_on(graph, node, result[id]);
    for (std::size_t i = 0; i < asked.size(); ++i) ask(node.operands[i], asked[i]);
  }
  return result;
}

std::vector<int> live_readers(const Graph& graph) {
  std::vector<int> readers(graph.size());
  std::vector<NodeId> pending;
  for (const Port& port : graph.outputs()) pending.push_back(port.node);
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (readers[id]++ > 0) continue;
    pending.insert(pending.end(), graph[id].operands.begin(), graph[id].operands.end());
    if (const auto next = graph[id].next) pending.push_back(*next);
  }
  return readers;
}

}  // namespace rtlgen
