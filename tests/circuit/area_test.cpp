#include "rtlgen/circuit/area.h"

#include <doctest/doctest.h>

#include "harness/sketch.h"

namespace rtlgen {
namespace {

using testing::Sketch;

struct Floor : Sketch {
  Nets x = input(12);
  Device device = Device::named("virtex7-2");

  [[nodiscard]] int sites() const { return lut_sites(circuit, device); }
  void position(const Function& propagate, const Function& generate) {
    chain({{{propagate, generate}}});
  }
};

TEST_CASE_FIXTURE(Floor, "two LUTs share a site only with a common input and five in all") {
  lut({x[0], x[1], x[2]});
  int expected = 2;
  SUBCASE("five inputs") {
    lut({x[2], x[3], x[4]});
    expected = 1;
  }
  SUBCASE("six inputs") {
    lut({x[2], x[3], x[4], x[5]});
  }
  SUBCASE("nothing in common") {
    lut({x[3], x[4]});
  }
  SUBCASE("a third finds the site full") {
    lut({x[0], x[1]});
    lut({x[1], x[2]});
  }
  CHECK(sites() == expected);
}

TEST_CASE_FIXTURE(Floor, "a chain position takes a site, and its generate may take another") {
  const Function three = parity({x[0], x[1], x[2]});
  int expected = 1;
  SUBCASE("constants") {
    position(Function::constant(true), Function::constant(false));
    expected = 0;
  }
  SUBCASE("wires") {
    position(Function::of(x[0]), Function::of(x[1]));
  }
  SUBCASE("a generate that fits") {
    position(three, parity({x[3], x[4]}));
  }
  SUBCASE("one that does not") {
    position(three, parity({x[3], x[4], x[5]}));
    expected = 2;
  }
  SUBCASE("a LUT in the spare half") {
    position(three, Function::of(x[0]));
    lut({x[2], x[3]});
  }
  SUBCASE("no half to spare") {
    position(three, parity({x[0], x[1]}));
    lut({x[2], x[3]});
    expected = 2;
  }
  SUBCASE("a LUT that drives the position") {
    position(Function::of(lut(three)), Function::of(x[0]));
  }
  CHECK(sites() == expected);
}

TEST_CASE_FIXTURE(Floor, "sites go to labels, and a register parts mates") {
  named("first").lut({x[0], x[1]});
  named("second").lut({x[1], x[2]});
  const Area together = lut_sites(circuit, device, std::vector{0, 1, 1});
  CHECK(together.sites_by_label == std::vector{0, 1, 0});
  CHECK(together.mates == std::vector<std::pair<CellId, CellId>>{{1, 2}});
  const Area apart = lut_sites(circuit, device, std::vector{0, 0, 1});
  CHECK(apart.sites == 2);
  CHECK(apart.sites_by_label == std::vector{0, 1, 1});
}

TEST_CASE_FIXTURE(Floor, "mates are found among the thousands of readers of one net") {
  for (int pair = 0; pair < 2000; ++pair) {
    const Nets own = input(3);
    lut({x[0], x[1], own[0], own[1], own[2]});
    lut({x[0], own[0], own[1], own[2]});
  }
  CHECK(sites() == 2000);
}

}  // namespace
}  // namespace rtlgen
