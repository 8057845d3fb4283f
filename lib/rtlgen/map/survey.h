#pragma once

#include <map>
#include <optional>
#include <vector>

#include "rtlgen/map/trees/network.h"
#include "rtlgen/optimise/demand.h"

namespace rtlgen::map {

/// What mapping needs to know about a graph as a whole.
struct Survey {
  explicit Survey(const Graph& graph);

  std::vector<Demand> demand;
  /// The nodes by their distance from the inputs. Mapped in this order, a net has most of its loads
  /// by the time an adder is timed against it.
  std::vector<std::vector<NodeId>> levels;
  /// The sums whose bits go straight into the heap of their one reader.
  std::vector<bool> joins_reader;
  int heap_count = 0;
  /// For each node, the constants that it is compared with, and how many times.
  std::map<NodeId, std::map<Integer, int>> compared_with;
};

/// For a Less, Min or Max with a constant: the test of its other operand that decides it.
std::optional<Test> test_of(const Graph& graph, const Node& node);

}  // namespace rtlgen::map
