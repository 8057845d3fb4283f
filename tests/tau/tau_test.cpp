#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "harness/random_graph.h"
#include "rtlgen/config/config.h"
#include "rtlgen/data/events.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/support/files.h"
#include "tau_bdt.h"

namespace rtlgen {
namespace {

const std::filesystem::path kExample = RTLGEN_SOURCE_DIR "/gen/tau_bdt";
const std::filesystem::path kReference = RTLGEN_SOURCE_DIR "/../shared/tau";

void check_same(const std::vector<Port>& ours, const std::vector<Port>& theirs) {
  REQUIRE(ours.size() == theirs.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const auto facts = [](const Port& port) {
      return std::tie(port.origin.name, port.type, port.is_parameter, port.cycle, port.array,
                      port.shape);
    };
    CHECK_MESSAGE((facts(ours[i]) == facts(theirs[i])), ours[i].origin.name);
  }
}

// Each event has a scale of its own. The smallest give ties, and the largest give overflows.
Row shower(const Graph& graph, std::mt19937_64& rng) {
  const Range energies{0, power_of_two(1 + static_cast<int>(rng() % 16)) - 1};
  const auto sparseness = 1 + rng() % 12;
  Row event = random_row(graph, rng);
  for (std::size_t i = 0; i < event.size(); ++i) {
    if (graph.inputs()[i].is_parameter) continue;
    event[i] = rng() % sparseness == 0 ? random_value(energies, rng) : 0;
  }
  return event;
}

TEST_CASE("the C++ generator and the config are one design") {
  const Graph generated = tau_bdt(kExample / "forest.json");
  const Graph configured = load_config(kExample / "tau_bdt.toml").graph;
  CHECK(generated.origin().name == configured.origin().name);
  check_same(generated.inputs(), configured.inputs());
  check_same(generated.outputs(), configured.outputs());

  std::vector<NodeId> towers;
  for (NodeId id = 0; id < generated.size(); ++id) {
    if (generated[id].origin.name.starts_with("tower_")) towers.push_back(id);
  }
  REQUIRE(towers.size() == 9);

  Evaluator ours(generated);
  Evaluator theirs(configured);
  std::mt19937_64 rng(1);
  std::map<std::string, std::set<Integer>> seen;
  std::set<NodeId> tied_with_peak;
  for (int count = 0; count < 10'000; ++count) {
    const Row event = shower(generated, rng);
    const Row outputs = ours.step(event);
    REQUIRE(outputs == theirs.step(event));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      seen[generated.outputs()[i].origin.name].insert(outputs[i]);
    }
    const Integer seed = ours.value(towers[4]);
    const auto beats_seed = [&](NodeId tower) { return ours.value(tower) > seed; };
    if (outputs[0] == 0 || std::any_of(towers.begin(), towers.end(), beats_seed)) continue;
    for (const NodeId tower : towers) {
      if (ours.value(tower) == seed) tied_with_peak.insert(tower);
    }
  }
  CHECK(tied_with_peak.size() == 9);
  CHECK(seen["et"].contains(65535));
  CHECK(seen["et_overflow"].size() == 2);
  CHECK(seen["score"].size() > 100);
  CHECK(seen["bdt_wp"].size() == 4);
  CHECK(seen["frac_wp"].size() == 4);
  CHECK(seen["is_max"].size() == 2);
}

TEST_CASE("the generator gives the reference results, where those are at hand" *
          doctest::skip(!std::filesystem::exists(kReference))) {
  const Graph graph = tau_bdt(kReference / "forest.json");
  std::ifstream inputs(kReference / "inputs.csv");
  EventReader reader(inputs, "inputs.csv", graph);
  std::ostringstream results;
  EventWriter writer(results, graph.outputs());
  Evaluator evaluator(graph);
  for (Row event; reader.read(event);) writer.write(evaluator.step(event));

  std::string expected = read_file(kReference / "expected.csv");
  std::erase(expected, '\r');
  CHECK((results.str() == expected));
}

}  // namespace
}  // namespace rtlgen
