#pragma once

#include <functional>

#include "rtlgen/map/heap/heap.h"
#include "rtlgen/map/ram_stock.h"
#include "rtlgen/map/trees/network.h"

namespace rtlgen::map {

/// Builds a comparison of an operand with a threshold.
using Tester = std::function<Bit(const Test&)>;

/// Where trees are built, with what, and what their speed is worth.
struct TreeShop {
  Logic& logic;
  RamStock& rams;
  Price price;
  const Tester& test;
};

/// Builds a network's gates and tables, and returns the tables' bits.
Heap build_network(const TreeShop& shop, const TreeNetwork& network);

}  // namespace rtlgen::map
