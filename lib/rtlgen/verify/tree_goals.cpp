#include "rtlgen/verify/tree_goals.h"

#include <fmt/core.h>

#include <algorithm>

namespace rtlgen::stimulus {

void TreeGoals::Tree::set_open(int node, bool is_open) {
  if (std::exchange(branches[node].is_open, is_open) == is_open) return;
  for (;; node = branches[node].parent) {
    branches[node].open_count += is_open ? 1 : -1;
    if (node == 0) return;
  }
}

TreeGoals::TreeGoals(const ProbedGraph& probed) : probed_(probed) {
  const Graph& graph = probed.graph();
  for (NodeId id = 0; id < graph.size(); ++id) {
    const auto* forest = graph[id].as<op::Trees>();
    if (forest == nullptr || !probed.is_live(id)) continue;
    for (const DecisionTree& tests : *forest->trees) add_tree(graph[id], tests);
  }
}

void TreeGoals::add_tree(const Node& forest, const DecisionTree& tests) {
  Tree& tree = trees_.emplace_back(Tree{&forest, &tests, std::vector<Branch>(tests.nodes.size())});
  tree.branches[0].is_reachable = true;
  for (int node = 0; node < std::ssize(tests.nodes); ++node) {
    const DecisionTree::Node& test = tests.nodes[node];
    if (test.is_leaf() || !tree.branches[node].is_reachable) continue;

    // The nearest test of the same signal on the path already holds all that the path says of it.
    const NodeId signal = tree.tested(node);
    int bound = node;
    while (bound != 0 && tree.tested(tree.branches[bound].parent) != signal) {
      bound = tree.branches[bound].parent;
    }
    const Range& known = bound == 0 ? probed_.graph()[signal].range : tree.branches[bound].range;
    const auto below =
        probed_.attainable(signal, {known.lo, std::min(known.hi, test.threshold - 1)});
    const auto above = probed_.attainable(signal, {std::max(known.lo, test.threshold), known.hi});

    const bool is_choice = below && above;
    if (below) tree.branches[test.below] = {node, *below, true, true, is_choice};
    if (above) tree.branches[test.above] = {node, *above, false, true, is_choice};
  }
}

void TreeGoals::record(const Evaluator& evaluator) {
  const Node* forest = nullptr;
  std::vector<Integer> features;
  for (Tree& tree : trees_) {
    if (std::exchange(forest, tree.forest) != tree.forest) {
      features.clear();
      for (const NodeId operand : forest->operands) features.push_back(evaluator.value(operand));
    }
    tree.branches[0].seen = true;
    for (const auto* test = tree.tests->nodes.data(); !test->is_leaf();) {
      const Integer& value = features[test->operand];
      const int child = value < test->threshold ? test->below : test->above;
      Branch& branch = tree.branches[child];
      branch.seen = true;
      branch.seen_at_edge = branch.seen_at_edge || value == branch.edge();
      if (branch.seen_at_edge || !packs_edges_) tree.set_open(child, false);
      test = &tree.tests->nodes[child];
    }
  }
}

void TreeGoals::add_to(Coverage& coverage) const {
  for (const Tree& tree : trees_) {
    for (std::size_t node = 0; node < tree.branches.size(); ++node) {
      const Branch& branch = tree.branches[node];
      if (branch.is_reachable && tree.tests->nodes[node].is_leaf()) {
        coverage.leaves.count(branch.seen);
      }
      if (!branch.is_choice) continue;
      coverage.count_side(branch.seen, branch.seen_at_edge, tree.forest->origin, [&] {
        const DecisionTree::Node& test = tree.tests->nodes[branch.parent];
        const auto number = tree.tests - tree.forest->as<op::Trees>()->trees->data();
        return fmt::format("tree {}, feature {} {} {} counts", number, test.operand,
                           branch.is_below ? "below" : "at or above", test.threshold.str());
      });
    }
  }
}

void TreeGoals::start_packing(bool at_edge) {
  packs_edges_ = at_edge;
  for (const BranchId id : missed()) trees_[id.tree].set_open(id.node, !was_seen(id, at_edge));
}

Goal TreeGoals::pack(Random& random) {
  Box box;
  const std::size_t first = trees_.empty() ? 0 : random.below(trees_.size());
  for (std::size_t i = 0; i < trees_.size(); ++i) pack_tree((first + i) % trees_.size(), box);
  Goal packed;
  for (const auto& [node, range] : box) packed.push_back({node, range});
  return packed;
}

/// Searches the part of a tree that the box allows, and shrinks the box to each open branch found.
void TreeGoals::pack_tree(std::size_t index, Box& box) {
  Tree& tree = trees_[index];
  if (tree.branches[0].open_count == 0) return;
  std::vector<int> pending{0};
  while (!pending.empty()) {
    const int node = pending.back();
    pending.pop_back();
    const DecisionTree::Node& test = tree.tests->nodes[node];
    if (test.is_leaf()) continue;
    const auto held = box.find(tree.tested(node));
    for (const int child : {test.below, test.above}) {
      const Branch& branch = tree.branches[child];
      if (branch.open_count == 0) continue;
      const Range& allowed = held == box.end() ? branch.range : held->second;
      if (allowed.lo > branch.range.hi || branch.range.lo > allowed.hi) continue;
      if (branch.is_open && (!packs_edges_ || allowed.contains(branch.edge()))) {
        for (const Condition& condition : goal({index, child}, packs_edges_)) {
          Range& range = box.try_emplace(condition.node, condition.range).first->second;
          range = {std::max(range.lo, condition.range.lo), std::min(range.hi, condition.range.hi)};
        }
        tree.set_open(child, false);
        pending.assign(1, child);  // the path so far is now fixed
        break;
      }
      pending.push_back(child);
    }
  }
}

std::vector<TreeGoals::BranchId> TreeGoals::missed() const {
  std::vector<BranchId> result;
  for (std::size_t tree = 0; tree < trees_.size(); ++tree) {
    for (int node = 0; node < std::ssize(trees_[tree].branches); ++node) {
      const Branch& branch = trees_[tree].branches[node];
      if (branch.is_choice && !branch.seen_at_edge) result.push_back({tree, node});
    }
  }
  return result;
}

bool TreeGoals::was_seen(BranchId id, bool at_edge) const {
  const Branch& branch = trees_[id.tree].branches[id.node];
  return at_edge ? branch.seen_at_edge : branch.seen;
}

Goal TreeGoals::goal(BranchId id, bool at_edge) const {
  const Tree& tree = trees_[id.tree];
  Goal path;
  for (int node = id.node; node != 0; node = tree.branches[node].parent) {
    const Branch& branch = tree.branches[node];
    const bool is_exact = at_edge && node == id.node;
    path.push_back({tree.tested(branch.parent),
                    is_exact ? Range{branch.edge(), branch.edge()} : branch.range});
  }
  return path;
}

}  // namespace rtlgen::stimulus
