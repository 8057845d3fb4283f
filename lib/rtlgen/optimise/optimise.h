#pragma once

#include <vector>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Simplified graphs with the same function as an expanded one, the most shared first. Sharing sums
/// saves LUTs and costs time, so only mapping can tell which is best.
std::vector<Graph> optimise(const Graph& graph);

}  // namespace rtlgen
