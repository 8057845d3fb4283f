#pragma once

#include "rtlgen/map/trees/network.h"

namespace rtlgen::map {

/// Replaces pairs of lookups by their sum, for as long as that fits a LUT and saves sites.
void merge_lookups(TreeNetwork& network);

}  // namespace rtlgen::map
