#pragma once

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Where trees are read only by a comparison with a constant, removes what cannot change its
/// answer. A leaf that settles the answer, whatever the other trees give for the inputs that reach
/// it, needs no exact value, so subtrees collapse and the leaves' range narrows. A factor that all
/// leaves share is divided out. Takes and gives a simplified graph.
Graph shrink_decisions(Graph graph);

}  // namespace rtlgen
