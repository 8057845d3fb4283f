#include "rtlgen/map/trees/shape.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <span>

namespace rtlgen::map {
namespace {

/// The answers that lead from the root to a subtree.
using Route = std::vector<bool>;

bool same(const Tree& a, const Tree& b) {
  if (a->leaves != b->leaves || a->question != b->question) return false;
  return a->is_leaf() ? a->value == b->value : same(a->yes, b->yes) && same(a->no, b->no);
}

/// Visits the subtrees that one conjunction can reach, for as long as `visit` asks to go deeper.
template <class Visitor>
void visit_subtrees(const Tree& tree, Route& route, const Visitor& visit) {
  if (tree->is_leaf()) return;
  for (const bool answer : {true, false}) {
    if (!answer && tree->question.size() > 1) continue;
    route.push_back(answer);
    const Tree& child = answer ? tree->yes : tree->no;
    if (visit(child, route)) visit_subtrees(child, route, visit);
    route.pop_back();
  }
}

std::vector<Literal> question_for(const TreeNetwork& network, Tree tree, const Route& route) {
  std::vector<Literal> literals;
  for (const bool answer : route) {
    for (const Literal& literal : tree->question) {
      literals.push_back({literal.test, literal.holds == answer});
    }
    tree = answer ? tree->yes : tree->no;
  }
  return tightest(network, literals);
}

/// `tree` with another subtree at the end of `route`; with none, the last question goes too.
Tree graft(const Tree& tree, const Route& route, const Tree& subtree, std::size_t step = 0) {
  if (step == route.size()) return subtree;
  const Tree& other = route[step] ? tree->no : tree->yes;
  const Tree changed = graft(route[step] ? tree->yes : tree->no, route, subtree, step + 1);
  if (!changed) return other;
  return route[step] ? fork(tree->question, changed, other) : fork(tree->question, other, changed);
}

void count_leaves(const Tree& tree, std::map<std::int64_t, int>& counts) {
  if (tree->is_leaf()) {
    ++counts[tree->value];
    return;
  }
  count_leaves(tree->yes, counts);
  count_leaves(tree->no, counts);
}

int conjunctions(const Tree& tree) {
  if (tree->is_leaf()) return 0;
  return (tree->question.size() > 1 ? 1 : 0) + conjunctions(tree->yes) + conjunctions(tree->no);
}

}  // namespace

Tree leaf(std::int64_t value) {
  return std::make_shared<Fork>(Fork{.value = value});
}

Tree fork(std::vector<Literal> question, Tree yes, Tree no) {
  if (same(yes, no)) return yes;
  const int leaves = yes->leaves + no->leaves;
  const int depth = std::max(yes->depth, no->depth) + 1;
  return std::make_shared<Fork>(
      Fork{std::move(question), std::move(yes), std::move(no), 0, leaves, depth});
}

Tree relabel(const Tree& tree, const std::function<std::int64_t(std::int64_t)>& change) {
  if (tree->is_leaf()) return leaf(change(tree->value));
  return fork(tree->question, relabel(tree->yes, change), relabel(tree->no, change));
}

Tree without_value(const Tree& tree, std::int64_t value) {
  if (tree->is_leaf()) return tree->value == value ? nullptr : tree;
  const Tree yes = without_value(tree->yes, value);
  const Tree no = without_value(tree->no, value);
  if (yes && no) return fork(tree->question, yes, no);
  return yes ? yes : no;
}

std::map<std::int64_t, int> leaf_counts(const Tree& tree) {
  std::map<std::int64_t, int> counts;
  count_leaves(tree, counts);
  return counts;
}

std::int64_t commonest_value(const Tree& tree) {
  const std::map<std::int64_t, int> counts = leaf_counts(tree);
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })
      ->first;
}

std::vector<Literal> tightest(const TreeNetwork& network, const std::vector<Literal>& literals) {
  std::vector<Literal> kept;
  std::ranges::copy_if(literals, std::back_inserter(kept), [&](const Literal& literal) {
    return std::ranges::none_of(literals, [&](const Literal& other) {
      return network.is_test(std::max(literal.test, other.test)) && other.holds == literal.holds &&
             network.operand(other.test) == network.operand(literal.test) &&
             (literal.holds ? other.test > literal.test : other.test < literal.test);
    });
  });
  return kept;
}

std::vector<Tree> cut_into_pieces(const TreeNetwork& network, Tree tree, int most_leaves) {
  std::vector<Tree> pieces;
  while (tree->leaves > most_leaves) {
    const int piece_count = (tree->leaves + most_leaves - 1) / most_leaves;
    const int ideal = tree->leaves / piece_count;
    Tree best;
    Route best_route;
    Route route;
    visit_subtrees(tree, route, [&](const Tree& subtree, const Route& way) {
      if (subtree->leaves >= most_leaves) return true;
      if (!subtree->is_leaf() &&
          (!best || std::abs(subtree->leaves - ideal) < std::abs(best->leaves - ideal))) {
        best = subtree;
        best_route = way;
      }
      return subtree->leaves > ideal;
    });
    const std::int64_t base = commonest_value(best);
    const Tree difference = relabel(best, [&](std::int64_t value) { return value - base; });
    pieces.push_back(fork(question_for(network, tree, best_route), difference, leaf(0)));
    tree = graft(tree, best_route, leaf(base));
  }
  pieces.push_back(tree);
  return pieces;
}

Tree rebalance(const TreeNetwork& network, const Tree& tree, int depth) {
  if (tree->depth <= depth) return tree;
  if (tree->leaves > 1 << depth) return nullptr;

  struct Pivot {
    Tree subtree;
    Route route;
    int imbalance;
  };
  std::vector<Pivot> pivots;
  const int most_leaves = 1 << (depth - 1);
  Route route;
  visit_subtrees(tree, route, [&](const Tree& subtree, const Route& way) {
    const int rest = tree->leaves - subtree->leaves;
    const bool repeats_root = way == Route{false};
    if (subtree->leaves <= most_leaves && rest <= most_leaves && !repeats_root) {
      // The root's own question is free, so it is always tried.
      pivots.push_back({subtree, way, way.size() == 1 ? -1 : std::abs(rest - subtree->leaves)});
    }
    return rest < most_leaves;
  });
  std::ranges::stable_sort(pivots, {}, &Pivot::imbalance);
  constexpr std::size_t kTries = 3;
  pivots.resize(std::min(pivots.size(), kTries));

  Tree best;
  for (const Pivot& pivot : pivots) {
    const Tree yes = rebalance(network, pivot.subtree, depth - 1);
    const Tree no =
        yes ? rebalance(network, graft(tree, pivot.route, nullptr), depth - 1) : nullptr;
    if (!no) continue;
    const Tree candidate = fork(question_for(network, tree, pivot.route), yes, no);
    if (!best || conjunctions(candidate) < conjunctions(best)) best = candidate;
  }
  return best;
}

}  // namespace rtlgen::map
