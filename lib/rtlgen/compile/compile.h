#pragma once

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

/// Optimises, maps and schedules a graph. An impossible target gives a UserError with the critical
/// path and the nearest clock and latency that would work.
Design compile(Graph graph, const Target& target);

}  // namespace rtlgen
