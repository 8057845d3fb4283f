#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "rtlgen/map/mapper.h"

namespace rtlgen {

/// One mapping of a graph. A cell's label is its node.
struct Mapping {
  Circuit circuit;
  std::vector<map::Price> prices;
  int sites = 0;
  std::vector<int> sites_by_node;
  std::optional<int> latency;  // the least; nothing if it cannot meet the clock or a `ready_at`

  [[nodiscard]] bool meets(int cycles) const { return latency && *latency <= cycles; }
};

/// Looks among equivalent graphs, and among the prices that their nodes pay for speed, for the
/// mapping with the fewest cycles and then the fewest LUTs. It is bounded by work, not by time, so
/// it finds the same on any machine and any number of threads.
class Search {
 public:
  Search(const std::vector<Graph>& graphs, const Target& target, const Crew& crew);

  /// Starts again with another clock or budget.
  void retarget(const Target& target);

  /// The smallest mapping, whatever its speed.
  [[nodiscard]] const Mapping& smallest() const;
  /// The mapping with the fewest cycles of those that need no tuning.
  [[nodiscard]] const Mapping& fastest() const;
  /// The smallest mapping that was found to need at most `latency` cycles.
  std::optional<Mapping> smallest_within(int latency);
  /// The smallest mapping at the least latency that any was found to reach.
  std::optional<Mapping> soonest();

 private:
  struct Candidate {
    Candidate(const Graph& graph, const Target& target, const Crew& crew)
        : mapper(graph, target, crew) {}

    map::Mapper mapper;
    Mapping small;
    Mapping fast;
  };

  Mapping attempt(Candidate& candidate, std::vector<map::Price> prices);
  [[nodiscard]] std::vector<Picoseconds> node_slacks(const Mapping& mapping, int latency) const;
  std::optional<Mapping> any_within(Candidate& candidate, int latency);
  std::optional<Mapping> speed_up(Candidate& candidate, int latency);
  Mapping slim_down(Candidate& candidate, Mapping mapping, int latency);

  Target target_;
  const Crew& crew_;
  std::deque<Candidate> candidates_;
};

}  // namespace rtlgen
