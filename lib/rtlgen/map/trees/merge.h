#pragma once

#include "rtlgen/map/trees/network.h"

namespace rtlgen::map {

/// Replaces pairs of lookups by their sum, for as long as that fits a LUT and saves sites.
/// Each bit for the adders is charged `bit_price` on top, for the time that it takes.
void merge_lookups(TreeNetwork& network, double bit_price);

}  // namespace rtlgen::map
