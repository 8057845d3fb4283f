#pragma once

#include <limits>
#include <span>
#include <vector>

#include "rtlgen/schedule/timing_graph.h"

namespace rtlgen {

/// Later than any deadline.
inline constexpr int kNever = std::numeric_limits<int>::max() / 2;

/// What one pass over a timing graph found.
struct Sweep {
  /// The longest path between a point and a register, within one cycle.
  struct Path {
    int cycle = 0;
    Picoseconds delay = 0;
    const TimingGraph::Arc* arc = nullptr;  // the one that touches the point
  };
  /// A group that needs a longer period than there is, in the cycle that it was given.
  struct Overrun {
    GroupId group;
    Picoseconds period;
  };

  std::vector<int> cycles;  // for each group
  std::vector<Path> paths;  // for each point
  std::vector<Overrun> overruns;
  Picoseconds register_delay = 0;  // clock-to-output going forwards, set-up going backwards

  /// The delay between a point and the edge of `cycle` at which the sweep entered it.
  [[nodiscard]] Picoseconds delay(Point point, int cycle) const {
    return paths[point].cycle == cycle ? paths[point].delay : register_delay;
  }
  /// The arc that gives that delay; none if the point is at a register.
  [[nodiscard]] const TimingGraph::Arc* arc(Point point, int cycle) const {
    return paths[point].cycle == cycle ? paths[point].arc : nullptr;
  }
};

/// Puts each group in the first cycle, from `floors` on, that follows its drivers and has time for
/// it. A group in cycle `last` or later overruns its cycle rather than move on.
Sweep sweep_forwards(const TimingGraph& graph, std::vector<int> floors, int last = kNever);

/// Puts each group in the last cycle, up to `ceilings`, that precedes its readers and has time for
/// it. A group in cycle `first` or earlier overruns its cycle rather than move back.
Sweep sweep_backwards(const TimingGraph& graph, std::vector<int> ceilings, int first = -kNever);

/// Every group as early as it can be.
Sweep earliest(const TimingGraph& graph, int last = kNever);

}  // namespace rtlgen
