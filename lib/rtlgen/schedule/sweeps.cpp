#include "rtlgen/schedule/sweeps.h"

#include <algorithm>
#include <utility>

namespace rtlgen {

// Each path notes its cycle, so when a group moves on, what its first try left behind is ignored.

Sweep sweep_forwards(const TimingGraph& graph, std::vector<int> floors, int last) {
  Sweep sweep{.cycles = std::move(floors), .register_delay = graph.clock_to_q};
  sweep.paths.assign(graph.owner.size(), {.cycle = std::numeric_limits<int>::min()});
  for (GroupId group = 0; group < graph.group_count(); ++group) {
    const auto arcs = graph.arcs_of(group);
    int& cycle = sweep.cycles[group];
    for (const auto& arc : arcs) {
      const GroupId driver = graph.owner[arc.from];
      if (driver != group) cycle = std::max(cycle, sweep.cycles[driver] + graph.groups[group].lag);
    }

    const auto period_needed = [&] {
      Picoseconds longest = 0;
      for (const auto& arc : arcs) {
        const Picoseconds delay = sweep.delay(arc.from, cycle) + arc.delay;
        Sweep::Path& path = sweep.paths[arc.to];
        if (path.cycle < cycle || path.delay < delay) path = {cycle, delay, &arc};
        longest = std::max(longest, delay + graph.setup);
      }
      return longest;
    };
    Picoseconds period = period_needed();
    if (period > graph.period && cycle < last) {
      ++cycle;
      period = period_needed();
    }
    if (period > graph.period) sweep.overruns.push_back({group, period});
  }
  return sweep;
}

Sweep sweep_backwards(const TimingGraph& graph, std::vector<int> ceilings, int first) {
  Sweep sweep{.cycles = std::move(ceilings), .register_delay = graph.setup};
  sweep.paths.assign(graph.owner.size(), {.cycle = std::numeric_limits<int>::max()});
  for (GroupId group = graph.group_count(); group-- > 0;) {
    const auto arcs = graph.arcs_of(group);
    int& cycle = sweep.cycles[group];

    const auto period_needed = [&] {
      Picoseconds longest = 0;
      for (std::size_t i = arcs.size(); i-- > 0;) {
        const TimingGraph::Arc& arc = arcs[i];
        const Picoseconds delay = arc.delay + sweep.delay(arc.to, cycle);
        Sweep::Path& path = sweep.paths[arc.from];
        if (path.cycle > cycle || (path.cycle == cycle && path.delay < delay)) {
          path = {cycle, delay, &arc};
        }
        longest = std::max(longest, graph.clock_to_q + delay);
      }
      return longest;
    };
    Picoseconds period = period_needed();
    if (period > graph.period && cycle > first) {
      --cycle;
      period = period_needed();
    }
    if (period > graph.period) sweep.overruns.push_back({group, period});

    for (const auto& arc : arcs) {
      const GroupId driver = graph.owner[arc.from];
      if (driver == group) continue;
      sweep.cycles[driver] = std::min(sweep.cycles[driver], cycle - graph.groups[group].lag);
    }
  }
  return sweep;
}

Sweep earliest(const TimingGraph& graph, int last) {
  std::vector<int> releases;
  releases.reserve(graph.groups.size());
  for (const auto& group : graph.groups) releases.push_back(group.release);
  return sweep_forwards(graph, std::move(releases), last);
}

}  // namespace rtlgen
