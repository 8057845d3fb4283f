#include "rtlgen/expand/expand.h"

#include <map>

#include "rtlgen/graph/rebuilder.h"

namespace rtlgen {
namespace {

bool has_calls(const Graph& graph) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].as<op::Call>() != nullptr) return true;
  }
  return false;
}

Graph expand_outermost(const Graph& graph) {
  Graph expanded(graph.origin());
  Rebuilder rebuilder(graph, expanded);
  struct Lowered {
    NodeId first_node;
    std::vector<NodeId> results;
  };
  std::map<NodeId, Lowered> calls;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (const auto* call = node.as<op::Call>()) {
      calls[id].first_node = expanded.size();
      calls[id].results = call->block->lower(expanded, rebuilder.operands(id), node.origin);
    } else if (const auto* result = node.as<op::Result>()) {
      const Lowered& lowered = calls.at(node.operands[0]);
      const NodeId value = lowered.results.at(result->index);
      // The caller's name for a result outranks the block's, but not that of an operand.
      if (value >= lowered.first_node && !node.origin.name.empty()) {
        expanded.set_origin(value, node.origin);
      }
      rebuilder.replace(id, value);
    } else {
      rebuilder.copy(id);
    }
  }
  rebuilder.finish();
  return expanded;
}

}  // namespace

Graph expand(const Graph& graph) {
  Graph expanded = expand_outermost(graph);
  while (has_calls(expanded)) expanded = expand_outermost(expanded);
  return expanded;
}

}  // namespace rtlgen
