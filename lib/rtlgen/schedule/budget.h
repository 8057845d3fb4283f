#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rtlgen/schedule/sweeps.h"

namespace rtlgen {

/// What is wrong with the cycles that the ports and the target ask for, whatever the logic takes.
std::optional<UserError> find_contradiction(const Circuit& circuit, const Target& target);

/// The first cycle in which an output port can hold its value, given the groups' cycles.
int first_cycle_at_port(const TimingGraph& graph, std::span<const int> cycles,
                        const Circuit::Output& output);

/// The latency that the groups' cycles give; nothing if they miss the clock or a `ready_at`.
std::optional<int> latency_of(const Circuit& circuit, const TimingGraph& graph, const Sweep& sweep);

/// For each output, its `ready_at` or else `latency`.
std::vector<int> output_cycles(const Circuit& circuit, int latency);

/// For each group, the last cycle that the outputs which it drives allow, and at most `horizon`.
std::vector<int> deadlines(const Circuit& circuit, const TimingGraph& graph,
                           std::span<const int> output_cycle, int horizon);

}  // namespace rtlgen
