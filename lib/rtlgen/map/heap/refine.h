#pragma once

#include "rtlgen/map/heap/reduction.h"

namespace rtlgen::map {

/// Improves passes by trying `tries` seeded changes, each to the rules of a few columns.
std::vector<Pass> refine(const HeapShape& shape, const Clock& clock, std::vector<Pass> passes,
                         Price price, int tries);

}  // namespace rtlgen::map
