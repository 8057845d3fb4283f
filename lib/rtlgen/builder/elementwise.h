#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <variant>

#include "rtlgen/builder/array.h"
#include "rtlgen/builder/operations.h"

// The operations on single signals, applied to each element of arrays of one shape. A signal, a
// number or an array without axes stands for every element.

namespace rtlgen {

/// An array, a signal or a number, and the line that uses it.
class Elements {
 public:
  Elements(const Array& array, Location location = Location::here())
      : value_(array), location_(std::move(location)) {}
  template <class Scalar>
  requires std::constructible_from<Operand, Scalar, Location> Elements(
      const Scalar& scalar, Location location = Location::here())
      : value_(Operand(scalar, location)), location_(std::move(location)) {}

  /// Empty if the same value stands for every element.
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] Operand operator[](std::size_t position) const;
  [[nodiscard]] const Location& location() const { return location_; }

 private:
  std::variant<Array, Operand> value_;
  Location location_;
};

/// Applies `function` to each pair of matching elements.
Array zip(const Elements& a, const Elements& b,
          const std::function<Signal(const Operand&, const Operand&)>& function);

namespace detail {

Array each(const Elements& a, const std::function<Signal(const Operand&)>& function);
Array select_each(const Elements& flag, const Elements& if_set, const Elements& if_clear);

}  // namespace detail

// These are templates only so that the overloads for single signals win where both would do.
// clang-format off
template <class = void> Array operator+(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x + y; });
}
template <class = void> Array operator-(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x - y; });
}
template <class = void> Array operator*(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x * y; });
}
template <class = void> Array operator<(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x < y; });
}
template <class = void> Array operator<=(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x <= y; });
}
template <class = void> Array operator>(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x > y; });
}
template <class = void> Array operator>=(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x >= y; });
}
template <class = void> Array operator==(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x == y; });
}
template <class = void> Array operator!=(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x != y; });
}
template <class = void> Array operator<<(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x << y; });
}
template <class = void> Array operator>>(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x >> y; });
}
template <class = void> Array operator&(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x & y; });
}
template <class = void> Array operator|(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x | y; });
}
template <class = void> Array operator^(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return x ^ y; });
}
template <class = void> Array min(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return min(x, y); });
}
template <class = void> Array max(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) { return max(x, y); });
}
template <class = void> Array operator-(const Elements& a) {
  return detail::each(a, [](const Operand& x) { return -x; });
}
template <class = void> Array operator!(const Elements& a) {
  return detail::each(a, [](const Operand& x) { return !x; });
}
template <class = void> Array operator~(const Elements& a) {
  return detail::each(a, [](const Operand& x) { return ~x; });
}
template <class = void> Array abs(const Elements& a) {
  return detail::each(a, [](const Operand& x) { return abs(x); });
}
template <class = void> Array scale(const Elements& a, int exponent) {
  return detail::each(a, [&](const Operand& x) { return scale(x, exponent); });
}
template <class = void> Array bits(const Elements& a, int high, int low) {
  return detail::each(a, [&](const Operand& x) { return bits(x, high, low); });
}
template <class = void> Array bit(const Elements& a, int index) {
  return detail::each(a, [&](const Operand& x) { return bit(x, index); });
}
template <class = void> Array saturate(const Elements& a, const Domain& domain) {
  return detail::each(a, [&](const Operand& x) { return saturate(x, domain); });
}
template <class = void> Array wrap(const Elements& a, const Domain& domain) {
  return detail::each(a, [&](const Operand& x) { return wrap(x, domain); });
}
template <class = void> Array overflows(const Elements& a, const Domain& domain) {
  return detail::each(a, [&](const Operand& x) { return overflows(x, domain); });
}
template <class = void> Array cast(const Elements& a, const Domain& domain) {
  return detail::each(a, [&](const Operand& x) { return cast(x, domain); });
}
template <class = void> Array round(const Elements& a, int fraction_bits, Rounding rounding) {
  return detail::each(a, [&](const Operand& x) { return round(x, fraction_bits, rounding); });
}
template <class = void>
Array previous(const Elements& a, int events = 1, const Number& initial = 0) {
  return detail::each(a, [&](const Operand& x) { return previous(x, events, initial); });
}
template <class = void>
Array select(const Elements& flag, const Elements& if_set, const Elements& if_clear) {
  return detail::select_each(flag, if_set, if_clear);
}
// clang-format on

}  // namespace rtlgen
