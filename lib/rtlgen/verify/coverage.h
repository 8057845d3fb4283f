#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// What some events made a design do, according to the software model.
struct Coverage {
  struct Tally {
    std::size_t seen = 0;
    /// All that each signal's own range allows. Signals that depend on each other may allow less.
    std::size_t possible = 0;

    void count(bool was_seen);
    [[nodiscard]] bool is_complete() const { return seen == possible; }
  };

  Tally leaves;  // of decision trees
  Tally sides;   // of thresholds: comparisons, limits, points of overflow and the tests in trees
  Tally edges;   // the same sides, counted only at the value closest to the threshold
  std::vector<std::string> gaps;  // the first few sides that no event took, in the user's terms

  /// Counts one side of a threshold. `describe` is called only if the side goes into `gaps`.
  void count_side(bool seen, bool seen_at_edge, const Origin& origin,
                  const std::function<std::string()>& describe);
};

/// The state returns to its initial value before the event at index `reset_at`.
Coverage measure_coverage(const Graph& graph, std::span<const Row> events,
                          std::size_t reset_at = 0);

}  // namespace rtlgen
