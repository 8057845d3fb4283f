#include "rtlgen/schedule/schedule.h"

#include <doctest/doctest.h>

#include "harness/sketch.h"
#include "rtlgen/circuit/area.h"
#include "rtlgen/schedule/recheck.h"

namespace rtlgen {
namespace {

using testing::Sketch;

// On the default device registers cost 310 ps, and a LUT whose input has one load 350 ps.
struct Bench : Sketch {
  Target target{.clock_mhz = 500, .location = {"top.toml", 4}};

  [[nodiscard]] Schedule run() const { return schedule(circuit, target); }
  [[nodiscard]] int cycle_of(const Schedule& result, Net net) const {
    return result.cell_cycle[circuit.driver[net]];
  }
  [[nodiscard]] std::string refusal() const {
    try {
      schedule(circuit, target);
    } catch (const UserError& error) {
      return error.what();
    }
    return "no error";
  }
};

TEST_CASE_FIXTURE(Bench, "a cycle is filled to the last picosecond") {
  output("y", {inverters(input(1)[0], 4)});
  target.clock_mhz = 1e6 / 1710;
  CHECK(run().latency == 1);
  CHECK(run().period == 1710);
  CHECK(run().register_bits == 1);
  target.clock_uncertainty_ns = 0.001;
  CHECK(run().latency == 2);
}

TEST_CASE_FIXTURE(Bench, "a chain is timed bit by bit, to the outputs that are read") {
  const Nets a = named("a").input(8);
  const Nets b = named("b").input(8);
  const Nets sum = named("sum").adder(a, b);
  const Picoseconds into_chain = 260 + 360 + 50;  // each bit of `a` has two loads
  Picoseconds expected = 0;
  SUBCASE("the final carry") {
    output("y", sum);
    expected = into_chain + 200 + 7 * 14 + 150 + 50;
  }
  SUBCASE("the lowest bit") {
    output("y", {sum[0]});
    expected = into_chain + 150 + 50;
  }
  target.clock_mhz = 1e6 / expected;
  const Schedule result = run();
  CHECK(result.period == expected);
  REQUIRE(result.critical_path.size() == 2);
  CHECK(result.critical_path[0].origin.name == "a");
  CHECK(result.critical_path[1].origin.name == "sum");
  CHECK(result.critical_path[1].arrival == expected - 50);
}

TEST_CASE_FIXTURE(Bench, "a LUT takes the loads of a chain position with the same function") {
  const Nets x = input(2);
  const Net shared = lut(x);
  output("y", {inverters(shared, 1), chain({{{parity(x), Function::constant(false)}}})[0]});
  const Picoseconds expected = 260 + (360 + 50) + (target.device.route(3) + 50) + 50;
  CHECK(run().period == expected);
  target.clock_mhz = 1e6 / (expected - 1);
  CHECK(fewest_cycles(circuit, target) == 2);
}

TEST_CASE_FIXTURE(Bench, "spare cycles are spent at the narrowest cut") {
  const Nets x = input(6);
  const Net narrow = lut(x);
  output("y", {inverters(narrow, 1), inverters(narrow, 1), inverters(narrow, 1)});
  target.latency = kMaxLatency;
  const Schedule result = run();
  CHECK(result.output_cycle == std::vector{kMaxLatency});
  CHECK(result.register_bits == kMaxLatency - 1 + 3);
}

TEST_CASE_FIXTURE(Bench, "ports keep their own cycles") {
  const Net early = input(1)[0];
  const Net late = input(1, 3)[0];
  output("both", {lut({early, late})});
  output("timed", {early}, 2);
  CHECK(run().output_cycle == std::vector{4, 2});
  CHECK(run().register_bits == 4);
  target.register_inputs = true;
  CHECK(run().output_cycle == std::vector{5, 2});
  CHECK(cycle_of(run(), late) == 3);
}

TEST_CASE_FIXTURE(Bench, "parameters need no delay line, and logic on them one register") {
  const Net cut = parameter(1)[0];
  const Net derived = inverters(cut, 1);
  const Net first = lut({input(1)[0], derived});
  output("first", {first}, 1);
  output("last", {lut({input(1, 5)[0], derived, cut})});
  const Schedule result = run();
  CHECK(result.delay(circuit, cut, 5) == 0);
  CHECK(result.delay(circuit, kOne, 5) == 0);
  CHECK(result.delay(circuit, derived, 5) == 1);
  CHECK(result.delay(circuit, first, 5) == 5);
  CHECK(result.register_bits == 3);
}

TEST_CASE_FIXTURE(Bench, "a feedback loop lies in one cycle, after what it reads") {
  const Net in = input(1)[0];
  const Net total = state();
  const Net early = inverters(total, 1);
  const Net next = lut({early, inverters(in, 8)});
  set_next(total, next);
  output("y", {total});
  const Schedule result = run();
  CHECK(result.latency == 3);
  for (const Net net : {total, early, next}) CHECK(cycle_of(result, net) == 2);
}

TEST_CASE_FIXTURE(Bench, "among equal register counts, LUTs that can share a site stay together") {
  const Nets x = input(2);
  const Net either_cycle = lut(x);  // the register on its output would only move to x[1]
  output("y", {either_cycle, lut({x[0], input(1, 1)[0]})});
  const Schedule result = run();
  CHECK(lut_sites(circuit, target.device, result.cell_cycle).sites == 1);
}

TEST_CASE_FIXTURE(Bench, "latency 0 has no registers, whatever the clock") {
  output("y", {inverters(input(1)[0], 10)});
  target.latency = 0;
  const Schedule result = run();
  CHECK(result.register_bits == 0);
  CHECK(result.output_cycle == std::vector{0});
  CHECK(result.period == 3810);
  CHECK(std::ranges::min(slacks(circuit, target, 0)) == 0);
  CHECK(fewest_cycles(circuit, target) == 3);
}

TEST_CASE_FIXTURE(Bench, "slack is graded, and negative only on the paths that miss") {
  const Nets x = input(2);
  const Net quick = inverters(x[0], 1);
  const Net slow = inverters(x[1], 5);
  output("y", {quick, slow});
  const auto slack = [&](Net net, int latency) {
    return slacks(circuit, target, latency)[circuit.driver[net]];
  };
  CHECK(slack(quick, 1) == 2000 - 660);
  CHECK(slack(slow, 1) == 2000 - 2060);
  CHECK(slack(slow, 2) == 2000 - 660);
  CHECK(slack(slow, 3) == 2000 - 660 + 1690);
}

TEST_CASE_FIXTURE(Bench, "the recheck catches a wrong schedule") {
  const Net last = inverters(input(1)[0], 8);
  output("y", {last});
  Schedule result = run();
  CHECK_NOTHROW(recheck(circuit, target, result));
  SUBCASE("a long path") {
    result.cell_cycle[5] = 0;
  }
  SUBCASE("a reader before its driver") {
    result.cell_cycle[7] = 0;
  }
  SUBCASE("an output with no register") {
    result.cell_cycle[8] = 2;
  }
  SUBCASE("another latency") {
    target.latency = 3;
  }
  CHECK_THROWS_AS(recheck(circuit, target, result), InternalError);
}

TEST_CASE_FIXTURE(Bench, "a missed budget shows the path, cycle by cycle") {
  const Nets left = named("left").input(8);
  const Nets right = named("right").input(8);
  const Nets sum = named("sum").adder(left, right);
  const Net level = named("level").inverters(sum.back(), 3);
  output("fire", {named("fire").inverters(level, 4)});
  const std::string path = R"(
  Each cycle fits 1690 ps of logic after 310 ps of register overhead. Longest path to 'fire' (estimated):
    cycle 0  left   input              0 ps  sketch.cpp:2
    cycle 0  sum    1 carry chain    858 ps  sketch.cpp:4
    cycle 0  level  2 LUTs           700 ps  sketch.cpp:5
    cycle 1  level  1 LUT            350 ps  sketch.cpp:5
    cycle 1  fire   3 LUTs          1050 ps  sketch.cpp:6
    cycle 2  fire   1 LUT            350 ps  sketch.cpp:6)";
  target.max_latency = 2;
  CHECK(refusal() ==
        "top.toml:4: error: 'sketch' needs 3 cycles at 500 MHz, but max_latency is 2" + path);
  circuit.outputs[0].ready_at = 1;
  CHECK(refusal() ==
        "sketch.cpp:99: error: 'fire' needs 3 cycles at 500 MHz, but its ready_at is 1" + path);
  CHECK_FALSE(fewest_cycles(circuit, target));
}

TEST_CASE_FIXTURE(Bench, "a very long path is shown by its ends") {
  output("y", {inverters(input(1)[0], 400)});
  target.latency = 12;
  const std::string message = refusal();
  CHECK(message.find("needs 100 cycles at 500 MHz, but latency is 12") != std::string::npos);
  CHECK(message.find("... 70 more ...") != std::string::npos);
  CHECK(message.find("cycle 99") != std::string::npos);
}

TEST_CASE_FIXTURE(Bench, "a slow feedback loop is named") {
  const Net total = named("total").state();
  set_next(total, named("update").inverters(total, 5));
  output("y", {total});
  CHECK(
      refusal() ==
      R"(sketch.cpp:2: error: the feedback loop through 'total' must fit in one cycle and needs 2120 ps, but a cycle at 500 MHz lasts 2000 ps
  Each cycle fits 1690 ps of logic after 310 ps of register overhead. Longest path (estimated):
    total   state       0 ps  sketch.cpp:2
    update  5 LUTs   1810 ps  sketch.cpp:3)");
}

TEST_CASE_FIXTURE(Bench, "a clock that no pipeline can meet is refused") {
  const Nets a = input(8);
  const Nets b = input(8);
  output("y", named("sum").adder(a, b));
  target.clock_mhz = 1000;
  CHECK(
      refusal().starts_with("sketch.cpp:3: error: a step of 'sum' must fit in one cycle and "
                            "needs 1168 ps, but a cycle at 1000 MHz lasts 1000 ps\n"));
  target.clock_uncertainty_ns = 0.5;
  CHECK(refusal() ==
        "top.toml:4: error: 1000 MHz with 0.5 ns of uncertainty is too fast for virtex7-2: a cycle "
        "lasts 500 ps, and one register needs 610 ps to reach the next (estimated)");
}

TEST_CASE_FIXTURE(Bench, "cycles that contradict each other are refused") {
  output("y", named("x").input(1), 5);
  std::string cause;
  SUBCASE("ready_at and max_latency") {
    target.max_latency = 4;
    cause = "'y' has ready_at = 5, but max_latency is 4";
  }
  SUBCASE("ready_at and latency") {
    target.latency = 4;
    cause = "'y' has ready_at = 5, but latency is 4";
  }
  SUBCASE("a latency that no output would have") {
    target.latency = 6;
    cause = "latency is 6, but every output has a ready_at, and the last is 5";
  }
  SUBCASE("ready_at 0") {
    circuit.outputs[0].ready_at = 0;
    cause = "outputs are registered";
  }
  SUBCASE("an absurd arrival") {
    named("far").input(1, 2'000'000'000);
    cause = "'far' has arrives_at = 2000000000, but that must be from 0 to 1024";
  }
  SUBCASE("no registers") {
    target.latency = 0;
    SUBCASE("ready_at") {
      cause = "'y' has ready_at = 5, but latency = 0";
    }
    SUBCASE("arrives_at") {
      named("late").input(1, 1);
      cause = "'late' has arrives_at = 1, but latency = 0";
    }
    SUBCASE("state") {
      named("total").state();
      cause = "'total' keeps a value from an earlier event, but latency = 0";
    }
  }
  CHECK_MESSAGE(refusal().find(cause) != std::string::npos, refusal());
}

}  // namespace
}  // namespace rtlgen
