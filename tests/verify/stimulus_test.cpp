#include "rtlgen/verify/stimulus.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "harness/random_graph.h"
#include "rtlgen/builder/builder.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/verify/coverage.h"
#include "rtlgen/verify/random.h"

namespace rtlgen {
namespace {

Coverage full_coverage(const Graph& graph) {
  return measure_coverage(graph, make_full_stimulus(graph, 50, 1));
}

void check_complete(const Coverage& coverage) {
  CHECK(coverage.leaves.seen == coverage.leaves.possible);
  CHECK(coverage.sides.seen == coverage.sides.possible);
  CHECK(coverage.edges.seen == coverage.edges.possible);
  CHECK(coverage.gaps.empty());
}

/// Every row of outputs that the events give.
std::set<Row> results(const Graph& graph, const std::vector<Row>& events) {
  Evaluator evaluator(graph);
  std::set<Row> rows;
  for (const Row& event : events) rows.insert(evaluator.step(event));
  return rows;
}

/// A full tree whose tests all matter: each splits what its path leaves of a feature's range.
DecisionTree random_tree(int features, int depth, const Range& range, stimulus::Random& random) {
  const int tests = (1 << depth) - 1;
  DecisionTree tree{std::vector<DecisionTree::Node>(2 * tests + 1)};
  std::vector<std::vector<Range>> boxes(tree.nodes.size(), std::vector<Range>(features, range));
  for (int node = 0; node < tests; ++node) {
    const int feature = static_cast<int>(random.below(features));
    const Range left = boxes[node][feature];
    const Integer quarter = (left.hi - left.lo) / 4;
    const Integer threshold = random.within({left.lo + 1 + quarter, left.hi - quarter}, 0, 64);
    tree.nodes[node] = {feature, threshold, 2 * node + 1, 2 * node + 2};
    boxes[2 * node + 1] = boxes[2 * node + 2] = boxes[node];
    boxes[2 * node + 1][feature].hi = threshold - 1;
    boxes[2 * node + 2][feature].lo = threshold;
  }
  for (int leaf = tests; leaf <= 2 * tests; ++leaf) tree.nodes[leaf].value = leaf - tests;
  return tree;
}

/// The features, with a forest on them as the only output.
Graph with_forest(Graph graph, const std::vector<Signal>& features,
                  const std::vector<DecisionTree>& trees) {
  std::vector<NodeId> operands;
  for (const Signal& feature : features) operands.push_back(feature.node());
  const NodeId score =
      graph.add(op::Trees{std::make_shared<std::vector<DecisionTree>>(trees)}, operands, {"score"});
  graph.add_output({{"score"}, score, Type::parse("s32")});
  return graph;
}

TEST_CASE("stimulus has the size asked for, stays in range and depends on the seed alone") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed);
    const std::size_t count = 1 + seed * 4;
    const std::vector<Row> events = make_stimulus(graph, count, seed);
    REQUIRE(events.size() == count);
    CHECK(events == make_stimulus(graph, count, seed));
    CHECK(std::ranges::all_of(events, [&](const Row& event) {
      return std::ranges::equal(event, graph.inputs(), [&](const Integer& value, const Port& port) {
        return graph[port.node].range.contains(value);
      });
    }));
  }
  CHECK(make_stimulus(random_graph(1), 50, 1) != make_stimulus(random_graph(1), 50, 2));
}

TEST_CASE("stimulus has the range ends, together and singly, and every magnitude") {
  Builder b("ends");
  const Signal x = b.input("x", "u16");
  const Signal y = b.input("y", "s70");
  b.output("sum", x + y);
  const std::vector<Row> events = make_stimulus(b.finish(), 1000, 1);

  const Range wide = y.range();
  for (const Row& end : {Row{0, wide.lo}, Row{65535, wide.hi}, Row{65535, wide.lo}, Row{0, wide.hi},
                         Row{65535, 0}}) {
    CHECK(std::ranges::count(events, end) > 0);
  }
  std::set<int> magnitudes;
  for (const Row& event : events) magnitudes.insert(bit_length(event[0]));
  CHECK(magnitudes.size() == 17);
}

TEST_CASE("parameters reach their ends, and keep each setting for a run of events") {
  Builder b("cut");
  const Signal x = b.input("x", "u12");
  const Signal gain = b.parameter("gain", "u8");
  b.output("pass", x * gain > b.parameter("cut", "u16"));
  const std::vector<Row> events = make_full_stimulus(b.finish(), 200, 1);

  std::vector<int> runs;
  std::set<Integer> gains;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (i == 0 || events[i][1] != events[i - 1][1] || events[i][2] != events[i - 1][2]) {
      runs.push_back(0);
    }
    ++runs.back();
    gains.insert(events[i][1]);
  }
  CHECK(runs.size() > 6);
  CHECK(std::ranges::min(runs) >= 4);
  CHECK((gains.contains(0) && gains.contains(255)));
}

