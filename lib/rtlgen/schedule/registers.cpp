#include "rtlgen/schedule/registers.h"

#include <algorithm>
#include <cstdlib>

#include "rtlgen/schedule/budget.h"
#include "rtlgen/schedule/loads.h"
#include "rtlgen/schedule/min_cut.h"

// Every rule here is a difference constraint on cycles, and the cost is convex in their
// differences. So the best schedule is reached from the earliest by delaying, again and again, the
// set of groups that saves most, which is a minimum cut. See docs/scheduling.md.

namespace rtlgen {
namespace {

using Cycles = std::vector<int>;
using Cost = MinCut::Cost;

/// The work, in nodes and links cut, after which a step no longer insists on the very best set.
constexpr std::size_t kExactWork = 4'000'000;
/// The work after which no step begins.
constexpr std::size_t kAllWork = 9'000'000;

/// Two groups, the earlier first, that cannot share a cycle because a path through both is too
/// long.
using Separation = std::pair<GroupId, GroupId>;

/// The separations that `cycles` breaks: for each group at either end of a path that is too long,
/// the one with the nearest group along it. All of them together would be far too many to list.
std::vector<Separation> broken_separations(const TimingGraph& graph, const Cycles& cycles) {
  const Sweep forwards = sweep_forwards(graph, cycles, -kNever);
  if (forwards.overruns.empty()) return {};
  const Picoseconds room = graph.period - graph.clock_to_q - graph.setup;
  std::vector<Separation> broken;
  const auto follow = [&](const Sweep& sweep, const TimingGraph::Arc* arc, auto onward) {
    const GroupId start = graph.owner[arc->to];
    for (Picoseconds delay = arc->delay; delay <= room; delay += arc->delay) {
      arc = sweep.arc(arc->*onward, cycles[start]);
    }
    broken.emplace_back(std::minmax(start, graph.owner[arc->to]));
  };
  const auto follow_longest = [&](const Sweep& sweep, auto onward) {
    for (const auto& overrun : sweep.overruns) {
      const auto arcs = graph.arcs_of(overrun.group);
      const auto longest = std::ranges::max_element(arcs, {}, [&](const TimingGraph::Arc& arc) {
        return arc.delay + sweep.delay(arc.*onward, cycles[overrun.group]);
      });
      follow(sweep, &*longest, onward);
    }
  };
  follow_longest(forwards, &TimingGraph::Arc::from);
  follow_longest(sweep_backwards(graph, cycles, kNever), &TimingGraph::Arc::to);
  std::ranges::sort(broken);
  broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
  return broken;
}

class Descent {
 public:
  Descent(const Circuit& circuit, const TimingGraph& graph, Cycles earliest,
          std::span<const int> output_cycle, std::span<const std::pair<CellId, CellId>> mates)
      : graph_(graph), cycles_(std::move(earliest)), port_cycle_(circuit.net_count()) {
    int horizon = 0;
    for (std::size_t port = 0; port < circuit.outputs.size(); ++port) {
      horizon = std::max(horizon, output_cycle[port] - 1);
      for (const Net net : circuit.outputs[port].bits) {
        if (net > kOne) port_cycle_[net] = std::max(port_cycle_[net], output_cycle[port]);
      }
    }
    latest_ = deadlines(circuit, graph, output_cycle, horizon);
    for (GroupId group = 0; group < graph.group_count(); ++group) {
      // Logic that no output reads may lie past the horizon.
      latest_[group] =
          graph.groups[group].is_input ? cycles_[group] : std::max(latest_[group], cycles_[group]);
    }
    latest_ = sweep_backwards(graph, std::move(latest_)).cycles;

    list_reads(circuit);
    for (const auto& [a, b] : mates) {
      if (graph.cell_group[a] != graph.cell_group[b]) {
        mates_.emplace_back(graph.cell_group[a], graph.cell_group[b]);
      }
    }
    bit_cost_ = static_cast<Cost>(mates_.size()) + 1;
  }

  Cycles run() && {
    while (work_ < kAllWork && step()) {
    }
    return std::move(cycles_);
  }

