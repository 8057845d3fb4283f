#pragma once

#include <vector>

#include "rtlgen/models/frozen_forest.h"
#include "rtlgen/models/model.h"

namespace rtlgen::models {

/// Moves an exact score to the coarsest step that the options allow; one with an accumulator keeps
/// its step. Returns a proven bound on the error, rounding to the output type included.
double round_leaves(FrozenScore& score, const std::vector<Range>& operands,
                    const ModelOptions& options, const Location& location);

}  // namespace rtlgen::models