TEST_CASE("thresholds that chance would miss are met exactly") {
  Builder b("needles");
  const Array x = b.input_array("x", "u24", {6});
  const Signal level = b.parameter("level", "u20");
  b.output("of_sum", saturate(sum(x), "u25") == 23'456'789);
  b.output("of_shift", ((x[0] + 3 * x[1]) >> 5) < level);
  b.output("of_product", x[2] * bits(x[3], 7, 0) > 8 * x[4]);
  b.output("of_wrap", wrap(x[0] - x[5], "s22") == -1'234'567);
  b.output("of_select", select(x[1] > x[2], abs(x[3] - x[4]), max(x[0], x[5])) == 7'654'321);
  b.output("of_logic", ((x[0] & x[1]) ^ (x[2] | x[3])) == 0x5a5a5a);
  b.output("of_table", (lookup(bits(x[0], 1, 0), {900, 7, 80'000, 5}) + x[1]) == 16'857'215);
  b.output("of_stride", 4 * x[0] + 1 < 1'000'002);
  const Coverage coverage = full_coverage(b.finish());
  CHECK(coverage.sides.possible >= 25);
  check_complete(coverage);
}

TEST_CASE("a threshold is met while its result can be seen at an output") {
  Builder b("masked");
  const Signal x = b.input("x", "u20");
  const Signal is_open = b.input("key", "u20") == 777'777;
  b.output("near", is_open & (x > 499'998));
  b.output("result", select(is_open, x >= 500'000, 2));
  b.output("x_again", x);
  const Graph graph = b.finish();
  const std::set<Row> seen = results(graph, make_full_stimulus(graph, 50, 1));
  CHECK(seen.contains({1, 0, 499'999}));
  CHECK(seen.contains({1, 1, 500'000}));
}

TEST_CASE("earlier events prepare the state that a threshold needs") {
  Builder b("history");
  const Signal x = b.input("x", "u20");
  const Register total = b.reg("total", "u22");
  total.set_next(wrap(total + x, "u22"));
  b.output("echo", previous(x, 3) == 654'321);
  b.output("rise", x - previous(x) > 1000);
  b.output("sum", total);
  const Coverage coverage = full_coverage(b.finish());
  CHECK(coverage.sides.possible == 7);
  CHECK(coverage.sides.is_complete());
  CHECK(coverage.edges.seen >= 5);
}

TEST_CASE("every leaf and edge of a large forest on plain inputs is reached") {
  Builder b("forest");
  const Array x = b.input_array("x", "u16", {20});
  b.output("first", x[0]);
  stimulus::Random random(1);
  std::vector<DecisionTree> trees;
  for (int i = 0; i < 250; ++i) trees.push_back(random_tree(20, 6, {0, 65535}, random));
  const Graph graph = with_forest(b.finish(), x.elements(), trees);

  const std::vector<Row> events = make_full_stimulus(graph, 0, 1);
  const Coverage coverage = measure_coverage(graph, events);
  CHECK(coverage.leaves.possible == 16'000);
  CHECK(coverage.edges.possible == 2 * 250 * 63);
  check_complete(coverage);
  CHECK(events.size() < 4000);  // since one event serves many trees
}

TEST_CASE("a forest on overlapping, saturated sums is covered") {
  Builder b("sums");
  const Array x = b.input_array("x", "u16", {24});
  std::vector<Signal> features;
  for (int first = 0; first <= 18; first += 3) {
    features.push_back(saturate(sum(x.slice({Slice{first, first + 6}})), "u16"));
  }
  b.output("features", Array(features));
  stimulus::Random random(2);
  std::vector<DecisionTree> trees;
  for (int i = 0; i < 32; ++i) trees.push_back(random_tree(7, 2, {0, 2000}, random));
  const Coverage coverage = full_coverage(with_forest(b.finish(), features, trees));
  CHECK(coverage.leaves.possible == 128);
  check_complete(coverage);
}

TEST_CASE("the leaves that coverage counts are the ones that the model returns") {
  Builder b("tree");
  const Array x = b.input_array("x", "u16", {3});
  b.output("zero", b.constant(0));
  stimulus::Random random(3);
  const Graph graph =
      with_forest(b.finish(), x.elements(), {random_tree(3, 6, {0, 65535}, random)});
  for (const std::size_t count : {1, 30, 400}) {
    const std::vector<Row> events = make_stimulus(graph, count, 1);
    const std::size_t distinct = results(graph, events).size();
    CHECK(measure_coverage(graph, events).leaves.seen == distinct);
    CHECK((distinct == 64) == (count == 400));
  }
}

TEST_CASE("a leaf that its own path rules out is not counted") {
  Builder b("tree");
  const Signal x = b.input("x", "u8");
  b.output("zero", b.constant(0));
  const DecisionTree tree{{{0, 100, 1, 2}, {0, 150, 3, 4}, {}, {}, {}}};
  const Coverage coverage = full_coverage(with_forest(b.finish(), {x}, {tree}));
  CHECK(coverage.leaves.possible == 2);
  CHECK(coverage.sides.possible == 2);
  check_complete(coverage);
}

TEST_CASE("coverage tells a side from its edge, and names what was never seen") {
  Builder b("alarm");
  b.output("fire", (b.input("x", "u8") < 100).named("quiet"));
  const Graph graph = b.finish();

  const Coverage one_side = measure_coverage(graph, std::vector<Row>{{99}});
  CHECK(one_side.sides.possible == 2);
  CHECK(one_side.sides.seen == 1);
  REQUIRE(one_side.gaps.size() == 1);
  CHECK(one_side.gaps[0].starts_with("stimulus_test.cpp:"));
  CHECK(one_side.gaps[0].ends_with("quiet: a value at or above what it is compared with"));

  const Coverage one_edge = measure_coverage(graph, std::vector<Row>{{99}, {101}});
  CHECK(one_edge.sides.seen == 2);
  CHECK(one_edge.edges.seen == 1);
}

}  // namespace
}  // namespace rtlgen
