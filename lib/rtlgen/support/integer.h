#pragma once

#include <boost/multiprecision/cpp_int.hpp>

namespace rtlgen {

/// A whole number of any size.
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

Integer power_of_two(int exponent);
/// The bits that `value` needs, not counting a sign: 0 for 0 and -1, 3 for 7 and -8.
int bit_length(const Integer& value);
/// floor(value / 2^bits).
Integer shift_right(const Integer& value, int bits);
/// value mod 2^bits, which is never negative.
Integer low_bits(const Integer& value, int bits);
/// One bit of the two's complement form, which extends without end.
bool bit_at(const Integer& value, int index);

/// Whether `weight` is plus or minus a power of two, so that multiplying by it takes no adder.
bool is_shift(const Integer& weight);

/// The whole numbers from `lo` to `hi`, both included.
struct Range {
  Integer lo;
  Integer hi;

  /// All that `width` bits can hold.
  static Range of_bits(int width, bool is_signed);

  [[nodiscard]] bool is_signed() const { return lo < 0; }
  [[nodiscard]] bool is_constant() const { return lo == hi; }
  /// The fewest bits that hold every value, in two's complement if any is negative. At least 1.
  [[nodiscard]] int width() const;
  [[nodiscard]] bool contains(const Integer& value) const { return lo <= value && value <= hi; }
  [[nodiscard]] bool contains(const Range& other) const { return lo <= other.lo && other.hi <= hi; }
  bool operator==(const Range&) const = default;
};

}  // namespace rtlgen
