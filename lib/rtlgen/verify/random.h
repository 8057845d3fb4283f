#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "rtlgen/support/dice.h"
#include "rtlgen/support/integer.h"

namespace rtlgen::stimulus {

/// Dice for numbers of any width.
class Random : public Dice {
 public:
  using Dice::Dice;

  /// A value of `range` that is less than 2^bits from the one closest to `anchor`.
  Integer within(const Range& range, const Integer& anchor, int bits);
  /// The same, with every magnitude of distance equally likely.
  Integer near(const Range& range, const Integer& anchor);
  /// The numbers 0 to count - 1 in any order.
  std::vector<std::size_t> order(std::size_t count);
};

}  // namespace rtlgen::stimulus
