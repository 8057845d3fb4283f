#include "rtlgen/graph/graph.h"

#include <doctest/doctest.h>

#include <set>

#include "harness/random_graph.h"
#include "rtlgen/expand/expand.h"
#include "rtlgen/graph/check.h"
#include "rtlgen/graph/dump.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/graph/ranges.h"

namespace rtlgen {
namespace {

NodeId add_input(Graph& graph, const std::string& name, const Range& range) {
  const NodeId id = graph.add(op::Input{range}, {}, {name});
  graph.add_input({{name}, id, {range.width(), range.is_signed()}});
  return id;
}

// Over every pair of ranges within [-5, 5], counts those whose rule misses a value or is too wide.
std::pair<int, int> audit_rule(const Op& op, int (*meaning)(int, int)) {
  std::vector<std::pair<int, int>> ranges;
  for (int lo = -5; lo <= 5; ++lo) {
    for (int hi = lo; hi <= 5; ++hi) ranges.emplace_back(lo, hi);
  }
  int unsound = 0;
  int loose = 0;
  for (const auto& [a_lo, a_hi] : ranges) {
    for (const auto& [b_lo, b_hi] : ranges) {
      std::set<int> seen;
      for (int a = a_lo; a <= a_hi; ++a) {
        for (int b = b_lo; b <= b_hi; ++b) seen.insert(meaning(a, b));
      }
      const Range exact{*seen.begin(), *seen.rbegin()};
      const Range rule = range_of(op, std::vector<Range>{{a_lo, a_hi}, {b_lo, b_hi}});
      unsound += rule.contains(exact) ? 0 : 1;
      loose += rule == exact ? 0 : 1;
    }
  }
  return {unsound, loose};
}

TEST_CASE("range rules are exact for independent operands") {
  const auto is_exact = [](const Op& op, int (*meaning)(int, int)) {
    return audit_rule(op, meaning) == std::pair(0, 0);
  };
  CHECK(is_exact(op::Sum{{3, -2}, 1}, [](int a, int b) { return 3 * a - 2 * b + 1; }));
  CHECK(is_exact(op::Multiply{}, [](int a, int b) { return a * b; }));
  CHECK(is_exact(op::ShiftRight{1}, [](int a, int) { return a >> 1; }));
  CHECK(is_exact(op::Wrap{2, false}, [](int a, int) { return a & 3; }));
  CHECK(is_exact(op::Wrap{2, true}, [](int a, int) { return ((a + 2) & 3) - 2; }));
  CHECK(is_exact(op::Min{}, [](int a, int b) { return std::min(a, b); }));
  CHECK(is_exact(op::Max{}, [](int a, int b) { return std::max(a, b); }));
  CHECK(is_exact(op::Abs{}, [](int a, int) { return std::abs(a); }));
  CHECK(is_exact(op::Less{}, [](int a, int b) { return a < b ? 1 : 0; }));
  CHECK(is_exact(op::Equal{}, [](int a, int b) { return a == b ? 1 : 0; }));
  CHECK(is_exact(op::And{}, [](int a, int b) { return a & b; }));
  CHECK(is_exact(op::Or{}, [](int a, int b) { return a | b; }));
  CHECK(is_exact(op::Xor{}, [](int a, int b) { return a ^ b; }));
}

TEST_CASE("a select, a table or a tree counts only what can be reached") {
  CHECK(range_of(op::Select{}, std::vector<Range>{{0, 0}, {5, 6}, {1, 2}}) == Range{1, 2});
  CHECK(range_of(op::Select{}, std::vector<Range>{{0, 1}, {5, 6}, {1, 2}}) == Range{1, 6});

  const auto values = std::make_shared<const std::vector<Integer>>(Row{100, 3, -4, 200});
  CHECK(range_of(op::Table{-1, values}, std::vector<Range>{{0, 1}}) == Range{-4, 3});

  // Below 10, the second test, against 20, cannot lead to the leaf of 1000.
  const DecisionTree tree{
      {{0, 10, 1, 2}, {0, 20, 3, 4}, {.value = 7}, {.value = 1}, {.value = 1000}}};
  const op::Trees twice{std::make_shared<const std::vector<DecisionTree>>(2, tree)};
  CHECK(range_of(twice, std::vector<Range>{{0, 255}}) == Range{2, 14});
  CHECK(range_of(twice, std::vector<Range>{{10, 255}}) == Range{14, 14});
}

TEST_CASE("bit operations on wide negative values act on two's complement") {
  Graph graph({"wide"});
  const Range wide = Range::of_bits(130, true);
  const std::vector operands{add_input(graph, "a", wide), add_input(graph, "b", wide)};
  const NodeId both = graph.add(op::And{}, operands, {});
  const NodeId either = graph.add(op::Or{}, operands, {});
  const NodeId one = graph.add(op::Xor{}, operands, {});

  Row values;
  for (const int bits : {0, 63, 64, 65, 128}) {
    for (const int nudge : {-1, 0, 1}) {
      values.insert(values.end(), {nudge + power_of_two(bits), nudge - power_of_two(bits)});
    }
  }
  Evaluator evaluator(graph);
  int wrong = 0;
  for (const Integer& a : values) {
    for (const Integer& b : values) {
      evaluator.step({a, b});
      for (int i = 0; i < 200; ++i) {
        wrong += bit_at(evaluator.value(both), i) != (bit_at(a, i) && bit_at(b, i));
        wrong += bit_at(evaluator.value(either), i) != (bit_at(a, i) || bit_at(b, i));
        wrong += bit_at(evaluator.value(one), i) != (bit_at(a, i) != bit_at(b, i));
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("terms may pass 64 bits where their sum does not") {
  Graph graph({"cancel"});
  const Integer big = power_of_two(60);
  const NodeId x = add_input(graph, "x", {big, big + 3});
  const NodeId sum = graph.add(op::Sum{{-1000}, 1000 * big}, {x}, {});
  Evaluator evaluator(graph);
  evaluator.step({big + 2});
  CHECK(evaluator.value(sum) == -2000);
  CHECK_THROWS_AS(evaluator.step({big + 4}), InternalError);
}

TEST_CASE("random graphs stay in their ranges, and mean the same expanded or in wide arithmetic") {
  std::set<std::string_view> operations;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed, {.max_width = seed % 2 == 0 ? 80 : 30});
    const Graph expanded = expand(graph);
    check(expanded);
    Graph widened = graph;
    widened.add(op::Constant{power_of_two(100)}, {}, {});
    for (NodeId id = 0; id < graph.size(); ++id) operations.insert(op_name(graph[id].op));
    REQUIRE(dump(expanded).find("call") == std::string::npos);

    Evaluator as_built(graph);
    Evaluator after_expanding(expanded);
    Evaluator in_wide_arithmetic(widened);
    std::mt19937_64 rng(seed);
    for (int event = 0; event < 40; ++event) {
      const Row row = random_row(graph, rng);
      const Row outputs = as_built.step(row);
      REQUIRE(after_expanding.step(row) == outputs);
      REQUIRE(in_wide_arithmetic.step(row) == outputs);
      for (NodeId id = 0; id < graph.size(); ++id) {
        const Integer value = in_wide_arithmetic.value(id);
        if (!graph[id].range.contains(value) || as_built.value(id) != value) FAIL(dump(graph, id));
      }
    }
  }
  CHECK(operations.size() == std::variant_size_v<Op>);
}

TEST_CASE("a counter is dumped, run, reset and checked") {
  Graph graph({"counter"});
  const NodeId x = add_input(graph, "x", {0, 1});
  const NodeId count = graph.add(op::State{{0, 3}, 1}, {}, {"count"});
  const NodeId sum = graph.add(op::Sum{{1, -1}, 4}, {count, x}, {});
  const NodeId next = graph.add(op::Wrap{2, false}, {sum}, {});
  graph.add_output({{"y"}, count, {2}, false, 3});
  CHECK_THROWS_WITH(check(graph), doctest::Contains("every State has a next value, at %1"));

  Graph overflowing = graph;
  overflowing.set_next(count, sum);
  CHECK_THROWS_WITH(check(overflowing), doctest::Contains("a State holds its next value"));

  graph.set_next(count, next);
  check(graph);
  CHECK(graph.users(next) == std::vector{count});
  CHECK(dump(graph) == R"(graph counter
input u1 x = %0
  %0 = input : [0, 1] x
  %1 = state initial 1 next %3 : [0, 3] count
  %2 = sum %1 -1*%0 offset 4 : [3, 7]
  %3 = wrap %2 to u2 : [0, 3]
output u2 y = %1 at cycle 3
)");

  Evaluator evaluator(graph);
  for (const int expected : {1, 0, 3}) CHECK(evaluator.step({1}) == Row{expected});
  evaluator.reset();
  CHECK(evaluator.step({1}) == Row{1});

  SUBCASE("a port that is too narrow") {
    graph.add_output({{"z"}, sum, {2}});
    CHECK_THROWS_WITH(check(graph), doctest::Contains("port 'z' holds its node's values"));
  }
  SUBCASE("an operand too many") {
    graph.add(op::Abs{}, {x, x}, {});
    CHECK_THROWS_WITH(check(graph), doctest::Contains("the operands suit the operation"));
  }
  SUBCASE("a condition that is not a flag") {
    graph.add(op::Select{}, {count, x, x}, {});
    CHECK_THROWS_WITH(check(graph), doctest::Contains("a condition is 0 or 1"));
  }
  SUBCASE("an input without a port") {
    graph.add(op::Input{{0, 1}}, {}, {});
    CHECK_THROWS_WITH(check(graph), doctest::Contains("match one to one"));
  }
}

}  // namespace
}  // namespace rtlgen
