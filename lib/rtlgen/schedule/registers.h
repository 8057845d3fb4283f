#pragma once

#include <span>
#include <utility>
#include <vector>

#include "rtlgen/schedule/timing_graph.h"

namespace rtlgen {

/// Moves groups on from their `earliest` cycles, to where the delay lines hold the fewest bits and
/// the clock and `output_cycle` are still met. Among equals, it keeps `mates` in the same cycle.
std::vector<int> minimise_registers(const Circuit& circuit, const TimingGraph& graph,
                                    std::vector<int> earliest, std::span<const int> output_cycle,
                                    std::span<const std::pair<CellId, CellId>> mates);

}  // namespace rtlgen
