#pragma once

#include <span>

#include "rtlgen/graph/ops.h"

namespace rtlgen {

/// A range that holds every result of `op`, given its operands' ranges. It is a single value if
/// they all are. A Call has no value and gets [0, 0]; a Result takes the ranges of all the results
/// of its Call in place of its operand's.
Range range_of(const Op& op, std::span<const Range> operands);

/// The smallest range that holds both.
Range hull(const Range& a, const Range& b);

}  // namespace rtlgen
