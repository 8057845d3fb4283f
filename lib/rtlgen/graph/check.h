#pragma once

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Throws an InternalError, naming the node or port, unless the graph is well formed: operands
/// come first and suit their operation, no range is empty or at odds with its rule, every State has
/// a next value, and every port fits its node.
void check(const Graph& graph);

}  // namespace rtlgen
