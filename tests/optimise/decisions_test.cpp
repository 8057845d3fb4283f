#include "rtlgen/optimise/decisions.h"

#include <doctest/doctest.h>

#include <array>

#include "harness/random_graph.h"
#include "rtlgen/graph/check.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/optimise/simplify.h"

namespace rtlgen {
namespace {

using Forest = std::vector<DecisionTree>;

const Range kFeature{-3, 4};
constexpr int kFeatures = 3;

/// A design whose output is `weight * forest + 5 > cut`, or the same with `<`.
Graph cut_on(const Forest& forest, const Integer& cut, int weight = 1, bool is_less = false) {
  Graph graph({"cut"});
  std::vector<NodeId> features;
  for (int i = 0; i < kFeatures; ++i) {
    const Origin origin{"x" + std::to_string(i)};
    features.push_back(graph.add(op::Input{kFeature}, {}, origin));
    graph.add_input({origin, features.back(), Type::parse("s4")});
  }
  const NodeId trees = graph.add(op::Trees{std::make_shared<Forest>(forest)}, features, {});
  std::vector pair{graph.add(op::Constant{cut}, {}, {}),
                   graph.add(op::Sum{{weight}, 5}, {trees}, {})};
  if (is_less) std::swap(pair[0], pair[1]);
  graph.add_output({{"y"}, graph.add(op::Less{}, pair, {}), Type::parse("u1")});
  return simplify(graph);
}

/// The leaves of all the graph's trees.
Row leaves_of(const Graph& graph) {
  Row leaves;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const auto* forest = graph[id].as<op::Trees>();
    if (forest == nullptr) continue;
    for (const DecisionTree& tree : *forest->trees) {
      for (const DecisionTree::Node& node : tree.nodes) {
        if (node.is_leaf()) leaves.push_back(node.value);
      }
    }
  }
  return leaves;
}

bool agree_on_every_input(const Graph& a, const Graph& b) {
  Evaluator first(a);
  Evaluator second(b);
  for (int code = 0; code < 512; ++code) {
    const Row event{code % 8 - 3, code / 8 % 8 - 3, code / 64 - 3};
    if (first.step(event) != second.step(event)) return false;
  }
  return true;
}

int grow(DecisionTree& tree, int depth, int factor, std::mt19937_64& rng) {
  const int root = static_cast<int>(tree.nodes.size());
  tree.nodes.push_back({.value = factor * random_value({-20, 20}, rng) + 1});
  if (depth == 0 || rng() % 6 == 0) return root;
  const int below = grow(tree, depth - 1, factor, rng);
  const int above = grow(tree, depth - 1, factor, rng);
  tree.nodes[root] = {static_cast<int>(rng() % kFeatures), static_cast<int>(rng() % 7) - 2, below,
                      above};
  return root;
}

DecisionTree stump(int feature, int below, int above) {
  return {{{feature, 0, 1, 2}, {.value = below}, {.value = above}}};
}

TEST_CASE("a shrunk decision is the same for every input") {
  int smaller = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 rng(seed);
    Forest forest(1 + seed % 5);
    const int factor = 1 + static_cast<int>(rng() % 3);
    for (DecisionTree& tree : forest) grow(tree, 3, factor, rng);
    const int weight = std::array{1, 1, 2, -1, -3}[rng() % 5];
    const int cut =
        weight * factor * (static_cast<int>(rng() % 61) - 30) + static_cast<int>(rng() % 3);
    const Graph graph = cut_on(forest, cut, weight, rng() % 2 == 0);
    const Graph shrunk = shrink_decisions(graph);
    check(shrunk);
    REQUIRE(agree_on_every_input(graph, shrunk));
    smaller += leaves_of(shrunk).size() < leaves_of(graph).size() ? 1 : 0;
  }
  CHECK(smaller > 300);
}

TEST_CASE("a leaf that decides alone is clamped, in a forest of any size") {
  for (const int count : {3, 3000}) {
    Forest forest;
    for (int i = 0; i < count; ++i) forest.push_back(stump(1 + i % 2, i % 4 / 2, 1 - i % 4 / 2));
    forest.push_back(stump(0, 0, 1'000'000));
    const Graph graph = cut_on(forest, 5 + count / 2);
    const Graph shrunk = shrink_decisions(graph);
    CHECK(agree_on_every_input(graph, shrunk));
    for (const Integer& leaf : leaves_of(shrunk)) REQUIRE(leaf <= count);
  }
}

TEST_CASE("a common factor is divided out") {
  const Graph graph = cut_on({stump(0, 1, 7), stump(1, 2, 8), stump(2, -6, 0)}, 5 + 4);
  CHECK(leaves_of(shrink_decisions(graph)) == Row{0, 1, 0, 1, 0, 1});
}

TEST_CASE("a score that something else reads is left whole") {
  Graph graph = cut_on({stump(0, 0, 100), stump(1, 0, 1)}, 50);
  NodeId trees = 0;
  while (graph[trees].as<op::Trees>() == nullptr) ++trees;
  graph.add_output({{"score"}, trees, Type::parse("u8")});
  CHECK(leaves_of(shrink_decisions(graph)) == Row{0, 100, 0, 1});
}

}  // namespace
}  // namespace rtlgen
