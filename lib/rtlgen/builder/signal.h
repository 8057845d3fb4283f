#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "rtlgen/graph/graph.h"
#include "rtlgen/support/type.h"

namespace rtlgen {

class Domain;
class Workspace;

/// An immutable fixed-point value in a design: a whole number of counts, each worth
/// 2^-fraction_bits. Copies are cheap. It has no value while the generator runs, so `if`, `?:`,
/// `&&` and `||` do not accept it: use `select`, `&` and `|`.
class Signal {
 public:
  Signal(std::shared_ptr<Workspace> workspace, NodeId node, int fraction_bits)
      : workspace_(std::move(workspace)), node_(node), fraction_bits_(fraction_bits) {}

  [[nodiscard]] int fraction_bits() const { return fraction_bits_; }
  /// Holds every count that the signal can take.
  [[nodiscard]] Range range() const;
  /// The narrowest type that holds the range.
  [[nodiscard]] Type type() const;
  [[nodiscard]] int width() const { return range().width(); }
  /// The same value, under a name that the RTL and the messages will use.
  [[nodiscard]] Signal named(std::string name, const Location& location = Location::here()) const;

  [[nodiscard]] NodeId node() const { return node_; }
  [[nodiscard]] const std::shared_ptr<Workspace>& workspace() const { return workspace_; }

 private:
  std::shared_ptr<Workspace> workspace_;
  NodeId node_;
  int fraction_bits_;
};

/// A number in the generator's source.
class Number {
 public:
  template <std::integral Whole>
  Number(Whole value) : value_{Integer(value)} {}
  Number(Integer value) : value_{std::move(value)} {}
  Number(Fraction value) : value_(std::move(value)) {}
  Number(double value, const Location& location = Location::here());

  struct Fixed {
    Integer counts;
    int fraction_bits = 0;
  };
  /// With the fewest fraction bits, and at least none. Refuses a number, such as 0.1, that has no
  /// exact binary form.
  [[nodiscard]] Fixed exact(const Location& location) const;
  /// In counts of `domain`, by its type's rules for rounding and overflow.
  [[nodiscard]] Integer counts(const Domain& domain, const Location& location) const;

 private:
  Fraction value_;
  bool was_rounded_ = false;  // a double that only comes near what was typed
};

/// A signal or an exact number, and the line that uses it. An operator cannot have a default
/// argument, but this conversion can. An operation belongs to the line of its first operand, so
/// `Operand(x, place) + y` puts it at any place.
class Operand {
 public:
  Operand(const Signal& signal, Location location = Location::here())
      : value_(signal), location_(std::move(location)) {}
  template <std::convertible_to<Number> Value>
  requires(!std::floating_point<Value>)
      Operand(const Value& value, Location location = Location::here())
      : value_(Number(value)), location_(std::move(location)) {}
  template <std::floating_point Real>
  Operand(Real value, Location location = Location::here())
      : value_(Number(static_cast<double>(value), location)), location_(std::move(location)) {}

  /// Null if the operand is a number.
  [[nodiscard]] const Signal* signal() const { return std::get_if<Signal>(&value_); }
  /// Null if the operand is a signal.
  [[nodiscard]] const Number* number() const { return std::get_if<Number>(&value_); }
  [[nodiscard]] const Location& location() const { return location_; }

 private:
  std::variant<Signal, Number> value_;
  Location location_;
};

/// The values that something may take: those of a type, given as such or spelt ("u16"), or a
/// range of whole numbers.
class Domain {
 public:
  Domain(const Type& type, const Location& location = Location::here());
  Domain(const char* spelling, const Location& location = Location::here());
  Domain(const Range& range, const Location& location = Location::here());

  /// Of a range, the narrowest that holds it.
  [[nodiscard]] const Type& type() const { return type_; }
  /// In counts of the type.
  [[nodiscard]] const Range& range() const { return range_; }

 private:
  Type type_;
  Range range_;
};

}  // namespace rtlgen
