#pragma once

#include <functional>

#include "rtlgen/map/heap/heap.h"
#include "rtlgen/map/trees/network.h"

namespace rtlgen::map {

/// Builds a comparison of an operand with a threshold.
using Tester = std::function<Bit(const Test&)>;

/// Builds a network's gates and tables, and returns the tables' bits.
Heap build_network(Logic& logic, const TreeNetwork& network, const Tester& test);

}  // namespace rtlgen::map
