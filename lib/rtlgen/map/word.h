#pragma once

#include <vector>

#include "rtlgen/map/logic.h"
#include "rtlgen/support/integer.h"

namespace rtlgen::map {

/// A whole number as bits, lowest first.
struct Word {
  std::vector<Bit> bits;
  bool is_signed = false;

  static Word constant(const Integer& value);

  [[nodiscard]] int width() const { return static_cast<int>(bits.size()); }
  /// Past the top, the sign or zero.
  [[nodiscard]] Bit operator[](int index) const;
  /// `width` bits from `lowest` upwards.
  [[nodiscard]] Word slice(int lowest, int width, bool as_signed) const;
  /// The same word with each bit on a net, for readers that use each bit many times.
  [[nodiscard]] Word settled(Logic& logic) const;
};

/// A function that gives `values[index - first]`; the index never lies outside the table.
Word look_up(Logic& logic, const Word& index, const Integer& first,
             const std::vector<Integer>& values, const Range& range);

}  // namespace rtlgen::map
