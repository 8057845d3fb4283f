#include "rtlgen/support/type.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <vector>

#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

// In the order of the enumerations. Overflow::Refuse is spelt by leaving the mode out.
constexpr std::array<std::string_view, 7> kRoundings{"AP_TRN",         "AP_TRN_ZERO", "AP_RND",
                                                     "AP_RND_MIN_INF", "AP_RND_CONV", "AP_RND_ZERO",
                                                     "AP_RND_INF"};
constexpr std::array<std::string_view, 3> kOverflows{"AP_WRAP", "AP_SAT", "AP_SAT_SYM"};

// Enough for any count of the widest and finest type, written in full.
constexpr int kMaxDigits = 2 * kMaxWidth;

std::optional<int> parse_int(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

class TypeParser {
 public:
  TypeParser(std::string_view text, const Location& location) : text_(text), location_(location) {}

  [[nodiscard]] Type parse() const {
    std::string upper(trim(text_));
    for (char& letter : upper) letter = std::toupper(static_cast<unsigned char>(letter));
    const std::string_view text = upper;
    if (text.starts_with('U') || text.starts_with('S')) {
      if (parse_int(text.substr(1))) return {width(text.substr(1)), text.front() == 'S'};
    }
    const auto open = text.find('<');
    if (open == std::string_view::npos || !text.ends_with('>')) refuse_spelling();
    const auto family = trim(text.substr(0, open));
    const auto arguments = split(text.substr(open + 1, text.size() - open - 2));
    if ((family == "AP_INT" || family == "AP_UINT") && arguments.size() == 1) {
      return {width(arguments[0]), family == "AP_INT"};
    }
    if (family != "AP_FIXED" && family != "AP_UFIXED") refuse_spelling();
    return fixed(family == "AP_FIXED", arguments);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw UserError(location_, fmt::format("'{}' is not a type: {}", text_, cause));
  }
  [[noreturn]] void refuse_spelling() const {
    refuse("write it like u8, s12 or ap_fixed<12,8,AP_RND_CONV,AP_SAT>");
  }

  static std::vector<std::string_view> split(std::string_view text) {
    std::vector<std::string_view> parts;
    for (auto comma = text.find(','); comma != std::string_view::npos; comma = text.find(',')) {
      parts.push_back(trim(text.substr(0, comma)));
      text.remove_prefix(comma + 1);
    }
    parts.push_back(trim(text));
    return parts;
  }

  [[nodiscard]] int number(std::string_view text, std::string_view what, int least,
                           int most) const {
    const auto value = parse_int(text);
    if (!value || *value < least || *value > most) {
      refuse(fmt::format("{} must be from {} to {}", what, least, most));
    }
    return *value;
  }
  [[nodiscard]] int width(std::string_view text) const {
    return number(text, "the width", 1, kMaxWidth);
  }

  template <class Names>
  [[nodiscard]] int mode(std::string_view text, std::string_view what, const Names& names) const {
    const auto found = std::find(names.begin(), names.end(), text);
    if (found != names.end()) return static_cast<int>(found - names.begin());
    std::string choices;
    for (const auto name : names) choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name);
    refuse(fmt::format("the {} mode must be one of {}", what, choices));
  }

  [[nodiscard]] Type fixed(bool is_signed, const std::vector<std::string_view>& arguments) const {
    if (arguments.size() < 2 || arguments.size() > 5) refuse_spelling();
    Type type{width(arguments[0]), is_signed};
    type.fraction_bits = type.width - number(arguments[1], "the number of integer bits",
                                             type.width - kMaxWidth, type.width + kMaxWidth);
    if (arguments.size() > 2) type.rounding = Rounding{mode(arguments[2], "rounding", kRoundings)};
    if (arguments.size() > 3) {
      type.overflow = Overflow{1 + mode(arguments[3], "overflow", kOverflows)};
    }
    if (arguments.size() > 4 && arguments[4] != "0") refuse("saturation bits must be 0");
    return type;
  }

  std::string_view text_;
  const Location& location_;
};

// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

}  // namespace

Type Type::parse(std::string_view text, const Location& location) {
  return TypeParser(text, location).parse();
}

