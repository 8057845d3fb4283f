#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "rtlgen/map/mapper.h"
#include "rtlgen/schedule/schedule.h"

namespace rtlgen {

/// One mapping of a graph. A cell's label is its node.
struct Mapping {
  Circuit circuit;
  std::vector<map::Price> prices;
  int sites = 0;
  std::optional<int> latency;  // the least; nothing if it cannot meet the clock or a `ready_at`
};

/// Looks among equivalent graphs, and among the prices that their nodes pay for speed, for the
/// mapping with the fewest cycles and then the fewest LUTs. It is bounded by work, not by time.
class Search {
 public:
  Search(const std::vector<Graph>& graphs, Target target);

  /// The smallest mapping, whatever its speed.
  [[nodiscard]] const Mapping& smallest() const;
  /// The mapping that came nearest to the fewest cycles without any tuning.
  [[nodiscard]] const Mapping& fastest() const;
  /// The smallest mapping that was found to need at most `latency` cycles.
  std::optional<Mapping> smallest_within(int latency);
  /// The smallest mapping at the least latency that any was found to reach.
  std::optional<Mapping> best();

 private:
  struct Candidate {
    Candidate(const Graph& graph, const Target& target) : mapper(graph, target) {}

    map::Mapper mapper;
    Mapping small;
    Mapping fast;
  };

  Mapping attempt(Candidate& candidate, std::vector<map::Price> prices) const;
  [[nodiscard]] std::vector<Picoseconds> node_slacks(const Mapping& mapping, int latency) const;
  std::optional<Mapping> speed_up(Candidate& candidate, int latency) const;
  Mapping slim_down(Candidate& candidate, Mapping mapping, int latency) const;

  Target target_;
  std::deque<Candidate> candidates_;
};

}  // namespace rtlgen
