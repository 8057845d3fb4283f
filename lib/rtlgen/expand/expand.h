#pragma once

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// The same design with every Call, at any depth, replaced by what its block lowers to. Ports,
/// names and narrowed ranges are kept.
Graph expand(const Graph& graph);

}  // namespace rtlgen
