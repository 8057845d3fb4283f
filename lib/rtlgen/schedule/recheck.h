#pragma once

#include "rtlgen/schedule/schedule.h"

namespace rtlgen {

/// Fills in a schedule's register bits, period and critical path from its cycles, with the real
/// fan-out of every net and register. It works from the circuit, not from the timing graph that
/// chose the cycles, and throws an InternalError if they break a rule or miss the target.
void recheck(const Circuit& circuit, const Target& target, Schedule& schedule);

}  // namespace rtlgen
