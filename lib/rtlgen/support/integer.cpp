#include "rtlgen/support/integer.h"

#include <algorithm>

namespace rtlgen {
namespace {

// Shifts and bit tests in Boost.Multiprecision are defined for magnitudes only.
Integer complement(const Integer& value) {
  return -1 - value;
}

}  // namespace

Integer power_of_two(int exponent) {
  return Integer(1) << exponent;
}

int bit_length(const Integer& value) {
  const Integer magnitude = value < 0 ? complement(value) : value;
  return magnitude == 0 ? 0 : static_cast<int>(msb(magnitude)) + 1;
}

Integer shift_right(const Integer& value, int bits) {
  return value < 0 ? complement(complement(value) >> bits) : value >> bits;
}

Integer low_bits(const Integer& value, int bits) {
  return value - shift_right(value, bits) * power_of_two(bits);
}

bool bit_at(const Integer& value, int index) {
  return value < 0 ? !bit_test(complement(value), index) : bit_test(value, index);
}

bool is_shift(const Integer& weight) {
  return weight != 0 && lsb(abs(weight)) == msb(abs(weight));
}

Range Range::of_bits(int width, bool is_signed) {
  const Integer lo = is_signed ? -power_of_two(width - 1) : Integer(0);
  return {lo, lo + power_of_two(width) - 1};
}

int Range::width() const {
  return std::max(1, std::max(bit_length(lo), bit_length(hi)) + (is_signed() ? 1 : 0));
}

}  // namespace rtlgen
