#include <doctest/doctest.h>

#include "harness/sketch.h"
#include "rtlgen/schedule/recheck.h"

namespace rtlgen {
namespace {

// On the default device an address needs 490 ps before the edge, and the data comes 2130 ps after.
struct RomBench : testing::Sketch {
  Target target{.clock_mhz = 320, .max_block_rams = 4, .location = {"top.toml", 4}};

  [[nodiscard]] Schedule run() const { return schedule(circuit, target); }
};

TEST_CASE_FIXTURE(RomBench, "a ROM's data comes a cycle after its address, and is routed") {
  output("y", named("table").rom(input(9), 5));
  CHECK(run().latency == 2);
  CHECK(run().register_bits == 5);
  CHECK(run().period == 2130 + 300 + 50);
  CHECK(run().critical_path.front().arrival == 2130);
  CHECK(run().critical_path.front().cycle == 1);
}

TEST_CASE_FIXTURE(RomBench, "an address needs its set-up time, at each block") {
  Nets address = input(15);
  address[0] = inverters(address[0], 6);
  output("y", rom(address, 4));
  const Picoseconds period = 260 + 6 * 350 + 420 + 490;
  target.clock_mhz = 1e6 / period;
  CHECK(run().latency == 2);
  CHECK(run().period == period);
  target.clock_uncertainty_ns = 0.001;
  CHECK(run().latency == 3);
}

TEST_CASE_FIXTURE(RomBench, "spare cycles go on the narrower side of a ROM") {
  target.latency = 6;
  SUBCASE("the address") {
    output("y", rom(input(3), 20));
    CHECK(run().register_bits == 4 * 3 + 20);
  }
  SUBCASE("the data") {
    output("y", rom(input(12), 2));
    CHECK(run().register_bits == 5 * 2);
  }
}

TEST_CASE_FIXTURE(RomBench, "a miss shows the block RAM on its path") {
  const Nets x = named("x").input(2);
  const Net index = named("index").lut(x);
  const Nets data = named("table").rom({index}, 1);
  output("y", {named("y").inverters(data[0], 3)});
  SUBCASE("too many cycles") {
    target.max_latency = 2;
    CHECK_THROWS_WITH(run(),
                      R"(top.toml:4: error: 'sketch' needs 3 cycles at 320 MHz, but max_latency is 2
  Each cycle fits 2815 ps of logic after 310 ps of register overhead. Longest path to 'y' (estimated):
    cycle 0  x      input                  0 ps  sketch.cpp:2
    cycle 0  index  1 LUT                350 ps  sketch.cpp:3
    cycle 0  table  block RAM address    740 ps  sketch.cpp:4
    cycle 1  table  block RAM           1870 ps  sketch.cpp:4
    cycle 1  y      2 LUTs               700 ps  sketch.cpp:5
    cycle 2  y      1 LUT                350 ps  sketch.cpp:5)");
  }
  SUBCASE("too fast a clock") {
    target.clock_mhz = 500;
    CHECK_FALSE(fewest_cycles(circuit, target));
    CHECK_THROWS_WITH(run(), doctest::Contains("sketch.cpp:4: error: the block RAM of 'table' "
                                               "must fit in one cycle and needs 2480 ps"));
  }
}

TEST_CASE_FIXTURE(RomBench, "a ROM where none can be is the mapper's mistake") {
  const Net count = state();
  const Nets data = rom({count}, 1);
  output("y", data);
  CHECK(run().latency == 2);
  SUBCASE("in a feedback loop") {
    set_next(count, data[0]);
  }
  SUBCASE("beyond the target's block RAMs") {
    target.max_block_rams = 0;
  }
  CHECK_THROWS_AS(run(), InternalError);
}

}  // namespace
}  // namespace rtlgen
