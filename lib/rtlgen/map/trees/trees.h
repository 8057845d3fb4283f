#pragma once

#include <functional>

#include "rtlgen/graph/ops.h"
#include "rtlgen/map/heap/heap.h"
#include "rtlgen/map/trees/options.h"

namespace rtlgen::map {

/// The distinct tests, in order.
std::vector<Test> tests_of(const std::vector<DecisionTree>& trees);

/// The ways to build a sum of trees, found once, from which each price makes its choice.
class ForestPlanner {
 public:
  /// Leaves are planned in limbs of this many bits, which leaves room to add many in 64.
  static constexpr int kLimbBits = 40;

  ForestPlanner(const op::Trees& forest, int threads);

  /// Restates the trees as tests, gates and tables: a network for each limb, lowest first.
  /// `level_price` is what one less level of LUTs on the way to the sum is worth in sites.
  [[nodiscard]] std::vector<TreeNetwork> plan(double level_price) const;

 private:
  /// Each way to group the trees has options for each of its groups.
  using Grouping = std::vector<Options>;

  TreeNetwork tests_;
  std::vector<std::vector<Grouping>> limbs_;
};

/// Builds the gates and tables, and returns the tables' bits.
Heap build_trees(Logic& logic, const std::vector<TreeNetwork>& limbs,
                 const std::function<Bit(const Test&)>& test);

}  // namespace rtlgen::map
