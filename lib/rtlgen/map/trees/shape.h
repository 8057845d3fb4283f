#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "rtlgen/map/trees/network.h"

namespace rtlgen::map {

/// A test, and the answer that is wanted from it.
struct Literal {
  Net test = 0;
  bool holds = true;

  auto operator<=>(const Literal&) const = default;
};

/// An immutable decision tree whose every question is whether all of some literals are met.
struct Fork;
using Tree = std::shared_ptr<const Fork>;
struct Fork {
  std::vector<Literal> question;  // empty in a leaf
  Tree yes;
  Tree no;
  std::int64_t value = 0;  // in a leaf
  int leaves = 1;
  int depth = 0;

  [[nodiscard]] bool is_leaf() const { return question.empty(); }
};

Tree leaf(std::int64_t value);
/// Leaves the question out if both answers lead to the same place.
Tree fork(std::vector<Literal> question, Tree yes, Tree no);

/// The same tree with `change` applied to each leaf.
Tree relabel(const Tree& tree, const std::function<std::int64_t(std::int64_t)>& change);
/// A smaller tree that agrees with this one wherever its value is not `value`; null if that is
/// nowhere.
Tree without_value(const Tree& tree, std::int64_t value);
/// How many leaves have each value.
std::map<std::int64_t, int> leaf_counts(const Tree& tree);
std::int64_t commonest_value(const Tree& tree);

/// The same conjunction with only the tightest bound from each side of each operand, in its order.
std::vector<Literal> tightest(const TreeNetwork& network, const std::vector<Literal>& literals);

/// Trees of at most `most_leaves` leaves (4 or more) whose sum is `tree`.
std::vector<Tree> cut_into_pieces(const TreeNetwork& network, Tree tree, int most_leaves);

/// The same function in at most `depth` questions, some of which ask about a whole path at once.
/// Null if no such tree was found.
Tree rebalance(const TreeNetwork& network, const Tree& tree, int depth);

}  // namespace rtlgen::map
