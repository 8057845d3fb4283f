#include "rtlgen/graph/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "rtlgen/graph/dump.h"
#include "rtlgen/graph/ranges.h"

namespace rtlgen {
namespace {

template <class... Kinds>
bool is_any(const Node& node) {
  return (std::holds_alternative<Kinds>(node.op) || ...);
}

std::size_t operands_wanted(const Node& node) {
  if (const auto* sum = node.as<op::Sum>()) return sum->weights.size();
  if (is_any<op::Trees, op::Call>(node)) return node.operands.size();
  if (is_any<op::Input, op::Constant, op::State>(node)) return 0;
  if (is_any<op::ShiftRight, op::Wrap, op::Abs, op::Table, op::Result>(node)) return 1;
  return is_any<op::Select>(node) ? 3 : 2;
}

bool is_tree(const DecisionTree& tree, std::size_t operands) {
  const int size = static_cast<int>(tree.nodes.size());
  std::vector<int> parents(size);
  for (int index = 0; index < size; ++index) {
    const DecisionTree::Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    if (static_cast<std::size_t>(node.operand) >= operands) return false;
    for (const int child : {node.below, node.above}) {
      if (child <= index || child >= size || ++parents[child] > 1) return false;
    }
  }
  return size > 0;
}

void check_node(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  const auto require = [&](bool holds, std::string_view claim) {
    if (!holds) ensure(false, fmt::format("{}, at {}", claim, dump(graph, id)));
  };

  require(node.operands.size() == operands_wanted(node), "the operands suit the operation");
  std::vector<Range> ranges;
  for (const NodeId operand : node.operands) {
    require(operand < id, "operands come before their users");
    require(is_any<op::Call>(graph[operand]) == is_any<op::Result>(node),
            "a Call is read by Results, which read nothing else");
    ranges.push_back(graph[operand].range);
  }
  require(node.next.has_value() == is_any<op::State>(node), "every State has a next value");

  if (const auto* state = node.as<op::State>()) {
    require(node.range.contains(state->initial), "a State holds its initial value");
    require(!is_any<op::Call>(graph[*node.next]) && state->range.contains(graph[*node.next].range),
            "a State holds its next value");
  } else if (const auto* input = node.as<op::Input>()) {
    require(node.range == input->range, "an Input keeps its range");
  } else if (const auto* shift = node.as<op::ShiftRight>()) {
    require(shift->bits >= 0, "a shift is not negative");
  } else if (const auto* forest = node.as<op::Trees>()) {
    for (const auto& tree : *forest->trees)
      require(is_tree(tree, ranges.size()), "trees are sound");
  } else if (is_any<op::Select>(node)) {
    require(Range{0, 1}.contains(ranges[0]), "a condition is 0 or 1");
  }

  require(node.range.lo <= node.range.hi, "no range is empty");
  if (is_any<op::Result>(node)) return;
  // Either range may be the narrower, since a node and its operands can each be narrowed later.
  const Range rule = range_of(node.op, ranges);
  require(rule.lo <= node.range.hi && node.range.lo <= rule.hi, "a range agrees with its rule");
}

void check_port(const Graph& graph, const Port& port) {
  const bool fits = port.node < graph.size() && !is_any<op::Call>(graph[port.node]) &&
                    port.type.range().contains(graph[port.node].range);
  if (!fits) ensure(false, fmt::format("port '{}' holds its node's values", port.origin.name));
}

}  // namespace

void check(const Graph& graph) {
  std::multiset<NodeId> input_nodes;
  for (NodeId id = 0; id < graph.size(); ++id) {
    check_node(graph, id);
    if (is_any<op::Input>(graph[id])) input_nodes.insert(id);
  }
  std::multiset<NodeId> input_ports;
  for (const Port& port : graph.inputs()) {
    check_port(graph, port);
    input_ports.insert(port.node);
  }
  ensure(input_nodes == input_ports, "Input nodes and input ports match one to one");
  for (const Port& port : graph.outputs()) check_port(graph, port);
}

}  // namespace rtlgen
