#pragma once

#include <algorithm>
#include <vector>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// What a node's readers can tell about its value. The rest need not be built.
struct Demand {
  int low_bits = 0;  // this many are read exactly
  /// It also matters whether the value reaches 2^low_bits, though not by how much. This is what a
  /// saturated sum needs, or one that is only compared with small numbers.
  bool overflow = false;

  [[nodiscard]] bool is_live() const { return low_bits > 0 || overflow; }
};

/// What serves two readers.
inline Demand either(Demand a, Demand b) {
  return {std::max(a.low_bits, b.low_bits), a.overflow || b.overflow};
}

/// Each node's demand, which is never more than its width and asks no overflow of a signed node.
std::vector<Demand> demands(const Graph& graph);

/// How many times each node is read by an output, or by a node that an output depends on.
std::vector<int> live_readers(const Graph& graph);

}  // namespace rtlgen