 private:
  static constexpr MinCut::Node kFixed = ~MinCut::Node{0};

  struct Read {
    Net net;
    GroupId reader;
  };

  /// Lists each net once for each other group that reads it. Parameters cost nothing to read.
  void list_reads(const Circuit& circuit) {
    std::vector<GroupId> last_reader(graph_.owner);
    for (GroupId group = 0; group < graph_.group_count(); ++group) {
      if (graph_.groups[group].lag > 0) continue;  // it reads no net
      for (const auto& arc : graph_.arcs_of(group)) {
        const GroupId driver = graph_.owner[arc.from];
        if (driver != group && std::exchange(last_reader[arc.from], group) != group &&
            !is_parameter(circuit.cells[graph_.groups[driver].cell])) {
          reads_.push_back({arc.from, group});
        }
      }
    }
  }

  /// For each net, the cycle in which its delay line ends; -1 if nothing reads it.
  [[nodiscard]] Cycles line_ends(const Cycles& cycles) const {
    Cycles ends(port_cycle_.size());
    std::ranges::transform(port_cycle_, ends.begin(), [](int due) { return due > 0 ? due : -1; });
    for (const Read& read : reads_) ends[read.net] = std::max(ends[read.net], cycles[read.reader]);
    return ends;
  }

  [[nodiscard]] Cost cost_of(const Cycles& cycles) const {
    const Cycles ends = line_ends(cycles);
    Cost cost = 0;
    for (Net net = 0; net < ends.size(); ++net) {
      if (ends[net] >= 0) cost += bit_cost_ * (ends[net] - cycles[graph_.owner[net]]);
    }
    for (const auto& [a, b] : mates_) cost += std::abs(cycles[a] - cycles[b]);
    return cost;
  }

  void charge(GroupId group, Cost cost) {
    if (nodes_[group] != kFixed) cut_.charge(nodes_[group], cost);
  }

  /// A group short of its latest cycle is never held back by one that has reached its own.
  void require(GroupId group, GroupId follower) {
    if (nodes_[group] != kFixed) cut_.require(nodes_[group], nodes_[follower]);
  }

  void keep_apart(const Separation& pair) {
    const auto [before, after] = pair;
    if (cycles_[after] == cycles_[before] + 1) require(before, after);
  }

  /// A delay line loses a bit if its driver moves, and gains one if any of its last readers does.
  void pose_delay_lines() {
    const Cycles ends = line_ends(cycles_);
    const auto extends_line = [&](const Read& read) {
      return cycles_[read.reader] == ends[read.net] && nodes_[read.reader] != kFixed;
    };
    std::vector<int> last_readers(ends.size());
    for (const Read& read : reads_) last_readers[read.net] += extends_line(read) ? 1 : 0;

    std::vector<MinCut::Node> any_reader(ends.size(), kFixed);
    for (Net net = 0; net < ends.size(); ++net) {
      if (ends[net] >= 0) charge(graph_.owner[net], -bit_cost_);
      if (last_readers[net] > 1) {
        any_reader[net] = cut_.add_node();
        cut_.charge(any_reader[net], bit_cost_);
      }
    }
    for (const Read& read : reads_) {
      if (!extends_line(read)) continue;
      if (any_reader[read.net] == kFixed) {
        charge(read.reader, bit_cost_);
      } else {
        cut_.require(nodes_[read.reader], any_reader[read.net]);
      }
    }
  }

  void pose_order() {
    std::vector<GroupId> last_reader(graph_.groups.size());
    for (const Read& read : reads_) {
      const GroupId driver = graph_.owner[read.net];
      if (cycles_[driver] == cycles_[read.reader] &&
          std::exchange(last_reader[driver], read.reader) != read.reader) {
        require(driver, read.reader);
      }
    }
    for (const Separation& pair : separations_) keep_apart(pair);
    for (GroupId data = 0; data < graph_.group_count(); ++data) {
      if (graph_.groups[data].lag == 0) continue;
      require(data, data - 1);
      require(data - 1, data);
    }
  }

