#include "rtlgen/circuit/simulate.h"

#include <doctest/doctest.h>

#include "harness/sketch.h"

namespace rtlgen {
namespace {

using testing::Sketch;

Graph with_outputs(const std::vector<Type>& types) {
  Graph graph({"ports"});
  const NodeId zero = graph.add(op::Constant{0}, {}, {});
  for (const Type& type : types) graph.add_output({.node = zero, .type = type});
  return graph;
}

TEST_CASE("a chain adds, and outputs are read with their port's sign") {
  Sketch sketch;
  const auto a = sketch.input(3);
  const auto b = sketch.input(3);
  const auto sum = sketch.adder(a, b, true);
  sketch.output("sum", sum);
  sketch.output("odd", {kOne, a[0], a[1], a[2], a[2]});
  CircuitSimulator simulator(sketch.circuit, with_outputs({{4}, {5, true}}));
  for (int x = -4; x < 4; ++x) {
    for (int y = 0; y < 8; ++y) {
      CHECK(simulator.step({x, y}) == Row{(x & 7) + y + 1, 2 * x + 1});
    }
  }
}

TEST_CASE("all state advances at once, and returns on reset") {
  Sketch sketch;
  const Net in = sketch.input(1)[0];
  const Net first = sketch.state(true);
  const Net second = sketch.state();
  sketch.set_next(first, in);
  sketch.set_next(second, first);
  sketch.output("history", {first, second});
  CircuitSimulator simulator(sketch.circuit, with_outputs({{2}}));
  for (int run = 0; run < 2; ++run) {
    CHECK(simulator.step({0}) == Row{1});
    CHECK(simulator.step({0}) == Row{2});
    CHECK(simulator.step({0}) == Row{0});
    simulator.reset();
  }
}

}  // namespace
}  // namespace rtlgen
