#include "rtlgen/builder/builder.h"

#include <doctest/doctest.h>

#include <limits>

#include "rtlgen/builder/sub_block.h"
#include "rtlgen/builder/workspace.h"
#include "rtlgen/expand/expand.h"
#include "rtlgen/graph/check.h"
#include "rtlgen/graph/dump.h"
#include "rtlgen/graph/evaluator.h"

namespace rtlgen {
namespace {

static_assert(!std::is_constructible_v<bool, Signal>, "if (signal) must not compile");

// Checks the message, and that it points at the line of the statement, which must fit one line.
#define CHECK_REFUSED(statement, text) check_refused([&] { statement; }, text, __LINE__)

void check_refused(const std::function<void()>& action, const std::string& message, int line) {
  try {
    action();
    FAIL_CHECK("accepted, at line ", line);
  } catch (const UserError& error) {
    CHECK(error.message() == message);
    CHECK(error.location().brief() == "builder_test.cpp:" + std::to_string(line));
  }
}

std::string names(const Array& array) {
  std::string text;
  for (const Signal& signal : array) {
    text += (text.empty() ? "" : " ") + signal.workspace()->graph[signal.node()].origin.name;
  }
  return text;
}

// The outputs of each event in turn, checked to be the same after expansion.
Row run(const Builder& builder, const std::vector<Row>& events) {
  const Graph graph = builder.finish();
  const Graph expanded = expand(graph);
  check(graph);
  check(expanded);
  Evaluator as_built(graph);
  Evaluator after_expanding(expanded);
  Row all;
  for (const Row& event : events) {
    const Row outputs = as_built.step(event);
    CHECK(after_expanding.step(event) == outputs);
    all.insert(all.end(), outputs.begin(), outputs.end());
  }
  return all;
}

SubBlock distance_block() {
  Builder b("distance");
  const Signal from = b.input("from", "ap_fixed<10,9>");
  b.output("gap", abs(from - b.input("to", Range{0, 99})));
  return SubBlock(b.finish());
}

TEST_CASE("widths follow from ranges") {
  Builder b("t");
  const Signal x = b.input("x", Range{-3, 100});
  CHECK((x + x + x).range() == Range{-9, 300});
  CHECK((x * x).range() == Range{0, 10000});
  CHECK((x * 0.25).type() == Type{8, true, 2});
  CHECK((abs(x) << b.input("n", Range{0, 2})).range() == Range{0, 400});
  CHECK(wrap(x, Range{0, 9}).range() == Range{0, 9});
  CHECK(b.constant(0.1, "ap_ufixed<8,0,AP_RND>").range() == Range{26, 26});
}

TEST_CASE("arrays are sliced, gathered, joined and named") {
  Builder b("t");
  const Array a = b.input_array("a", "u4", {4, 3});
  CHECK(names({a.at({2, 1})}) == "a_2_1");
  CHECK(names(a.slice({1})) == "a_1_0 a_1_1 a_1_2");
  CHECK(names(a.slice({Slice{1, 4, 2}, 0})) == "a_1_0 a_3_0");
  CHECK(names(a.slice({Indices{3, 0}, Slice{1}})) == "a_3_1 a_3_2 a_0_1 a_0_2");
  CHECK(a.slice({Slice{0, 1}, Slice{}}).shape() == Shape{1, 3});
  CHECK(names(a.gather({{0, 2}, {3, 1}})) == "a_0_2 a_3_1");
  CHECK(names({a.reshape({2, 6}).at({1, 0}), a.flatten()[4]}) == "a_2_0 a_1_1");
  CHECK(concatenate({a, a.slice({Slice{2}})}).shape() == Shape{6, 3});
  CHECK(names(concatenate({a.slice({0, 0}), a.slice({3, Slice{2}})})) == "a_0_0 a_3_2");
  CHECK(names((a.slice({0}) + 1).named("next")) == "next_0 next_1 next_2");
  CHECK(names({a.at({0, 0}).named("alias"), a.at({0, 0})}) == "alias a_0_0");
}

TEST_CASE("ports keep their order, cycles and fixed types") {
  Builder b("t");
  const Array x = b.input_array("x", "s4", {2}, {.arrives_at = 1});
  const Signal gain = b.parameter("gain", "ap_ufixed<3,2>");
  b.output("mixed", Array{x[0], gain});
  b.output("wide", x[1], {.type = "ap_fixed<12,10>", .ready_at = 5});
  b.output("clipped", x[0] * gain, {.type = "ap_fixed<4,4,AP_RND,AP_SAT>"});
  CHECK(run(b, {{3, -2, 1}, {-8, 7, 7}}) == Row{6, 1, -8, 2, -16, 7, 28, -8});

  const Graph graph = b.finish();
  CHECK(graph.inputs()[1].origin.name == "x_1");
  CHECK(graph.inputs()[1].array == "x");
  CHECK(graph.inputs()[1].cycle == 1);
  CHECK(graph.inputs()[2].is_parameter);
  CHECK(graph.outputs()[0].type == Type{5, true, 1});
  CHECK(graph.outputs()[1].type == Type{5, true, 1});
  CHECK(graph.outputs()[2].type == Type{12, true, 2});
  CHECK(graph.outputs()[2].cycle == 5);
}

TEST_CASE("state starts from its initial value and moves on once an event") {
  Builder b("t");
  const Signal x = b.input("x", "u4");
  const Register total = b.reg("total", Range{0, 9}, 8);
  total.set_next(wrap(total + x, Range{0, 9}));
  b.output("late", previous(x, 2, -0.5));
  b.output("total", total);
  CHECK(run(b, {{3}, {15}, {0}, {1}}) == Row{-1, 8, -1, 1, 6, 6, 30, 6});
}

TEST_CASE("a sub-block stays whole until it is expanded, and may use others") {
  const SubBlock distance = distance_block();
  Builder pair("pair");
  const Signal p = pair.input("p", "u4");
  pair.output("both", distance({p, pair.constant(9)})[0] + distance({-p, p})[0]);

  Builder b("t");
  b.output("y", SubBlock(pair.finish())({b.input("x", "u3")})[0].named("mine") + 1);
  CHECK(run(b, {{2}, {7}}) == Row{24, 34});
  CHECK(dump(b.finish()).find("call %0 of pair") != std::string::npos);
  const std::string expanded = dump(expand(b.finish()));
  CHECK(expanded.find("call") == std::string::npos);
  CHECK(expanded.find(" mine\n") != std::string::npos);
  CHECK(expanded.find(" distance_gap\n") != std::string::npos);
}

TEST_CASE("each use of a sub-block has its own state") {
  Builder inner("peak");
  const Register held = inner.reg("held", "u4");
  const Signal highest = max(held, inner.input("x", "u4"));
  held.set_next(highest);
  inner.output("highest", highest);
  const SubBlock peak(inner.finish());

  Builder b("t");
  b.output("p", peak({b.input("u", "u4")}));
  b.output("q", peak({b.input("v", "u4")}));
  CHECK(run(b, {{5, 1}, {2, 3}, {9, 0}}) == Row{5, 1, 5, 3, 9, 3});
}

TEST_CASE("an operation can be placed at any line") {
  Builder b("t");
  const Array a = b.input_array("a", "u4", {2});
  const Location place{"design.toml", 12};
  CHECK_THROWS_WITH(Operand(a[0], place) + 0.1, doctest::Contains("design.toml:12: error: 0.1"));
  CHECK_THROWS_WITH(Elements(a, place) << -1, doctest::Contains("design.toml:12: error: a shift"));
  b.output("y", Operand(a[0], place) >= a[1]);
  const Graph graph = b.finish();
  for (NodeId id = 2; id < graph.size(); ++id) CHECK(graph[id].origin.location.line == 12);
}

// clang-format off
TEST_CASE("mistakes with signals name their cause and line") {
  Builder b("t");
  Builder other("other");
  const Signal x = b.input("x", "s4");
  const Signal half = b.input("half", "ap_ufixed<2,1>");
  const Signal alien = other.input("alien", "u1");
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK_REFUSED(x + alien, "'alien' (0 to 1) belongs to the builder of 'other', and cannot be used in that of 't'");
  CHECK_REFUSED(x * 0.1, "0.1 has no exact binary form; make it a constant with a type, which says how to round it");
  CHECK_REFUSED(x + nan, "nan has no fixed-point value");
  CHECK_REFUSED(b.constant(300, "u8"), "300 does not fit u8 (0 to 255)");
  CHECK_REFUSED(Operand(1) + 2, "an operation needs a signal; Builder::constant makes one of a number");
  CHECK_REFUSED(select(x, 1, 2), "the condition of select must be a flag (0 or 1), not 'x' (-8 to 7); use a comparison");
  CHECK_REFUSED(any({x > 0, half}), "each element must be a flag (0 or 1), not 'half' (0 to 1.5); use a comparison");
  CHECK_REFUSED(1 << x, "a shift amount must not be negative, but 'x' (-8 to 7) can be");
  CHECK_REFUSED(x >> half, "a shift amount must be whole, but 'half' (0 to 1.5) has steps of 0.5; round it first");
  CHECK_REFUSED(bits(x, 0, 3), "cannot take bits 0 down to 3: the higher comes first, and both must be from 0 to 4095");
  CHECK_REFUSED(pack({{x, 3}}), "'x' (-8 to 7) needs 4 bits, but its field has 3; saturate or wrap it");
  CHECK_REFUSED(cast(x, "u4"), "'x' (-8 to 7) does not fit the type of the cast, which is u4 (0 to 15); saturate or wrap it");
  CHECK_REFUSED(saturate(x, Range{2, 1}), "the range 2 to 1 is empty");
  CHECK_REFUSED(lookup(x, {1, 2}), "an index must be from 0 to 1 to stay in the table, but it is 'x' (-8 to 7)");
  CHECK_REFUSED(tabulate(half, [](double v) { return 1 / v; }, "u8"), "the function's value at 0 cannot go in the table: inf has no fixed-point value");
}

TEST_CASE("mistakes with arrays name their cause and line") {
  Builder b("t");
  const Array a = b.input_array("a", "u4", {4, 3});
  const Array row = a.slice({0});
  CHECK_REFUSED(a[0], "an array of shape [4, 3] takes 2 indices, not 1");
  CHECK_REFUSED(row[3], "an index must be from 0 to 2 to stay in the array, but it is the value (3)");
  CHECK_REFUSED((void)a.at({0, -1}), "index -1 is outside axis 1 of an array of shape [4, 3]");
  CHECK_REFUSED((void)a.slice({Slice{2, 5}}), "the slice from 2 to 5 runs outside axis 0 of an array of shape [4, 3]");
  CHECK_REFUSED((void)a.slice({Slice{2, 2}}), "nothing is selected from axis 0 of an array of shape [4, 3]");
  CHECK_REFUSED((void)a.reshape({5}), "12 elements do not make an array of shape [5]");
  CHECK_REFUSED(a + row, "arrays of shapes [4, 3] and [3] do not match");
  CHECK_REFUSED(concatenate({a, row}), "arrays of shapes [4, 3] and [3] cannot be joined along their first axis");
}

TEST_CASE("mistakes with ports, registers and sub-blocks name their cause and line") {
  CHECK_REFUSED((void)Builder("t").finish(), "'t' has no outputs");
  Builder b("t");
  const Signal x = b.input_array("x", "u8", {1}, {}, {"first.cpp", 4})[0];
  CHECK_REFUSED(b.output("x_0", x), "there is already a port called 'x_0', from first.cpp:4");
  CHECK_REFUSED(b.input("late", "u1", {.arrives_at = -1}), "the cycle of 'late' must be from 0 to 1024, not -1");
  CHECK_REFUSED(b.output("y", x + 1, {.type = "u8"}), "the value (1 to 256) does not fit output 'y', which is u8 (0 to 255); saturate or wrap it");
  CHECK_REFUSED(b.output("z", x * 0.5, {.type = "u8"}), "the value (0 to 127.5) has steps of 0.5, but output 'z' has steps of 1; round it first");
  CHECK_REFUSED(b.reg("idle", "u1"); (void)b.finish(), "register 'idle' is never given its next value");
  CHECK_REFUSED(b.reg("r", "u1", 2), "the value (2) does not fit register 'r', which is u1 (0 to 1); saturate or wrap it");
  const Register count = b.reg("count", Range{0, 9});
  CHECK_REFUSED(count.set_next(count + 1), "the value (1 to 10) does not fit register 'count', which is 0 to 9; saturate or wrap it");
  count.set_next(0);
  CHECK_REFUSED(count.set_next(1), "register 'count' has its next value already; use select to choose");
  const SubBlock distance = distance_block();
  CHECK_REFUSED(distance({x}), "'distance' has 2 inputs and parameters, but is given 1");
  CHECK_REFUSED(distance({x, x}), "'x_0' (0 to 255) does not fit input 'to' of 'distance', which is 0 to 99; saturate or wrap it");
  Builder timed("timed");
  CHECK_REFUSED(timed.output("y", 1, {.ready_at = 2}); SubBlock{timed.finish()}, "'y' cannot have a cycle of its own, because sub-block 'timed' is scheduled with its caller");
}

TEST_CASE("a design past a limit is refused") {
  Builder b("t");
  const Signal x = b.input("x", "u3000");
  CHECK_REFUSED(x * x, "the result would be 6000 bits wide, and the limit is 4096");
  CHECK_REFUSED(x << 2'000'000'000, "shifting left by the value (2000000000) would pass the limit of 4096 bits");
  CHECK_REFUSED(scale(x, -5000), "the result would have 5000 fraction bits, and the limit is 4096 either way");
  CHECK_REFUSED(previous(x, 5000), "previous looks back from 0 to 4096 events, not 5000");
  CHECK_REFUSED(tabulate(bits(x, 39, 0), [](double) { return 0.0; }, "u1"), "a table must have from 1 to 65536 entries, not 1099511627776");
  CHECK_REFUSED(b.input_array("a", "u1", {1 << 30, 1 << 30}), "an array must have from 1 to 65536 elements, so it cannot have the shape [1073741824, 1073741824]");
}
// clang-format on

TEST_CASE("sub-blocks that would nest or multiply without bound are refused") {
  const auto nest = [](int uses) {
    std::optional<SubBlock> block;
    for (int depth = 0; depth < 100; ++depth) {
      Builder b("layer");
      Signal x = b.input("x", "u1");
      for (int use = 0; block && use < uses; ++use) x = (*block)({x})[0];
      b.output("y", x);
      block = SubBlock(b.finish());
    }
  };
  CHECK_THROWS_WITH(nest(1), doctest::Contains("sub-blocks may nest at most 64 deep"));
  CHECK_THROWS_WITH(nest(2), doctest::Contains("past the limit of 1000000 operations"));
}

}  // namespace
}  // namespace rtlgen
