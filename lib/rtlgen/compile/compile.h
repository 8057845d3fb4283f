#pragma once

#include <functional>
#include <string_view>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/device/target.h"
#include "rtlgen/graph/graph.h"
#include "rtlgen/schedule/schedule.h"

namespace rtlgen {

/// A design that is ready to be written out.
struct Design {
  Graph graph;  // as the user built it: the software model
  Target target;
  Circuit circuit;
  Schedule schedule;
};

/// How to run the compiler. Nothing here changes the design.
struct CompileOptions {
  int threads = 0;  // 0 for as many as there are cores
  /// Told of each step, such as "mapping: 2 cycles, 1,204 LUTs", from one thread at a time.
  std::function<void(std::string_view)> progress;
};

/// Optimises, maps and schedules a graph. An impossible target gives a UserError with the critical
/// path and the nearest clock and latency that would work.
Design compile(Graph graph, const Target& target, const CompileOptions& options = {});

}  // namespace rtlgen
