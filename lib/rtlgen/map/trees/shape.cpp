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

/// The literals along `route`, with only the tightest bound from each side of each operand.
std::vector<Literal> question_for(const TreeNetwork& network, Tree tree, const Route& route) {
  std::vector<Literal> literals;
  for (const bool answer : route) {
    for (Literal literal : tree->question) {
      literal.holds = literal.holds == answer;
      const auto rival = std::ranges::find_if(literals, [&](const Literal& other) {
        return other.holds == literal.holds &&
               network.operand(other.test) == network.operand(literal.test);
      });
      if (rival == literals.end()) {
        literals.push_back(literal);
      } else {
        *rival = literal.holds ? std::max(*rival, literal) : std::min(*rival, literal);
      }
    }
    tree = answer ? tree->yes : tree->no;
  }
  std::ranges::sort(literals);
  return literals;
}

/// `tree` with another subtree at the end of `route`; with none, the last question goes too.
Tree graft(const Tree& tree, const Route& route, const Tree& subtree, std::size_t step = 0) {
  if (step == route.size()) return subtree;
  const Tree& other = route[step] ? tree->no : tree->yes;
  const Tree changed = graft(route[step] ? tree->yes : tree->no, route, subtree, step + 1);
  if (!changed) return other;
  return route[step] ? fork(tree->question, changed, other) : fork(tree->question, other, changed);
}

Tree less(const Tree& tree, std::int64_t amount) {
  if (tree->is_leaf()) return leaf(tree->value - amount);
  return fork(tree->question, less(tree->yes, amount), less(tree->no, amount));
}

std::int64_t some_leaf(const Tree& tree) {
  return tree->is_leaf() ? tree->value
                         : some_leaf(tree->yes->leaves < tree->no->leaves ? tree->yes : tree->no);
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
    const std::int64_t base = some_leaf(best);
    pieces.push_back(fork(question_for(network, tree, best_route), less(best, base), leaf(0)));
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