  void pose_mates() {
    for (const auto& [a, b] : mates_) {
      if (cycles_[a] == cycles_[b] && nodes_[a] != kFixed && nodes_[b] != kFixed) {
        cut_.charge_parting(nodes_[a], nodes_[b], 1);
      } else {
        charge(a, cycles_[a] < cycles_[b] ? -1 : 1);
        charge(b, cycles_[b] < cycles_[a] ? -1 : 1);
      }
    }
  }

  /// Sets up the choice of which groups to delay by one cycle.
  void pose() {
    cut_ = {};
    nodes_.clear();
    for (GroupId group = 0; group < graph_.group_count(); ++group) {
      nodes_.push_back(cycles_[group] < latest_[group] ? cut_.add_node() : kFixed);
    }
    pose_delay_lines();
    pose_order();
    pose_mates();
  }

  [[nodiscard]] Cycles delayed(const std::vector<bool>& chosen) const {
    Cycles cycles = cycles_;
    for (GroupId group = 0; group < graph_.group_count(); ++group) {
      if (nodes_[group] != kFixed && chosen[nodes_[group]]) ++cycles[group];
    }
    return cycles;
  }

  /// Moves to a cheaper schedule, if it finds one.
  bool step() {
    pose();
    Cycles next;
    for (;;) {
      next = delayed(cut_.solve());
      work_ += cut_.size() + graph_.groups.size();
      const auto broken = broken_separations(graph_, next);
      if (broken.empty()) break;
      for (const Separation& pair : broken) keep_apart(pair);
      separations_.insert(separations_.end(), broken.begin(), broken.end());
      if (work_ >= kExactWork) {
        next = repaired(next);
        break;
      }
    }
    const Cost cost = cost_of(cycles_);
    const Cost saving = cost - cost_of(next);
    if (saving <= 0) return false;
    cycles_ = extended(next, cost, saving);
    return true;
  }

  /// The cheaper of the nearest schedules, later and earlier, that meet the clock.
  [[nodiscard]] Cycles repaired(const Cycles& cycles) const {
    Cycles later = sweep_forwards(graph_, cycles).cycles;
    Cycles earlier = sweep_backwards(graph_, cycles).cycles;
    return cost_of(later) < cost_of(earlier) ? later : earlier;
  }

  /// Repeats the move to `next` for as long as each repeat is legal and saves as much, so that the
  /// number of cuts does not grow with the latency.
  [[nodiscard]] Cycles extended(const Cycles& next, Cost cost, Cost saving) const {
    const auto repeated = [&](int times) {
      Cycles cycles = cycles_;
      for (GroupId group = 0; group < graph_.group_count(); ++group) {
        cycles[group] += times * (next[group] - cycles_[group]);
      }
      return cycles;
    };
    int good = 1;
    int most = kNever;
    for (GroupId group = 0; group < graph_.group_count(); ++group) {
      if (next[group] > cycles_[group]) most = std::min(most, latest_[group] - cycles_[group]);
    }
    while (good < most) {
      const int times = (good + most + 1) / 2;
      const Cycles cycles = repeated(times);
      if (cost - cost_of(cycles) >= times * saving &&
          sweep_forwards(graph_, cycles).cycles == cycles) {
        good = times;
      } else {
        most = times - 1;
      }
    }
    return repeated(good);
  }

  const TimingGraph& graph_;
  Cycles cycles_;      // the best legal schedule so far
  Cycles latest_;      // for each group
  Cycles port_cycle_;  // for each net, the last cycle in which an output shows it, or 0
  std::vector<Read> reads_;
  std::vector<std::pair<GroupId, GroupId>> mates_;
  Cost bit_cost_ = 1;  // more than parting all the mates costs
  std::vector<Separation> separations_;
  std::size_t work_ = 0;

  MinCut cut_;
  std::vector<MinCut::Node> nodes_;  // for each group
};

}  // namespace

std::vector<int> minimise_registers(const Circuit& circuit, const TimingGraph& graph,
                                    std::vector<int> earliest, std::span<const int> output_cycle,
                                    std::span<const std::pair<CellId, CellId>> mates) {
  return Descent(circuit, graph, std::move(earliest), output_cycle, mates).run();
}

}  // namespace rtlgen
