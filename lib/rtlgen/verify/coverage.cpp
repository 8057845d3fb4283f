#include "rtlgen/verify/coverage.h"

#include "rtlgen/verify/checklist.h"

namespace rtlgen {

void Coverage::Tally::count(bool was_seen) {
  ++possible;
  if (was_seen) ++seen;
}

void Coverage::count_side(bool seen, bool seen_at_edge, const Origin& origin,
                          const std::function<std::string()>& describe) {
  constexpr std::size_t max_gaps = 5;
  sides.count(seen);
  edges.count(seen_at_edge);
  if (seen || gaps.size() == max_gaps) return;
  std::string gap;
  for (const std::string& place : {origin.location.brief(), origin.name}) {
    if (!place.empty()) gap += place + ": ";
  }
  gaps.push_back(gap + describe());
}

Coverage measure_coverage(const Graph& graph, std::span<const Row> events, std::size_t reset_at) {
  const stimulus::ProbedGraph probed(graph);
  stimulus::Checklist checklist(probed);
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (i == reset_at) checklist.reset_state();
    checklist.record(events[i]);
  }
  return checklist.coverage();
}

}  // namespace rtlgen
