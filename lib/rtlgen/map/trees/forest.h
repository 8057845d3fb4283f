#pragma once

#include <optional>

#include "rtlgen/graph/graph.h"
#include "rtlgen/map/trees/build.h"
#include "rtlgen/map/trees/plan.h"

namespace rtlgen::map {

/// Maps one Trees node, at any price, tree by tree or as one full table.
class ForestMapper {
 public:
  ForestMapper(const Node& node, int threads);

  Heap build(Logic& logic, std::span<const Word> operands, const Tester& test, Price price);

 private:
  [[nodiscard]] const op::Trees& forest() const { return std::get<op::Trees>(node_.op); }

  Node node_;
  std::vector<Test> tests_;
  std::optional<ForestPlanner> planner_;
  std::map<Price, ForestPlan> plans_;
  std::vector<Integer> table_contents_;
};

}  // namespace rtlgen::map