std::string Type::text() const {
  const bool has_modes = rounding != Rounding::Down || overflow != Overflow::Refuse;
  if (fraction_bits == 0 && !has_modes) return fmt::format("{}{}", is_signed ? 's' : 'u', width);
  auto text = fmt::format("ap_{}fixed<{},{}", is_signed ? "" : "u", width, width - fraction_bits);
  if (has_modes) text += fmt::format(",{}", kRoundings[static_cast<int>(rounding)]);
  if (overflow != Overflow::Refuse) {
    text += fmt::format(",{}", kOverflows[static_cast<int>(overflow) - 1]);
  }
  return text + ">";
}

Fraction Fraction::of(double value) {
  ensure(std::isfinite(value), "a fraction is made from a finite number");
  if (value == 0) return {0};
  constexpr int kDigits = std::numeric_limits<double>::digits;
  int exponent = 0;
  auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), kDigits));
  for (exponent -= kDigits; mantissa % 2 == 0; ++exponent) mantissa /= 2;
  if (exponent >= 0) return {mantissa * power_of_two(exponent)};
  return {mantissa, power_of_two(-exponent)};
}

std::optional<Fraction> Fraction::parse(std::string_view text) {
  const bool negative = take_sign(text);
  int exponent = 0;
  if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    auto tail = text.substr(mark + 1);
    const bool is_small = take_sign(tail);
    const auto size = parse_int(tail);
    if (!size || !is_digit(tail.front()) || *size > kMaxDigits) return std::nullopt;
    exponent = is_small ? -*size : *size;
    text = text.substr(0, mark);
  }
  if (text.empty() || text == "." || text.size() > kMaxDigits + 1) return std::nullopt;

  Integer digits;
  bool after_point = false;
  for (const char letter : text) {
    if (is_digit(letter)) {
      digits *= 10;
      digits += letter - '0';
      exponent -= after_point ? 1 : 0;
    } else if (letter == '.' && !after_point) {
      after_point = true;
    } else {
      return std::nullopt;
    }
  }
  if (negative) digits = -digits;
  const Integer scale = pow(Integer(10), std::abs(exponent));
  return exponent >= 0 ? Fraction{digits * scale} : Fraction{digits, scale};
}

Integer round_to_counts(const Fraction& value, int fraction_bits, Rounding rounding) {
  const Integer numerator = value.numerator * power_of_two(std::max(fraction_bits, 0));
  const Integer denominator = value.denominator * power_of_two(std::max(-fraction_bits, 0));
  Integer floor;
  Integer rest;
  divide_qr(numerator, denominator, floor, rest);
  if (rest == 0) return floor;
  const bool negative = numerator < 0;
  if (negative) {
    --floor;
    rest += denominator;
  }
  const int against_half = (rest * 2).compare(denominator);
  const auto nearest = [&](bool ties_go_up) {
    return against_half > 0 || (against_half == 0 && ties_go_up) ? floor + 1 : floor;
  };
  switch (rounding) {
    case Rounding::Down:
      break;
    case Rounding::TowardZero:
      return negative ? floor + 1 : floor;
    case Rounding::HalfUp:
      return nearest(true);
    case Rounding::HalfDown:
      return nearest(false);
    case Rounding::HalfEven:
      return nearest(bit_at(floor, 0));
    case Rounding::HalfTowardZero:
      return nearest(negative);
    case Rounding::HalfAwayFromZero:
      return nearest(!negative);
  }
  return floor;
}

std::optional<Integer> fit(const Integer& counts, const Type& type) {
  const Range range = type.range();
  switch (type.overflow) {
    case Overflow::Refuse:
      break;
    case Overflow::Wrap:
      return range.lo + low_bits(counts - range.lo, type.width);
    case Overflow::Saturate:
      return std::clamp(counts, range.lo, range.hi);
    case Overflow::SaturateSymmetric:
      return std::clamp(counts, type.is_signed ? -range.hi : range.lo, range.hi);
  }
  return range.contains(counts) ? std::optional(counts) : std::nullopt;
}

std::string to_decimal(const Integer& counts, int fraction_bits) {
  if (fraction_bits <= 0) return (counts * power_of_two(-fraction_bits)).str();
  // n / 2^f is n * 5^f / 10^f.
  const std::size_t places = fraction_bits;
  std::string digits = (abs(counts) * pow(Integer(5), fraction_bits)).str();
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  digits.insert(digits.size() - places, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return counts < 0 ? "-" + digits : digits;
}

}  // namespace rtlgen
