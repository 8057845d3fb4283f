#include "rtlgen/models/round_leaves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "rtlgen/models/sum_range.h"

namespace rtlgen::models {
namespace {

constexpr int widest_exact_leaf = 24;
constexpr int default_error_bits = 12;  // below the output's range
constexpr int widest_leaf = 128;

/// Visits the base and every leaf.
template <class Score, class Visit>
void for_each_term(Score& score, Visit visit) {
  visit(score.base);
  for (auto& tree : score.trees) {
    for (auto& node : tree.nodes) {
      if (node.is_leaf()) visit(node.value);
    }
  }
}

/// Takes the coarsest step that holds every term.
void drop_zero_bits(FrozenScore& score) {
  Integer used = 0;
  for_each_term(score, [&](const Integer& term) { used |= abs(term); });
  const int zeros = used == 0 ? score.fraction_bits : static_cast<int>(lsb(used));
  if (used != 0) for_each_term(score, [&](Integer& term) { term = shift_right(term, zeros); });
  score.fraction_bits -= zeros;
}

int term_width(const FrozenScore& score) {
  Range all;
  for_each_term(score, [&](const Integer& term) {
    all = {std::min(all.lo, term), std::max(all.hi, term)};
  });
  return all.width();
}

Integer to_nearest(const Integer& counts, int dropped_bits) {
  return shift_right(2 * counts + power_of_two(dropped_bits), dropped_bits + 1);
}

/// A score at a coarser step. Its error counts in the steps of the exact one.
struct Rounded {
  FrozenScore score;
  Integer error;
};

/// Rounds each leaf to the nearest step, and lets the base centre the errors of their sum.
Rounded drop_bits(const FrozenScore& exact, int bits) {
  Rounded rounded{exact};
  const Integer step = power_of_two(bits);
  Range total{-exact.base, -exact.base};  // rounded minus exact
  for (DecisionTree& tree : rounded.score.trees) {
    Range errors{step, -step};
    for (DecisionTree::Node& node : tree.nodes) {
      if (!node.is_leaf()) continue;
      const Integer nearest = to_nearest(node.value, bits);
      const Integer error = nearest * step - node.value;
      errors = {std::min(errors.lo, error), std::max(errors.hi, error)};
      node.value = nearest;
    }
    total = {total.lo + errors.lo, total.hi + errors.hi};
  }
  rounded.score.base = to_nearest(-total.lo - total.hi, bits + 1);
  rounded.score.fraction_bits -= bits;
  const Integer base = rounded.score.base * step;
  rounded.error = std::max(abs(base + total.lo), abs(base + total.hi));
  return rounded;
}

/// The most that rounding `score` to the output type can move it, in steps of 2^-fine_bits.
Integer output_error(const FrozenScore& score, const std::optional<Type>& type, int fine_bits) {
  if (!type || type->fraction_bits >= score.fraction_bits) return 0;
  const Integer step = power_of_two(fine_bits - type->fraction_bits);
  const bool truncates = type->rounding == Rounding::Down || type->rounding == Rounding::TowardZero;
  return truncates ? step - power_of_two(fine_bits - score.fraction_bits) : step / 2;
}

/// counts * 2^-fraction_bits, or slightly more where a double cannot hold it.
double upper_bound(const Integer& counts, int fraction_bits) {
  const int excess = std::max(0, bit_length(counts) - std::numeric_limits<double>::digits);
  return std::ldexp((-shift_right(-counts, excess)).convert_to<double>(), excess - fraction_bits);
}

Integer error_budget(const FrozenScore& score, const std::vector<Range>& operands,
                     const std::optional<double>& max_error) {
  if (max_error) {
    return round_to_counts(Fraction::of(*max_error), score.fraction_bits, Rounding::Down);
  }
  if (score.accumulator || term_width(score) <= widest_exact_leaf) return 0;
  const Range range = SumRangeFinder(operands)(score.trees);
  return shift_right(range.is_constant() ? abs(score.base + range.lo) : range.hi - range.lo,
                     default_error_bits);
}

}  // namespace

double round_leaves(FrozenScore& score, const std::vector<Range>& operands,
                    const ModelOptions& options, const Location& location) {
  const bool may_change = !score.accumulator;
  if (may_change) drop_zero_bits(score);
  const int fine_bits = score.fraction_bits;
  const Integer budget = error_budget(score, operands, options.max_error);

  // A step above four budgets passes only by luck, and then a finer one gives the same leaves.
  Integer error;
  for (int bits = may_change ? bit_length(budget) + 1 : 0; bits >= 0; --bits) {
    Rounded rounded = drop_bits(score, bits);
    if (may_change) drop_zero_bits(rounded.score);
    error = rounded.error + output_error(rounded.score, options.output_type, fine_bits);
    // An output type is the user's own choice, so only a stated budget holds it to account.
    if ((options.max_error ? error : rounded.error) > budget) continue;
    if (may_change && term_width(rounded.score) > widest_leaf) {
      throw UserError(location, fmt::format("the leaves of model '{}' would need {} bits, and the "
                                            "limit is {}; allow a larger max_error",
                                            options.name, term_width(rounded.score), widest_leaf));
    }
    score = std::move(rounded.score);
    return upper_bound(error, fine_bits);
  }
  throw UserError(
      location,
      fmt::format("rounding model '{}' to its output_type {} can be off by {:g}, but "
                  "max_error is {:g}; give the type more fraction bits or raise max_error",
                  options.name, options.output_type->text(), upper_bound(error, fine_bits),
                  *options.max_error));
}

}  // namespace rtlgen::models
