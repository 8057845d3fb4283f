#pragma once

#include <functional>

#include "rtlgen/graph/ops.h"
#include "rtlgen/map/heap/heap.h"
#include "rtlgen/map/trees/network.h"

namespace rtlgen::map {

/// Leaves are planned in limbs of this many bits, which leaves room to add many in 64.
inline constexpr int kLimbBits = 40;

/// The distinct tests, in order.
std::vector<Test> tests_of(const std::vector<DecisionTree>& trees);

/// Restates a sum of trees as tests, gates and tables: a network for each limb, lowest first.
/// `level_price` is what one less level of LUTs, in all the trees, is worth in sites.
std::vector<TreeNetwork> plan_trees(const std::vector<DecisionTree>& trees, double level_price);

/// Builds the gates and tables, and returns the tables' bits.
Heap build_trees(Logic& logic, const std::vector<TreeNetwork>& limbs,
                 const std::function<Bit(const Test&)>& test);

}  // namespace rtlgen::map
