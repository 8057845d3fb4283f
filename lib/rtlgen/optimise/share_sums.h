#pragma once

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Forgets how the user grouped the sums, and shares partial sums between those that overlap
/// wherever that saves LUTs. Partial sums nest at most `depth` deep, since each one adds delay.
Graph share_sums(const Graph& graph, int depth);

}  // namespace rtlgen
