#include "rtlgen/optimise/optimise.h"

#include <algorithm>
#include <set>

#include "rtlgen/graph/check.h"
#include "rtlgen/graph/dump.h"
#include "rtlgen/optimise/decisions.h"
#include "rtlgen/optimise/demand.h"
#include "rtlgen/optimise/share_sums.h"
#include "rtlgen/optimise/simplify.h"

namespace rtlgen {
namespace {

/// Whether the user's own grouping shares anything: a sum that feeds another and is read elsewhere.
bool has_shared_sum(const Graph& graph) {
  const std::vector<int> readers = live_readers(graph);
  for (NodeId id = 0; id < graph.size(); ++id) {
    const auto is_shared_sum = [&](NodeId operand) {
      return readers[operand] > 1 && graph[operand].as<op::Sum>() != nullptr;
    };
    if (graph[id].as<op::Sum>() != nullptr &&
        std::ranges::any_of(graph[id].operands, is_shared_sum)) {
      return true;
    }
  }
  return false;
}

/// Names each unnamed node after what it feeds, so that names outlive the nodes that bore them.
Graph with_inherited_names(Graph graph) {
  const auto inherit = [&](NodeId id, const std::string& name) {
    if (graph[id].origin.name.empty()) graph.set_origin(id, {name, graph[id].origin.location});
  };
  for (const Port& port : graph.outputs()) inherit(port.node, port.origin.name);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (const auto next = graph[id].next) inherit(*next, graph[id].origin.name);
  }
  for (NodeId id = graph.size(); id-- > 0;) {
    for (const NodeId operand : graph[id].operands) inherit(operand, graph[id].origin.name);
  }
  return graph;
}

}  // namespace

std::vector<Graph> optimise(const Graph& graph) {
  const Graph as_written = shrink_decisions(simplify(with_inherited_names(graph)));
  std::vector<Graph> graphs;
  std::set<std::string> seen;
  const auto offer = [&](Graph candidate) {
    check(candidate);
    if (!seen.insert(dump(candidate)).second) return;
    graphs.push_back(with_inherited_names(std::move(candidate)));
  };
  for (const int depth : {static_cast<int>(graph.size()), 1, 0}) {
    offer(simplify(share_sums(as_written, depth)));
  }
  if (has_shared_sum(as_written)) offer(as_written);
  return graphs;
}

}  // namespace rtlgen
