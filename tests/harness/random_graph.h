#pragma once

#include <cstdint>
#include <random>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

struct RandomGraphOptions {
  int inputs = 5;
  int operations = 20;
  int outputs = 4;
  int max_width = 80;  // of any input or step's result; most are far narrower
  bool state = true;   // delays, and small loops that fit one cycle of a slow clock
  bool parameters = true;
  bool arrival_cycles = true;
  bool calls = true;
};

/// A well-formed graph that draws on every operation. A seed gives the same graph everywhere.
Graph random_graph(std::uint64_t seed, const RandomGraphOptions& options = {});

/// A value in `range`, often an end or a small one.
Integer random_value(const Range& range, std::mt19937_64& rng);
/// A `random_value` for each input and parameter.
Row random_row(const Graph& graph, std::mt19937_64& rng);

}  // namespace rtlgen
