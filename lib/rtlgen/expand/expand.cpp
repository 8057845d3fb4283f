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
  std::map<NodeId, std::vector<NodeId>> results;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (const auto* call = node.as<op::Call>()) {
      results[id] = call->block->lower(expanded, rebuilder.operands(id), node.origin);
    } else if (const auto* result = node.as<op::Result>()) {
      rebuilder.replace(id, results.at(node.operands[0]).at(result->index));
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
