#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rtlgen/graph/ops.h"

namespace rtlgen::models {

/// The least and the greatest leaf.
Range leaf_range(const DecisionTree& tree);

/// Bounds sums of trees. Adding up each tree's extremes overstates them, since trees disagree on
/// which inputs are best. So the finder splits the inputs where they disagree most, until the bound
/// is attained or its allowance of work is spent. Either way the range holds every sum.
class SumRangeFinder {
 public:
  explicit SumRangeFinder(std::vector<Range> operands) : operands_(std::move(operands)) {}

  /// The operands must be able to reach every leaf of each tree.
  Range operator()(std::span<const DecisionTree> trees);

 private:
  std::vector<Range> operands_;
  std::int64_t visits_left_ = 1'000'000;  // to tree nodes, in all searches together
};

}  // namespace rtlgen::models
