#pragma once

#include <cstdint>
#include <vector>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Exactly `count` events that exercise a design: range ends, random values of every magnitude, and
/// as many events aimed at its thresholds and leaves as fit. Parameters change only between runs of
/// events. The result is the same on every platform.
std::vector<Row> make_stimulus(const Graph& graph, std::size_t count, std::uint64_t seed);

/// The same kinds of event, as many as it takes to reach every leaf and both sides of every
/// threshold that a short search can, and from 256 to `most` in all. A forest of many
/// hundreds of trees may get fewer than it needs.
std::vector<Row> make_covering_stimulus(const Graph& graph, std::size_t most, std::uint64_t seed);

/// The same kinds of event with no limit on their number: every range end, `random_count` random
/// events, and then as many aimed events as coverage needs.
std::vector<Row> make_full_stimulus(const Graph& graph, std::size_t random_count,
                                    std::uint64_t seed);

}  // namespace rtlgen
