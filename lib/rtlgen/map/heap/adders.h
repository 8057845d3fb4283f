#pragma once

#include <vector>

#include "rtlgen/map/heap/plan.h"
#include "rtlgen/map/logic.h"

namespace rtlgen::map {

/// Where adders are built, who plans them, and what their speed is worth.
struct AdderShop {
  Logic& logic;
  HeapPlanner& planner;
  Price price;
};

/// Builds the adders that sum `columns` to one bit each. Bits below `lowest_read` may be wrong.
/// Carries out of the top column are appended to `carries` or, if that is null, dropped.
std::vector<Bit> add_columns(const AdderShop& shop, std::vector<std::vector<Bit>> columns,
                             int lowest_read, std::vector<Bit>* carries);

}  // namespace rtlgen::map
