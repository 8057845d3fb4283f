#include "rtlgen/graph/dump.h"

#include <fmt/core.h>

#include <array>

namespace rtlgen {
namespace {

// What the operation holds besides its operands.
std::string attributes(const Node& node) {
  if (const auto* shift = node.as<op::ShiftRight>()) return fmt::format(" by {}", shift->bits);
  if (const auto* wrap = node.as<op::Wrap>()) {
    return " to " + Type{wrap->width, wrap->is_signed}.text();
  }
  if (const auto* sum = node.as<op::Sum>()) {
    return sum->offset == 0 ? "" : " offset " + sum->offset.str();
  }
  if (const auto* table = node.as<op::Table>()) {
    return fmt::format(" of {} from {}", table->values->size(), table->first.str());
  }
  if (const auto* forest = node.as<op::Trees>()) {
    const std::string& name = architecture_names()[static_cast<int>(forest->architecture)];
    return fmt::format(" of {}{}", forest->trees->size(),
                       forest->architecture == TreeArchitecture::Automatic ? "" : " as " + name);
  }
  if (const auto* state = node.as<op::State>()) {
    return fmt::format(" initial {} next {}", state->initial.str(),
                       node.next ? fmt::format("%{}", *node.next) : "unset");
  }
  if (const auto* call = node.as<op::Call>()) return " of " + call->block->name();
  if (const auto* result = node.as<op::Result>()) return fmt::format(" number {}", result->index);
  return "";
}

std::string port_line(std::string_view role, const Port& port) {
  return fmt::format("{} {} {} = %{}{}\n", role, port.type.text(), port.origin.name, port.node,
                     port.cycle ? fmt::format(" at cycle {}", *port.cycle) : "");
}

}  // namespace

std::string_view op_name(const Op& op) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"input", "constant", "sum",   "multiply", "shift_right", "wrap",  "min",
       "max",   "abs",      "less",  "equal",    "select",      "and",   "or",
       "xor",   "table",    "trees", "state",    "call",        "result"});
  static_assert(kNames.size() == std::variant_size_v<Op>);
  return kNames[op.index()];
}

const std::vector<std::string>& architecture_names() {
  static const std::vector<std::string> names{"auto",         "cuts",  "paths",
                                              "multiplexers", "index", "table"};
  return names;
}

std::string dump(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  const auto* sum = node.as<op::Sum>();
  std::string line = fmt::format("%{} = {}", id, op_name(node.op));
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const bool weighted = sum != nullptr && i < sum->weights.size() && sum->weights[i] != 1;
    line += fmt::format(" {}%{}", weighted ? sum->weights[i].str() + "*" : "", node.operands[i]);
  }
  line += fmt::format("{} : [{}, {}]", attributes(node), node.range.lo.str(), node.range.hi.str());
  return node.origin.name.empty() ? line : line + " " + node.origin.name;
}

std::string dump(const Graph& graph) {
  std::string text = fmt::format("graph {}\n", graph.origin().name);
  for (const Port& port : graph.inputs()) {
    text += port_line(port.is_parameter ? "parameter" : "input", port);
  }
  for (NodeId id = 0; id < graph.size(); ++id) text += "  " + dump(graph, id) + "\n";
  for (const Port& port : graph.outputs()) text += port_line("output", port);
  return text;
}

}  // namespace rtlgen
