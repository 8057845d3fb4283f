// Whole designs, from the graph to the simulators.

#include <doctest/doctest.h>

#include <algorithm>

#include "harness/random_graph.h"
#include "harness/scratch.h"
#include "rtlgen/config/config.h"
#include "rtlgen/graph/rebuilder.h"
#include "rtlgen/verify/random.h"
#include "rtlgen/verify/verify.h"

namespace rtlgen {
namespace {

enum class Timing { Fewest, Exact, RegisteredInputs, Deadlines, NoRegisters, Count };

/// The same graph with each output due in its own cycle, from `earliest` on.
Graph with_deadlines(const Graph& graph, int earliest, stimulus::Random& random) {
  Graph result(graph.origin());
  Rebuilder rebuilder(graph, result);
  for (NodeId id = 0; id < graph.size(); ++id) rebuilder.copy(id);
  rebuilder.connect_state();
  for (Port port : graph.inputs()) {
    port.node = rebuilder[port.node];
    result.add_input(port);
  }
  for (Port port : graph.outputs()) {
    port.node = rebuilder[port.node];
    if (!random.one_in(3)) port.cycle = earliest + static_cast<int>(random.below(4));
    result.add_output(port);
  }
  return result;
}

/// Seeds take the kinds of timing in turn; the clock and the ports are random.
void check_random_design(std::uint64_t seed, const std::vector<Simulator>& simulators) {
  CAPTURE(seed);
  stimulus::Random random(seed);
  const auto timing = static_cast<Timing>(seed % static_cast<int>(Timing::Count));
  const bool is_clocked = timing != Timing::NoRegisters;
  const bool has_loops = is_clocked && random.one_in(2);
  const Graph graph =
      random_graph(seed, {.operations = 12, .state = has_loops, .arrival_cycles = is_clocked});

  Target target{.clock_mhz = static_cast<double>(100 + random.below(has_loops ? 20 : 300)),
                .register_inputs = timing == Timing::RegisteredInputs};
  if (!is_clocked) target = {.clock_mhz = 1, .latency = 0};
  Design design = compile(graph, target);
  const int fewest = design.schedule.latency;
  if (timing == Timing::Exact) {
    target.latency = fewest + 1 + static_cast<int>(random.below(3));
    design = compile(graph, target);
  } else if (timing == Timing::Deadlines) {
    design = compile(with_deadlines(graph, fewest, random), target);
  }

  const EmitOptions emit_options{.valid = random.one_in(2),
                                 .reset = is_clocked && random.one_in(2),
                                 .wrapper = static_cast<Wrapper>(random.below(3)),
                                 .keep_mapping = !random.one_in(4),
                                 .vectors = 1};
  const testing::Scratch scratch;
  const Verification result =
      verify(design, emit_options, {.random_events = 60, .seed = seed, .simulators = simulators},
             scratch.path());
  INFO(result.text());
  CHECK(result.passed());
  if (target.latency) CHECK(result.latency == *target.latency);
}

Verification verify_tau(const std::vector<std::string>& overrides, const VerifyOptions& options) {
  const Config config = load_config(RTLGEN_SOURCE_DIR "/gen/tau_bdt/tau_bdt.toml", overrides);
  const testing::Scratch scratch;
  return verify(compile(config.graph, config.target), config.emit_options, options, scratch.path());
}

TEST_CASE("random designs match the software model in Verilator") {
  for (std::uint64_t seed = 100; seed < 105; ++seed) {
    check_random_design(seed, {Simulator::Verilator});
  }
}

TEST_CASE("random designs match the software model in GHDL") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    check_random_design(seed, {seed % 2 == 0 ? Simulator::Ghdl93 : Simulator::Ghdl2008});
  }
}

TEST_CASE("the tau trigger passes in every simulator, with every leaf reached") {
  const Verification result = verify_tau({}, {.random_events = 100});
  INFO(result.text());
  CHECK(result.passed());
  CHECK(result.simulations.size() == 3);
  CHECK(result.coverage.leaves.possible > 100);
  CHECK(result.coverage.leaves.is_complete());
  CHECK(result.coverage.sides.is_complete());
}

TEST_CASE("the tau trigger passes in a slot of exactly 12 cycles") {
  const Verification result =
      verify_tau({"target.latency=12"},
                 {.random_events = 100, .simulators = {Simulator::Verilator, Simulator::Ghdl2008}});
  INFO(result.text());
  CHECK(result.passed());
  CHECK(result.latency == 12);
}

}  // namespace
}  // namespace rtlgen
