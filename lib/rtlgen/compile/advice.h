#pragma once

#include "rtlgen/compile/search.h"

namespace rtlgen {

/// The most cycles that a target allows.
int budget_of(const Target& target);

/// Why `nearest` misses the target, and the nearest latency and clock that would work. The search
/// is left at some other clock.
UserError explain_with_advice(Search& search, const Target& target, const Circuit& nearest);

}  // namespace rtlgen
