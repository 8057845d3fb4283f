#include "rtlgen/graph/ranges.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "rtlgen/support/error.h"

namespace rtlgen {
namespace {

Range only(const Integer& value) {
  return {value, value};
}

void include(std::optional<Range>& all, const Range& part) {
  all = all ? hull(*all, part) : part;
}

Range complement(const Range& range) {
  return {-1 - range.hi, -1 - range.lo};
}

// The bitwise rules follow Warren, Hacker's Delight, section 4-3. Each takes ranges that do not
// straddle zero.

Integer least_or(Range a, Range b, int top) {
  // Raising a bound to a bit that the other has already clears all its lower bits for free.
  for (int bit = top; bit >= 0; --bit) {
    if (bit_at(a.lo, bit) == bit_at(b.lo, bit)) continue;
    Range& lacking = bit_at(a.lo, bit) ? b : a;
    const Integer raised = (shift_right(lacking.lo, bit) + 1) * power_of_two(bit);
    if (raised > lacking.hi) continue;
    lacking.lo = raised;
    break;
  }
  return a.lo | b.lo;
}

Integer greatest_or(const Range& a, const Range& b, int top) {
  // Where both have a bit, one can trade it for all the lower bits.
  for (int bit = top; bit >= 0; --bit) {
    if (!bit_at(a.hi, bit) || !bit_at(b.hi, bit)) continue;
    const auto can_trade = [bit](const Range& range) {
      return range.hi - low_bits(range.hi, bit) > range.lo;
    };
    if (can_trade(a) || can_trade(b)) return a.hi | b.hi | (power_of_two(bit) - 1);
  }
  return a.hi | b.hi;
}

Range or_range(const Range& a, const Range& b) {
  const int top = std::max(a.width(), b.width()) - 1;
  return {least_or(a, b, top), greatest_or(a, b, top)};
}

Range and_range(const Range& a, const Range& b) {
  return complement(or_range(complement(a), complement(b)));
}

Range xor_range(const Range& a, const Range& b) {
  if (a.is_signed()) return complement(xor_range(complement(a), b));
  if (b.is_signed()) return complement(xor_range(a, complement(b)));
  if (a.is_constant() && b.is_constant()) return only(a.lo ^ b.lo);
  const Range only_a = and_range(a, complement(b));
  const Range only_b = and_range(complement(a), b);
  return {only_a.lo | only_b.lo, or_range({0, only_a.hi}, {0, only_b.hi}).hi};
}

std::vector<Range> split_at_zero(const Range& range) {
  if (range.lo >= 0 || range.hi < 0) return {range};
  return {{range.lo, -1}, {0, range.hi}};
}

// Walks every path that the bounds allow, narrowing them on the way down and restoring them on the
// way up. The stack is explicit because a tree may be very deep.
Range reachable_leaves(const DecisionTree& tree, std::vector<Range>& bounds) {
  constexpr int kOnlyRestore = -1;
  struct Step {
    int node;
    int operand;
    Range bound;
  };
  std::optional<Range> leaves;
  std::vector<Step> steps;
  const auto enter = [&](int index) {
    const DecisionTree::Node& node = tree.nodes.at(index);
    if (node.is_leaf()) return include(leaves, only(node.value));
    ensure(node.below > index && node.above > index, "a tree's children follow their parent");
    const Range& bound = bounds.at(node.operand);
    steps.push_back({kOnlyRestore, node.operand, bound});
    if (bound.lo < node.threshold) {
      steps.push_back(
          {node.below, node.operand, {bound.lo, std::min(bound.hi, node.threshold - 1)}});
    }
    if (bound.hi >= node.threshold) {
      steps.push_back({node.above, node.operand, {std::max(bound.lo, node.threshold), bound.hi}});
    }
  };
  enter(0);
  while (!steps.empty()) {
    Step step = std::move(steps.back());
    steps.pop_back();
    bounds[step.operand] = std::move(step.bound);
    if (step.node != kOnlyRestore) enter(step.node);
  }
  return *leaves;
}

class Rules {
 public:
  explicit Rules(std::span<const Range> operands) : operands_(operands) {}

