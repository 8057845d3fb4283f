#include "rtlgen/optimise/decisions.h"

#include <algorithm>
#include <optional>

#include "rtlgen/graph/rebuilder.h"
#include "rtlgen/optimise/demand.h"
#include "rtlgen/optimise/simplify.h"
#include "rtlgen/support/division.h"

namespace rtlgen {
namespace {

/// Bounding the other trees afresh at every leaf takes quadratic time. Forests with more nodes than
/// this use one bound for all the leaves of a tree.
constexpr std::size_t kMostNodesForLocalBounds = 8000;

/// The flag `forest >= threshold`, or its opposite.
struct Cut {
  NodeId forest = 0;
  Integer threshold;
  bool is_inverted = false;
};

/// The cut that a node makes, if nothing else reads its forest.
std::optional<Cut> cut_of(const Graph& graph, const Node& node, const std::vector<int>& readers) {
  if (node.as<op::Less>() == nullptr) return std::nullopt;
  const Range& a = graph[node.operands[0]].range;
  const Range& b = graph[node.operands[1]].range;
  if (a.is_constant() == b.is_constant()) return std::nullopt;
  Cut cut = a.is_constant() ? Cut{node.operands[1], a.lo + 1} : Cut{node.operands[0], b.lo, true};

  // Simplifying has already moved the comparison ahead of any sum with a positive weight.
  const Node& compared = graph[cut.forest];
  const auto* sum = compared.as<op::Sum>();
  if (sum != nullptr && readers[cut.forest] == 1 && sum->weights.size() == 1 &&
      sum->weights[0] < 0) {
    cut = {compared.operands[0], divide_up(sum->offset - cut.threshold + 1, -sum->weights[0]),
           !cut.is_inverted};
  }
  if (graph[cut.forest].as<op::Trees>() == nullptr || readers[cut.forest] != 1) return std::nullopt;
  return cut;
}

/// The least and the greatest of some leaves.
struct Extremes {
  const Integer* least;
  const Integer* greatest;
};

/// Covers the leaves under a node that operands within `box` can reach.
Extremes extremes(const DecisionTree& tree, int index, const std::vector<Range>& box) {
  const DecisionTree::Node& node = tree.nodes[index];
  if (node.is_leaf()) return {&node.value, &node.value};
  if (box[node.operand].hi < node.threshold) return extremes(tree, node.below, box);
  if (box[node.operand].lo >= node.threshold) return extremes(tree, node.above, box);
  const Extremes below = extremes(tree, node.below, box);
  const Extremes above = extremes(tree, node.above, box);
  return {&std::min(*below.least, *above.least), &std::max(*below.greatest, *above.greatest)};
}

/// Rewrites trees and a threshold so that their sum reaches it for the same operands as before.
class Shrinker {
 public:
  Shrinker(std::vector<DecisionTree>& trees, Integer& threshold, std::vector<Range> operands)
      : trees_(trees), threshold_(threshold), box_(std::move(operands)) {
    std::size_t nodes = 0;
    for (const DecisionTree& tree : trees_) nodes += tree.nodes.size();
    has_local_bounds_ = nodes <= kMostNodesForLocalBounds;
  }

  /// Whether anything was gained.
  bool run() {
    Range total;
    for (const DecisionTree& tree : trees_) add_leaves(total, tree, +1);
    // Later trees have the smallest leaves, so they are the likeliest not to matter.
    for (std::size_t i = trees_.size(); i-- > 0;) {
      DecisionTree& tree = trees_[i];
      add_leaves(total, tree, -1);
      others_ = total;
      shrink(tree);
      add_leaves(total, tree, +1);
    }
    divide_out_factor();
    return has_gained_;
  }

 private:
  void add_leaves(Range& total, const DecisionTree& tree, int sign) const {
    const auto [least, greatest] = extremes(tree, 0, box_);
    total.lo += sign * *least;
    total.hi += sign * *greatest;
  }

  void shrink(DecisionTree& tree) {
    leaves_ = {};
    add_leaves(leaves_, tree, +1);
    allowed_.assign(tree.nodes.size(), {});
    find_allowed(tree, 0);
    // The narrowest range that has an allowed value for every leaf.
    const Range narrowest{std::min(allowed_[0].hi, allowed_[0].lo), allowed_[0].lo};
    DecisionTree shrunk;
    copy(tree, 0, narrowest, shrunk);
    if (shrunk.nodes.size() == tree.nodes.size() && narrowest == leaves_) return;
    tree = std::move(shrunk);
    has_gained_ = true;
  }

  /// The sum of all the trees but one, within the box.
  [[nodiscard]] Range others_of(const DecisionTree& tree) const {
    if (!has_local_bounds_) return others_;
    Range total;
    for (const DecisionTree& other : trees_) {
      if (&other != &tree) add_leaves(total, other, +1);
    }
    return total;
  }

