#pragma once

#include <vector>

#include "rtlgen/circuit/circuit.h"

namespace rtlgen {

/// Numbers the cells from 0 so that those of one feedback loop share a number, and any other driver
/// has a lower number than its reader. A State counts as a reader of its `next`.
std::vector<std::uint32_t> number_loops(const Circuit& circuit);

}  // namespace rtlgen
