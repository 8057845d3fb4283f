#include <doctest/doctest.h>

#include "harness/random_graph.h"
#include "rtlgen/circuit/simulate.h"
#include "rtlgen/expand/expand.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/map/mapper.h"
#include "rtlgen/optimise/optimise.h"

namespace rtlgen {
namespace {

TEST_CASE("every optimised graph, and its circuit at any clock and price, equals the model") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 rng(seed);
    const Graph graph = random_graph(seed, {.max_width = seed % 4 == 0 ? 80 : 14});
    const Target target{.clock_mhz = 100.0 + static_cast<double>(rng() % 450),
                        .max_block_rams = static_cast<int>(seed % 3)};
    for (const Graph& optimised : optimise(expand(graph))) {
      std::vector<map::Price> prices(optimised.size());
      for (map::Price& price : prices) price = 1 << rng() % 12;
      const Circuit circuit = map::Mapper(optimised, target, Crew()).map(prices);
      Evaluator model(graph);
      Evaluator rewritten(optimised);
      CircuitSimulator hardware(circuit, graph);
      for (int event = 0; event < 40; ++event) {
        const Row inputs = random_row(graph, rng);
        const Row expected = model.step(inputs);
        REQUIRE(rewritten.step(inputs) == expected);
        REQUIRE(hardware.step(inputs) == expected);
      }
    }
  }
}

}  // namespace
}  // namespace rtlgen