  void find_allowed(const DecisionTree& tree, int index) {
    const DecisionTree::Node& node = tree.nodes[index];
    if (node.is_leaf()) {
      const Range others = others_of(tree);
      const Integer enough = threshold_ - others.lo;
      const Integer too_little = threshold_ - others.hi - 1;
      if (node.value >= enough) {
        allowed_[index] = {std::max(enough, leaves_.lo), leaves_.hi};
      } else if (node.value <= too_little) {
        allowed_[index] = {leaves_.lo, std::min(too_little, leaves_.hi)};
      } else {
        allowed_[index] = {node.value, node.value};
      }
      return;
    }
    const Range whole = box_[node.operand];
    box_[node.operand] = {whole.lo, node.threshold - 1};
    find_allowed(tree, node.below);
    box_[node.operand] = {node.threshold, whole.hi};
    find_allowed(tree, node.above);
    box_[node.operand] = whole;
    allowed_[index] = {std::max(allowed_[node.below].lo, allowed_[node.above].lo),
                       std::min(allowed_[node.below].hi, allowed_[node.above].hi)};
  }

  /// Appends a subtree, as one leaf if one value will do for all of it. Returns its root.
  int copy(const DecisionTree& from, int index, const Range& narrowest, DecisionTree& to) const {
    const int root = static_cast<int>(to.nodes.size());
    if (const Range& allowed = allowed_[index]; allowed.lo <= allowed.hi) {
      // An end of the range is shared with other leaves, and leaves other trees the most freedom.
      const Integer& end = allowed.contains(narrowest.lo) ? narrowest.lo : narrowest.hi;
      to.nodes.push_back({.value = std::min(end, allowed.hi)});
      return root;
    }
    const DecisionTree::Node& test = from.nodes[index];
    to.nodes.emplace_back();
    const int below = copy(from, test.below, narrowest, to);
    const int above = copy(from, test.above, narrowest, to);
    to.nodes[root] = {test.operand, test.threshold, below, above};
    return root;
  }

  /// Also takes each tree's least leaf into the threshold, since that can hide a factor.
  void divide_out_factor() {
    Integer factor = 0;
    for (DecisionTree& tree : trees_) {
      const Integer least = *extremes(tree, 0, box_).least;
      threshold_ -= least;
      for (DecisionTree::Node& node : tree.nodes) {
        if (node.is_leaf()) factor = gcd(factor, node.value -= least);
      }
    }
    std::erase_if(trees_, [](const DecisionTree& tree) { return tree.nodes[0].is_leaf(); });
    if (factor <= 1) return;
    for (DecisionTree& tree : trees_) {
      for (DecisionTree::Node& node : tree.nodes) node.value /= factor;
    }
    threshold_ = divide_up(threshold_, factor);
    has_gained_ = true;
  }

  std::vector<DecisionTree>& trees_;
  Integer& threshold_;
  std::vector<Range> box_;  // the operands that reach the node in hand
  bool has_local_bounds_ = false;
  bool has_gained_ = false;

  // Of the tree in hand.
  Range leaves_;
  Range others_;                // the sum of the other trees, for any operands
  std::vector<Range> allowed_;  // the values that could stand for each node; none if the ends cross
};

/// Adds a smaller form of the cut to `result`, if there is one.
std::optional<NodeId> add_shrunk(const Graph& graph, Cut cut, const Rebuilder& rebuilder,
                                 Graph& result) {
  const Node& node = graph[cut.forest];
  op::Trees forest = *node.as<op::Trees>();
  auto trees = std::make_shared<std::vector<DecisionTree>>(*forest.trees);
  std::vector<Range> ranges;
  for (const NodeId operand : node.operands) ranges.push_back(graph[operand].range);
  if (!Shrinker(*trees, cut.threshold, std::move(ranges)).run()) return std::nullopt;

  forest.trees = std::move(trees);
  const NodeId score = result.add(std::move(forest), rebuilder.operands(cut.forest), node.origin);
  const NodeId limit = result.add(op::Constant{cut.threshold - (cut.is_inverted ? 0 : 1)}, {}, {});
  return result.add(op::Less{},
                    cut.is_inverted ? std::vector{score, limit} : std::vector{limit, score}, {});
}

}  // namespace

Graph shrink_decisions(Graph graph) {
  const std::vector<int> readers = live_readers(graph);
  const auto cut_at = [&](NodeId id) { return cut_of(graph, graph[id], readers); };
  NodeId first = 0;
  while (first < graph.size() && !cut_at(first)) ++first;
  if (first == graph.size()) return graph;

  Graph result(graph.origin());
  Rebuilder rebuilder(graph, result);
  for (NodeId id = 0; id < graph.size(); ++id) {
    const std::optional<Cut> cut = cut_at(id);
    if (const auto shrunk = cut ? add_shrunk(graph, *cut, rebuilder, result) : std::nullopt) {
      rebuilder.replace(id, *shrunk);
    } else {
      rebuilder.copy(id);
    }
  }
  rebuilder.finish();
  return simplify(result);
}

}  // namespace rtlgen
