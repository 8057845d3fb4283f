#include "rtlgen/map/survey.h"

#include <fmt/core.h>

#include <algorithm>

namespace rtlgen::map {
namespace {

bool makes_heap(const Node& node) {
  return node.as<op::Sum>() != nullptr || node.as<op::Multiply>() != nullptr ||
         node.as<op::Trees>() != nullptr;
}

bool takes_heap(const Node& node, std::size_t operand) {
  const auto* sum = node.as<op::Sum>();
  return sum != nullptr ? is_shift(sum->weights[operand]) : node.as<op::Less>() != nullptr;
}

/// Mapping takes time and memory for every bit that is added, so too many are refused first.
void check_size(const Graph& graph, const std::vector<Demand>& demand) {
  constexpr std::int64_t kMostBitsToAdd = 2'000'000;
  std::int64_t total = 0;
  std::pair<std::int64_t, NodeId> largest;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!demand[id].is_live()) continue;
    const Node& node = graph[id];
    const auto width = [&](std::size_t i) -> std::int64_t {
      return demand[node.operands[i]].low_bits;
    };
    std::int64_t bits = node.as<op::Multiply>() != nullptr ? width(0) * width(1) : 0;
    if (const auto* sum = node.as<op::Sum>()) {
      for (std::size_t i = 0; i < sum->weights.size(); ++i) {
        // A constant factor takes about one shifted copy for every three of its bits.
        bits += width(i) * (is_shift(sum->weights[i]) ? 1 : 1 + bit_length(sum->weights[i]) / 3);
      }
    }
    total += bits;
    largest = std::max(largest, {bits, id});
  }
  if (total <= kMostBitsToAdd) return;
  const Origin& origin = graph[largest.second].origin;
  throw UserError(
      origin.location,
      fmt::format("the design's sums and products add about {} bits, {} of them in '{}', and "
                  "the limit is {}; narrow the operands with round, saturate or wrap",
                  total, largest.first, origin.name, kMostBitsToAdd));
}

}  // namespace

Survey::Survey(const Graph& graph) : demand(demands(graph)), joins_reader(graph.size()) {
  check_size(graph, demand);
  const std::vector<int> readers = live_readers(graph);
  std::vector<std::size_t> level(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (readers[id] == 0) continue;
    const Node& node = graph[id];
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const NodeId operand = node.operands[i];
      level[id] = std::max(level[id], level[operand] + 1);
      joins_reader[operand] =
          readers[operand] == 1 && makes_heap(graph[operand]) && takes_heap(node, i);
    }
    levels.resize(std::max(levels.size(), level[id] + 1));
    levels[level[id]].push_back(id);
    if (const auto test = test_of(graph, node)) {
      ++compared_with[node.operands[test->operand]][test->threshold];
    } else if (const auto* forest = node.as<op::Trees>()) {
      for (const DecisionTree& tree : *forest->trees) {
        for (const auto& fork : tree.nodes) {
          if (!fork.is_leaf()) ++compared_with[node.operands[fork.operand]][fork.threshold];
        }
      }
    }
  }
  for (NodeId id = 0; id < graph.size(); ++id) {
    const bool adds = makes_heap(graph[id]) || graph[id].as<op::Less>() != nullptr;
    heap_count += adds && !joins_reader[id] ? 1 : 0;
  }
}

std::optional<Test> test_of(const Graph& graph, const Node& node) {
  const bool is_less = node.as<op::Less>() != nullptr;
  if (!is_less && node.as<op::Min>() == nullptr && node.as<op::Max>() == nullptr) return {};
  const Range& a = graph[node.operands[0]].range;
  const Range& b = graph[node.operands[1]].range;
  // At the limit itself, Min and Max may go either way, and an even threshold is cheaper.
  if (b.is_constant()) return Test{0, b.lo + (!is_less && bit_at(b.lo, 0) ? 1 : 0)};
  if (a.is_constant() && is_less) return Test{1, a.lo + 1};
  return {};
}

}  // namespace rtlgen::map
