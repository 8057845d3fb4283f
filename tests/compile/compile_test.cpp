#include <doctest/doctest.h>

#include <algorithm>
#include <regex>

#include "rtlgen/circuit/area.h"
#include "rtlgen/expand/expand.h"
#include "rtlgen/optimise/optimise.h"
#include "rtlgen/rtlgen.h"

namespace rtlgen {
namespace {

/// The operand counts of the sums in the most shared form of a design, in order.
std::vector<std::size_t> shared_sums(const Builder& builder) {
  const Graph graph = optimise(expand(builder.finish())).front();
  std::vector<std::size_t> sizes;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].as<op::Sum>() != nullptr) sizes.push_back(graph[id].operands.size());
  }
  std::ranges::sort(sizes);
  return sizes;
}

Graph sum_of_squares() {
  Builder b("energy");
  const Array x = b.input_array("x", "s10", {6});
  b.output("y", sum(x * x).named("total") > 1000);
  return b.finish();
}

std::string error_from(const Graph& graph, const Target& target) {
  try {
    compile(graph, target);
  } catch (const UserError& error) {
    return error.message();
  }
  return "";
}

TEST_CASE("a sum that lies inside another is built once") {
  Builder b("overlap");
  const Array x = b.input_array("x", "u12", {3});
  b.output("a", x[2] + x[0] + x[1]);
  b.output("b", x[0] + x[1]);
  b.output("c", x[1] + x[2]);
  CHECK(shared_sums(b) == std::vector<std::size_t>{2, 2, 2});
}

TEST_CASE("an overlap that the user never wrote becomes a partial sum") {
  Builder b("windows");
  const Array x = b.input_array("x", "u12", {9});
  b.output("left", sum(x.slice({Slice{0, 7}})));
  b.output("right", sum(x.slice({Slice{2, 9}})));
  CHECK(shared_sums(b) == std::vector<std::size_t>{3, 3, 5});
}

TEST_CASE("sums are not chained when that would cost a cycle") {
  Builder b("running");
  const Array x = b.input_array("x", "u8", {10});
  Signal total = x[0];
  for (int i = 1; i < 10; ++i) b.output("y" + std::to_string(i), total = total + x[i]);
  const Design quick = compile(b.finish(), {.clock_mhz = 250});
  const Design roomy = compile(b.finish(), {.clock_mhz = 250, .latency = 6});
  CHECK(quick.schedule.latency == 1);
  CHECK(lut_sites(roomy.circuit, roomy.target.device) <
        lut_sites(quick.circuit, quick.target.device));
}

TEST_CASE("both changes that an impossible budget suggests do work") {
  const Graph graph = sum_of_squares();
  const std::string message = error_from(graph, {.clock_mhz = 400, .max_latency = 1});
  std::smatch advice;
  REQUIRE(std::regex_search(message, advice,
                            std::regex(R"(max_latency = (\d+), or clock_mhz = (\d+)\.$)")));
  CHECK(message.find("total") != std::string::npos);
  const int latency = std::stoi(advice[1]);
  const double mhz = std::stod(advice[2]);
  CHECK(error_from(graph, {.clock_mhz = 400, .max_latency = latency}).empty());
  CHECK(error_from(graph, {.clock_mhz = mhz, .max_latency = 1}).empty());
  CHECK(!error_from(graph, {.clock_mhz = 400, .max_latency = latency - 1}).empty());
  CHECK(!error_from(graph, {.clock_mhz = mhz * 1.15, .max_latency = 1}).empty());
}

TEST_CASE("a missed ready_at gets the cycle that would work") {
  const auto late_sum = [](int ready_at) {
    Builder b("late");
    b.output("y", b.input("a", "u8", {.arrives_at = 3}) + 1, {.ready_at = ready_at});
    return b.finish();
  };
  CHECK(error_from(late_sum(2), {.clock_mhz = 200, .max_latency = 3})
            .ends_with("This would work: ready_at = 4 for 'y' and max_latency = 4."));
  CHECK(error_from(late_sum(4), {.clock_mhz = 200, .max_latency = 4}).empty());
}

TEST_CASE("a design past the limits on latency or size is refused") {
  Builder slow("slow");
  slow.output("y", slow.input("a", "u8", {.arrives_at = kMaxLatency}) + 1);
  CHECK(error_from(slow.finish(), {.clock_mhz = 200}) ==
        "'slow' needs 1025 cycles at 200 MHz, and the limit is 1024");

  Builder huge("huge");
  huge.output("y", huge.input("a", "u2048") * huge.input("b", "u2048"));
  CHECK(error_from(huge.finish(), {.clock_mhz = 200}).find("4194304 of them in 'y'") !=
        std::string::npos);
}

TEST_CASE("chains are cut short enough for inputs that have many loads") {
  Builder product("product");
  product.output("y", product.input("a", "s40") * product.input("b", "u40"));
  Builder offsets("offsets");
  offsets.output("y", offsets.input_array("a", "u64", {60}) + offsets.input("b", "u64"));
  for (const Graph& graph : {product.finish(), offsets.finish()}) {
    CHECK(compile(graph, {.clock_mhz = 500}).schedule.period <= 2000);
  }
}

TEST_CASE("every clock from 100 to 500 MHz is met, by very wide sums too") {
  Builder b("wide");
  const Array x = b.input_array("x", "u200", {5});
  b.output("y", sum(x));
  b.output("less", x[0] < x[1]);
  for (const Graph& graph : {b.finish(), sum_of_squares()}) {
    for (int mhz = 100; mhz <= 500; mhz += 100) {
      const Target target{.clock_mhz = static_cast<double>(mhz), .clock_uncertainty_ns = 0.2};
      CHECK(compile(graph, target).schedule.period <= 1'000'000 / mhz - 200);
    }
  }
}

}  // namespace
}  // namespace rtlgen