  Range operator()(const op::Input& input) const { return input.range; }
  Range operator()(const op::Constant& constant) const { return only(constant.value); }
  Range operator()(const op::State& state) const { return state.range; }
  Range operator()(const op::Call&) const { return only(0); }
  Range operator()(const op::Result& result) const { return at(result.index); }

  Range operator()(const op::Sum& sum) const {
    Range total = only(sum.offset);
    for (std::size_t i = 0; i < sum.weights.size(); ++i) {
      const Integer& weight = sum.weights[i];
      total.lo += weight * (weight < 0 ? at(i).hi : at(i).lo);
      total.hi += weight * (weight < 0 ? at(i).lo : at(i).hi);
    }
    return total;
  }
  Range operator()(const op::Multiply&) const {
    auto [lo, hi] =
        std::minmax({a().lo * b().lo, a().lo * b().hi, a().hi * b().lo, a().hi * b().hi});
    return {std::move(lo), std::move(hi)};
  }
  Range operator()(const op::ShiftRight& shift) const {
    return {shift_right(a().lo, shift.bits), shift_right(a().hi, shift.bits)};
  }
  Range operator()(const op::Wrap& wrap) const {
    Range all = Range::of_bits(wrap.width, wrap.is_signed);
    const Integer lo = all.lo + low_bits(a().lo - all.lo, wrap.width);
    const Integer hi = lo + (a().hi - a().lo);
    return hi <= all.hi ? Range{lo, hi} : all;
  }

  Range operator()(const op::Min&) const {
    return {std::min(a().lo, b().lo), std::min(a().hi, b().hi)};
  }
  Range operator()(const op::Max&) const {
    return {std::max(a().lo, b().lo), std::max(a().hi, b().hi)};
  }
  Range operator()(const op::Abs&) const {
    return {std::max({Integer(0), a().lo, -a().hi}), std::max(-a().lo, a().hi)};
  }

  Range operator()(const op::Less&) const {
    return {a().hi < b().lo ? 1 : 0, a().lo < b().hi ? 1 : 0};
  }
  Range operator()(const op::Equal&) const {
    const bool overlap = a().lo <= b().hi && b().lo <= a().hi;
    return {a().is_constant() && a() == b() ? 1 : 0, overlap ? 1 : 0};
  }
  Range operator()(const op::Select&) const {
    if (a().is_constant()) return a().lo == 0 ? at(2) : b();
    return hull(b(), at(2));
  }

  Range operator()(const op::And&) const { return bitwise(and_range); }
  Range operator()(const op::Or&) const { return bitwise(or_range); }
  Range operator()(const op::Xor&) const { return bitwise(xor_range); }

  Range operator()(const op::Table& table) const {
    ensure(Range{table.first, table.first + table.values->size() - 1}.contains(a()),
           "a table covers its operand");
    const auto entry = [&](const Integer& index) {
      return table.values->begin() + static_cast<std::ptrdiff_t>(index - table.first);
    };
    const auto [lo, hi] = std::minmax_element(entry(a().lo), entry(a().hi) + 1);
    return {*lo, *hi};
  }
  Range operator()(const op::Trees& forest) const {
    std::vector<Range> bounds(operands_.begin(), operands_.end());
    Range total = only(0);
    for (const DecisionTree& tree : *forest.trees) {
      const Range leaves = reachable_leaves(tree, bounds);
      total.lo += leaves.lo;
      total.hi += leaves.hi;
    }
    return total;
  }

 private:
  [[nodiscard]] const Range& at(std::size_t index) const {
    ensure(index < operands_.size(), "an operation has all its operands");
    return operands_[index];
  }
  [[nodiscard]] const Range& a() const { return at(0); }
  [[nodiscard]] const Range& b() const { return at(1); }

  Range bitwise(Range (*rule)(const Range&, const Range&)) const {
    std::optional<Range> all;
    for (const Range& left : split_at_zero(a())) {
      for (const Range& right : split_at_zero(b())) include(all, rule(left, right));
    }
    return *all;
  }

  std::span<const Range> operands_;
};

}  // namespace

Range range_of(const Op& op, std::span<const Range> operands) {
  return std::visit(Rules(operands), op);
}

Range hull(const Range& a, const Range& b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
}

}  // namespace rtlgen
