#include "rtlgen/support/type.h"

#include <doctest/doctest.h>

#include <cmath>

namespace rtlgen {
namespace {

Integer counts_of(std::string_view text, int fraction_bits, Rounding rounding = Rounding::Down) {
  return round_to_counts(Fraction::parse(text).value(), fraction_bits, rounding);
}

TEST_CASE("types are read in each spelling") {
  CHECK(Type::parse("u8") == Type{8});
  CHECK(Type::parse(" S12 ") == Type{12, true});
  CHECK(Type::parse("ap_uint<3>") == Type{3});
  CHECK(Type::parse("ap_int< 3 >") == Type{3, true});
  CHECK(Type::parse("ap_ufixed<4,-2>") == Type{4, false, 6});
  CHECK(Type::parse("ap_fixed<4,8,AP_TRN,AP_WRAP,0>") ==
        Type{4, true, -4, Rounding::Down, Overflow::Wrap});
  CHECK(Type::parse("ap_fixed<12, 8, AP_RND_CONV, AP_SAT>") ==
        Type{12, true, 4, Rounding::HalfEven, Overflow::Saturate});
}

TEST_CASE("every type reads back from its text") {
  for (int rounding = 0; rounding < 7; ++rounding) {
    for (int overflow = 0; overflow < 4; ++overflow) {
      for (const int fraction_bits : {-3, 0, 9}) {
        const Type type{5, rounding % 2 == 1, fraction_bits, Rounding{rounding},
                        Overflow{overflow}};
        CHECK(Type::parse(type.text()) == type);
      }
    }
  }
}

TEST_CASE("a bad type is refused with the cause") {
  const Location place{"a.toml", 3};
  CHECK_THROWS_WITH(Type::parse("u0", place),
                    "a.toml:3: error: 'u0' is not a type: the width must be from 1 to 4096");
  CHECK_THROWS_WITH(Type::parse("ap_fixed<8,4,AP_RND,AP_SAT_ZERO>", place),
                    "a.toml:3: error: 'ap_fixed<8,4,AP_RND,AP_SAT_ZERO>' is not a type: the "
                    "overflow mode must be one of AP_WRAP, AP_SAT, AP_SAT_SYM");
  for (const char* text : {"", "u", "u-1", "u8x", "u99999999999", "int", "ap_fixed<8>", "<>",
                           "ap_fixed<8,4", "ap_fixed<8,,>", "ap_fixed<8,99999>", "ap_int<8,4>",
                           "ap_fixed<8,4,AP_SAT>", "ap_fixed<8,4,AP_TRN,AP_WRAP,1>"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Type::parse(text), UserError);
  }
}

TEST_CASE("decimals are read exactly") {
  CHECK(counts_of("-0.375", 3) == -3);
  CHECK(counts_of("010", 0) == 10);
  CHECK(counts_of("+.5", 1) == 1);
  CHECK(counts_of("5.", 0) == 5);
  CHECK(counts_of("1.5E+3", 0) == 1500);
  CHECK(counts_of("625e-4", 4) == 1);
  CHECK(counts_of("0.99999999999999999999999", 0) == 0);
  for (const char* text : {"", "-", ".", "e3", "1e", "1e+", "1e+-3", "1.2.3", "0x10", "nan", "1 2",
                           "--1", "1e999999", "1e99999999999"}) {
    CAPTURE(text);
    CHECK_FALSE(Fraction::parse(text).has_value());
  }
}

TEST_CASE("doubles are taken exactly") {
  for (const double value : {0.0, -0.1, 3.0, 1e300, 5e-324}) {
    const Integer counts = round_to_counts(Fraction::of(value), 1074, Rounding::Down);
    CHECK(std::strtod(to_decimal(counts, 1074).c_str(), nullptr) == value);
    CHECK(counts == round_to_counts(Fraction::of(value), 1074, Rounding::TowardZero));
  }
}

TEST_CASE("each rounding mode agrees with floating point") {
  for (int eighths = -40; eighths <= 40; ++eighths) {
    const double x = eighths / 8.0;
    const auto ours = [&](Rounding rounding) {
      return round_to_counts({eighths, 2}, -2, rounding).convert_to<double>();
    };
    CHECK(ours(Rounding::Down) == std::floor(x));
    CHECK(ours(Rounding::TowardZero) == std::trunc(x));
    CHECK(ours(Rounding::HalfUp) == std::floor(x + 0.5));
    CHECK(ours(Rounding::HalfDown) == std::ceil(x - 0.5));
    CHECK(ours(Rounding::HalfEven) == std::nearbyint(x));
    CHECK(ours(Rounding::HalfTowardZero) == std::copysign(std::ceil(std::abs(x) - 0.5), x));
    CHECK(ours(Rounding::HalfAwayFromZero) == std::round(x));
  }
}

TEST_CASE("fit follows the overflow rule") {
  const auto s4 = [](Overflow overflow) { return Type{4, true, 0, Rounding::Down, overflow}; };
  CHECK(fit(7, s4(Overflow::Refuse)).value() == 7);
  CHECK_FALSE(fit(8, s4(Overflow::Refuse)).has_value());
  CHECK(fit(9, s4(Overflow::Wrap)).value() == -7);
  CHECK(fit(-9, s4(Overflow::Saturate)).value() == -8);
  CHECK(fit(-8, s4(Overflow::SaturateSymmetric)).value() == -7);
}

TEST_CASE("counts are printed exactly") {
  CHECK(to_decimal(0, 3) == "0");
  CHECK(to_decimal(-1, 4) == "-0.0625");
  CHECK(to_decimal(80, 3) == "10");
  CHECK(to_decimal(21, 1) == "10.5");
  CHECK(to_decimal(-3, -4) == "-48");
}

}  // namespace
}  // namespace rtlgen
