#pragma once

#include <span>
#include <string>

#include "rtlgen/graph/graph.h"
#include "rtlgen/netlist/interface.h"

namespace rtlgen {

inline constexpr int kVectorFormatVersion = 1;

/// Lays events out clock by clock, beside the outputs that the software model gives for them.
///
///     rtlgen-vectors 1 <clocks> <events>
///     # <the ports' names>
///     <one line for each clock>
///     end
///
/// A clock's line follows the order of `interface.ports`, without the clock port. An input has one
/// field, its value. An output has two: an event number in decimal, then its value. Values are
/// two's complement in lower-case hex, with (width + 3) / 4 digits. Events count from 1; event -1
/// means that the output is not to be checked, and event 0 that it is, but belongs to no event.
/// A testbench drives a line's inputs, lets them settle, checks its outputs and raises the clock.
///
/// Events follow each other on every clock, except that the pipeline drains around a change of
/// parameters, that there are gaps if there is a valid port, and that there is a reset half way
/// if there is a reset port. Every output of every event is checked.
std::string test_vectors(const Graph& graph, const Interface& interface,
                         std::span<const Row> events);

}  // namespace rtlgen
