#pragma once

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Folds what the ranges decide, merges equal nodes, moves comparisons ahead of saturation and
/// scaling, prunes leaves that cannot be reached, and drops what no output reads.
Graph simplify(const Graph& graph);

}  // namespace rtlgen
