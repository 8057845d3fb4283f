#include "rtlgen/verify/stimulus.h"

#include "rtlgen/verify/random.h"

namespace rtlgen {

std::vector<Row> make_stimulus(const Graph& graph, std::size_t count, std::uint64_t seed) {
  constexpr std::size_t run_length = 32;
  stimulus::Random random(seed);
  std::vector<Row> events(count);
  for (std::size_t event = 0; event < count; ++event) {
    for (const Port& port : graph.inputs()) {
      const bool held = port.is_parameter && event % run_length != 0;
      events[event].push_back(held ? events[event - 1][events[event].size()]
                                   : random.near(graph[port.node].range, 0));
    }
  }
  return events;
}

}  // namespace rtlgen
