#pragma once

#include "rtlgen/map/trees/shape.h"

namespace rtlgen::map {

/// Gates that reduce a tree's tests to a few signals, and the table that those address.
/// The gates are numbered from the network's first gate, as if it had no others.
struct Encoding {
  std::vector<Function> gates;
  Lookup lookup;
  int levels = 0;    // of gates, between the tests and the table
  double sites = 0;  // of gates, table and adders
};

/// The encoding with the least `sites + level_price * levels`. The tree's depth must fit a LUT.
Encoding encode(const TreeNetwork& network, const Tree& tree, double level_price);

}  // namespace rtlgen::map
