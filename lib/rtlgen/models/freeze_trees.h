#pragma once

#include <optional>
#include <vector>

#include "rtlgen/models/forest.h"
#include "rtlgen/models/frozen_forest.h"

namespace rtlgen::models {

/// The values that the signal for a feature can take.
struct FeatureGrid {
  Range range;
  int fraction_bits = 0;
  /// A cast that the thresholds absorb. It keeps order, so it must not wrap within `range`.
  std::optional<Type> cast;
};

/// `value` in counts of a wrapping or saturating `type`.
Integer cast_constant(double value, const Type& type);

/// Each score on whole numbers, with no error and without the branches that no input reaches.
/// The forest's scale is in the leaves, unless the score has a type: then it is left to the caller.
std::vector<FrozenScore> freeze_trees(const TrainedForest& forest,
                                      const std::vector<FeatureGrid>& grids);

}  // namespace rtlgen::models
