#include "rtlgen/builder/signal.h"

#include <fmt/core.h>

#include <cmath>

#include "rtlgen/builder/workspace.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

// Every double is a binary fraction, but one that was rounded from a decimal fills its 53 bits.
constexpr int kMostBitsOfExactDouble = 32;

std::string text_of(const Fraction& value) {
  if (value.denominator == 1) return value.numerator.str();
  return fmt::format("{}",
                     value.numerator.convert_to<double>() / value.denominator.convert_to<double>());
}

}  // namespace

Range Signal::range() const {
  return workspace_->graph[node_].range;
}

Type Signal::type() const {
  const Range counts = range();
  return {counts.width(), counts.is_signed(), fraction_bits_};
}

Signal Signal::named(std::string name, const Location& location) const {
  const Site site(workspace_, location);
  // Other handles on a node that has a name must go on seeing that name.
  Signal result = site.graph()[node_].origin.name.empty()
                      ? *this
                      : site.add(op::Sum{{1}, 0}, {*this}, fraction_bits_);
  site.graph().set_origin(result.node_,
                          {std::move(name), site.graph()[result.node_].origin.location});
  return result;
}

Number::Number(double value, const Location& location) {
  if (!std::isfinite(value)) {
    throw UserError(location, fmt::format("{} has no fixed-point value", value));
  }
  value_ = Fraction::of(value);
  was_rounded_ = value_.denominator != 1 && bit_length(value_.numerator) > kMostBitsOfExactDouble;
}

Number::Fixed Number::exact(const Location& location) const {
  if (value_.denominator <= 0) throw UserError(location, "a denominator must be positive");
  const int twos = static_cast<int>(lsb(value_.denominator));
  const Integer odd_part = value_.denominator >> twos;
  if (was_rounded_ || value_.numerator % odd_part != 0) {
    throw UserError(location, fmt::format("{} has no exact binary form; make it a constant with a "
                                          "type, which says how to round it",
                                          text_of(value_)));
  }
  const Integer counts = value_.numerator / odd_part;
  const int spare = counts == 0 ? twos : std::min(twos, static_cast<int>(lsb(abs(counts))));
  return {shift_right(counts, spare), twos - spare};
}

Integer Number::counts(const Domain& domain, const Location& location) const {
  if (value_.denominator <= 0) throw UserError(location, "a denominator must be positive");
  const Type& type = domain.type();
  const auto counts = fit(round_to_counts(value_, type.fraction_bits, type.rounding), type);
  if (!counts || !domain.range().contains(*counts)) {
    throw UserError(location, fmt::format("{} does not fit {}", text_of(value_), describe(domain)));
  }
  return *counts;
}

Domain::Domain(const Type& type, const Location& location) : type_(type) {
  if (type.width < 1 || type.width > kMaxWidth) {
    throw UserError(location, fmt::format("a type must be from 1 to {} bits wide, not {}",
                                          kMaxWidth, type.width));
  }
  if (type.fraction_bits < -kMaxWidth || type.fraction_bits > kMaxWidth) {
    throw UserError(
        location, fmt::format("a type must have from -{0} to {0} fraction bits, not {1}", kMaxWidth,
                              type.fraction_bits));
  }
  range_ = type.range();
}

Domain::Domain(const char* spelling, const Location& location)
    : Domain(Type::parse(spelling, location), location) {}

Domain::Domain(const Range& range, const Location& location)
    : Domain(Type{range.width(), range.is_signed()}, location) {
  if (range.lo > range.hi) {
    throw UserError(location,
                    fmt::format("the range {} to {} is empty", range.lo.str(), range.hi.str()));
  }
  range_ = range;
}

}  // namespace rtlgen
