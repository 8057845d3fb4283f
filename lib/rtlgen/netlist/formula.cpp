#include "rtlgen/netlist/formula.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "rtlgen/circuit/function.h"
#include "rtlgen/support/error.h"

namespace rtlgen::netlist {
namespace {

using Truth = std::uint64_t;
using InputSet = unsigned;
using Kind = Formula::Kind;
using FormulaPtr = std::shared_ptr<const Formula>;

constexpr Truth kTrue = ~Truth{0};

Truth rows_where(int input, bool value) {
  return value ? input_truth(input) : ~input_truth(input);
}

InputSet support(Truth truth) {
  InputSet inputs = 0;
  for (int i = 0; i < kMaxLutInputs; ++i) {
    if (cofactor_truth(truth, i, false) != truth) inputs |= 1U << i;
  }
  return inputs;
}

/// A function of few inputs that holds wherever `must` does, and only where `may` does.
Truth simplest_between(Truth must, Truth may) {
  for (int i = 0; i < kMaxLutInputs; ++i) {
    const Truth wider = cofactor_truth(must, i, false) | cofactor_truth(must, i, true);
    const Truth narrower = cofactor_truth(may, i, false) & cofactor_truth(may, i, true);
    if ((wider & ~narrower) == 0) {
      must = wider;
      may = narrower;
    }
  }
  return may;
}

/// A function as `select ? high : low`, where `select` shares no input with the other two.
struct Split {
  Truth select = 0;
  std::optional<Truth> low;
  std::optional<Truth> high;
};

/// Tries every value of `inputs` within `rows`. Fails if they leave more than two functions.
bool split_on(InputSet inputs, Truth truth, Truth rows, Split& split) {
  if (inputs == 0) {
    if (!split.low) split.low = truth;
    if (truth == split.low) return true;
    if (!split.high) split.high = truth;
    split.select |= rows;
    return truth == split.high;
  }
  const int input = std::countr_zero(inputs);
  const auto half = [&](bool value) {
    return split_on(inputs & (inputs - 1), cofactor_truth(truth, input, value),
                    rows & rows_where(input, value), split);
  };
  return half(false) && half(true);
}

/// A function as `(select & chosen) join rest`.
struct Plan {
  Truth select = 0;
  Truth chosen = kTrue;
  Kind join = Kind::Or;
  Truth rest = 0;
  Truth rest_select = kTrue;  // in a true multiplexer, the inverse of `select` gates `rest`

  /// A guess at the formula's length. It is least when no input is written twice.
  [[nodiscard]] int cost() const {
    const auto inputs = [](Truth truth) { return std::popcount(support(truth)); };
    return inputs(select) + inputs(chosen) + inputs(rest) + inputs(rest_select);
  }
};

Plan plan(Truth select, Truth low, Truth high) {
  if (low == ~high) return {select, kTrue, Kind::Xor, low};
  if ((low & ~high) == 0) return {select, simplest_between(high & ~low, high), Kind::Or, low};
  if ((high & ~low) == 0) return {~select, simplest_between(low & ~high, low), Kind::Or, high};
  const Plan multiplexer{select, high, Kind::Or, low, ~select};
  const Plan toggle{select, low ^ high, Kind::Xor, low};
  return std::popcount(support(low ^ high)) == 1 && toggle.cost() + 1 < multiplexer.cost()
             ? toggle
             : multiplexer;
}

Plan best_plan(Truth truth) {
  const InputSet all = support(truth);
  std::optional<Plan> best;
  for (InputSet inputs = (all - 1) & all; inputs != 0; inputs = (inputs - 1) & all) {
    Split split;
    if (!split_on(inputs, truth, kTrue, split)) continue;
    const Plan candidate = plan(split.select, *split.low, *split.high);
    if (!best || candidate.cost() <= best->cost()) best = candidate;
  }
  return *best;
}

/// Either operand may be null, and is then left out.
FormulaPtr gate(Kind kind, const FormulaPtr& a, const FormulaPtr& b) {
  if (!a || !b) return a ? a : b;
  Formula result{kind, std::min(a->input, b->input)};
  for (const FormulaPtr& side : {a, b}) {
    if (side->kind == kind) {
      result.operands.insert(result.operands.end(), side->operands.begin(), side->operands.end());
    } else {
      result.operands.push_back(side);
    }
  }
  std::ranges::stable_sort(result.operands, {}, &Formula::input);
  return std::make_shared<const Formula>(std::move(result));
}

}  // namespace

FormulaPtr FormulaCache::of(Truth truth) {
  if (const auto found = known_.find(truth); found != known_.end()) return found->second;
  ensure(truth != 0 && truth != kTrue, "a formula is not constant");
  return known_.emplace(truth, derive(truth)).first->second;
}

FormulaPtr FormulaCache::derive(Truth truth) {
  if (const InputSet inputs = support(truth); std::has_single_bit(inputs)) {
    const int input = std::countr_zero(inputs);
    const Kind kind = truth == input_truth(input) ? Kind::Input : Kind::InvertedInput;
    return std::make_shared<const Formula>(Formula{kind, input});
  }
  // A plan's only constants are those that leave their gate's other operand unchanged.
  const auto part = [&](Truth piece) { return piece == 0 || piece == kTrue ? nullptr : of(piece); };
  const Plan best = best_plan(truth);
  return gate(best.join, gate(Kind::And, part(best.select), part(best.chosen)),
              gate(Kind::And, part(best.rest_select), part(best.rest)));
}

}  // namespace rtlgen::netlist
