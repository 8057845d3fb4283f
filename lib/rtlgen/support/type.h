#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rtlgen/support/error.h"
#include "rtlgen/support/integer.h"

namespace rtlgen {

enum class Rounding {
  Down,              // AP_TRN
  TowardZero,        // AP_TRN_ZERO
  HalfUp,            // AP_RND
  HalfDown,          // AP_RND_MIN_INF
  HalfEven,          // AP_RND_CONV
  HalfTowardZero,    // AP_RND_ZERO
  HalfAwayFromZero,  // AP_RND_INF
};

enum class Overflow {
  Refuse,             // a value that does not fit is an error
  Wrap,               // AP_WRAP, when spelt out
  Saturate,           // AP_SAT
  SaturateSymmetric,  // AP_SAT_SYM
};

/// A fixed-point type. A value is a whole number of counts, each worth 2^-fraction_bits.
struct Type {
  int width = 1;
  bool is_signed = false;
  int fraction_bits = 0;
  Rounding rounding = Rounding::Down;
  Overflow overflow = Overflow::Refuse;

  /// Reads "u8", "s12" or an HLS spelling such as "ap_fixed<12,8,AP_RND_CONV,AP_SAT>".
  static Type parse(std::string_view text, const Location& location = Location::here());

  /// Every count that the bits can hold.
  [[nodiscard]] Range range() const { return Range::of_bits(width, is_signed); }
  /// A spelling that `parse` reads back.
  [[nodiscard]] std::string text() const;
  bool operator==(const Type&) const = default;
};

/// An exact number: a decimal as it was typed, or a double as it was stored.
struct Fraction {
  Integer numerator;
  Integer denominator = 1;  // positive

  /// `value` must be finite.
  static Fraction of(double value);
  /// Reads "12", "-0.375" or "1.5e-3".
  static std::optional<Fraction> parse(std::string_view text);
};

/// `value` in counts of 2^-fraction_bits.
Integer round_to_counts(const Fraction& value, int fraction_bits, Rounding rounding);
/// Brings `counts` into `type` by its overflow rule; nothing if the rule refuses.
std::optional<Integer> fit(const Integer& counts, const Type& type);
/// The exact decimal form of counts * 2^-fraction_bits.
std::string to_decimal(const Integer& counts, int fraction_bits);

}  // namespace rtlgen
