#include "rtlgen/models/sum_range.h"

#include <algorithm>
#include <optional>
#include <queue>
#include <tuple>

namespace rtlgen::models {
namespace {

constexpr std::int64_t visits_per_search = 100'000;

/// One side of a tree's test.
struct Side {
  const DecisionTree::Node* test;
  bool above;
};

/// A side that the way to a tree's best leaf takes, and what the other side would cost that tree.
struct Wish {
  Side side;
  Integer loss;
};

/// The inputs that lie on all of `sides`.
struct Region {
  std::vector<Side> sides;
  Integer bound;                      // on the sum, times the search's sign
  const DecisionTree::Node* dispute;  // none if the bound is attained

  bool operator<(const Region& other) const {
    // Among equal bounds the smaller region is nearer to being settled.
    return bound != other.bound ? bound < other.bound : sides.size() < other.sides.size();
  }
};

/// The test that costs the trees most whichever way it goes; none if all wishes can come true.
const DecisionTree::Node* worst_dispute(std::vector<Wish>& wishes) {
  std::ranges::stable_sort(wishes, [](const Wish& a, const Wish& b) {
    return std::tie(a.side.test->operand, a.side.test->threshold, a.side.above) <
           std::tie(b.side.test->operand, b.side.test->threshold, b.side.above);
  });
  const DecisionTree::Node* worst = nullptr;
  Integer worst_loss = 0;
  for (auto first = wishes.begin(), last = first; first != wishes.end(); first = last) {
    Integer lost_below = 0;  // by the trees that want the operand at or above the cut
    Integer lost_above = 0;
    for (; last != wishes.end() && last->side.test->operand == first->side.test->operand; ++last) {
      if (last->side.above) lost_below += last->loss;
    }
    for (auto wish = first; wish != last; ++wish) {
      if (wish->side.above) {
        lost_below -= wish->loss;
        continue;
      }
      lost_above += wish->loss;
      if (const Integer& loss = std::min(lost_below, lost_above); loss > worst_loss) {
        worst_loss = loss;
        worst = wish->side.test;
      }
    }
  }
  return worst;
}

/// Best-first branch and bound for the greatest value of sign * sum.
class Search {
 public:
  Search(std::span<const DecisionTree> trees, const std::vector<Range>& operands, int sign)
      : trees_(trees), operands_(operands), box_(operands), sign_(sign) {}

  Integer run(std::int64_t& visits_left) {
    const std::int64_t allowance = std::min(visits_left, visits_per_search);
    std::priority_queue<Region> regions;
    regions.push(examine({}));
    while (regions.top().dispute != nullptr && visits_ < allowance) {
      const Region region = regions.top();
      regions.pop();
      for (const bool above : {false, true}) {
        std::vector<Side> sides = region.sides;
        sides.push_back({region.dispute, above});
        regions.push(examine(std::move(sides)));
      }
    }
    visits_left -= visits_;
    return sign_ * regions.top().bound;
  }

 private:
  Region examine(std::vector<Side> sides) {
    for (const auto& [test, above] : sides) {
      Range& range = box_[test->operand];
      if (above) {
        range.lo = test->threshold;
      } else {
        range.hi = test->threshold - 1;
      }
    }
    Integer sum = 0;
    wishes_.clear();
    for (const DecisionTree& tree : trees_) sum += best_leaf(tree, 0);
    for (const Side& side : sides) box_[side.test->operand] = operands_[side.test->operand];
    return {std::move(sides), sign_ * sum, worst_dispute(wishes_)};
  }

  /// The best leaf under a node that the box reaches. Adds the wishes on the way to it.
  const Integer& best_leaf(const DecisionTree& tree, int index) {
    ++visits_;
    const DecisionTree::Node& node = tree.nodes[index];
    if (node.is_leaf()) return node.value;
    if (box_[node.operand].hi < node.threshold) return best_leaf(tree, node.below);
    if (box_[node.operand].lo >= node.threshold) return best_leaf(tree, node.above);

    const auto start = std::ssize(wishes_);
    const Integer& below = best_leaf(tree, node.below);
    const auto middle = std::ssize(wishes_);
    const Integer& above = best_leaf(tree, node.above);
    const bool goes_above = sign_ > 0 ? above > below : above < below;
    wishes_.erase(wishes_.begin() + (goes_above ? start : middle),
                  goes_above ? wishes_.begin() + middle : wishes_.end());
    // The extra count keeps a tie in dispute, since its other side may be disputed too.
    wishes_.push_back({{&node, goes_above}, abs(above - below) + 1});
    return goes_above ? above : below;
  }

  std::span<const DecisionTree> trees_;
  const std::vector<Range>& operands_;
  std::vector<Range> box_;
  int sign_;
  std::vector<Wish> wishes_;
  std::int64_t visits_ = 0;
};

}  // namespace

Range leaf_range(const DecisionTree& tree) {
  Range range{tree.nodes.back().value, tree.nodes.back().value};  // the last node has no children
  for (const DecisionTree::Node& node : tree.nodes) {
    if (node.is_leaf()) range = {std::min(range.lo, node.value), std::max(range.hi, node.value)};
  }
  return range;
}

Range SumRangeFinder::operator()(std::span<const DecisionTree> trees) {
  return {Search(trees, operands_, -1).run(visits_left_),
          Search(trees, operands_, +1).run(visits_left_)};
}

}  // namespace rtlgen::models
