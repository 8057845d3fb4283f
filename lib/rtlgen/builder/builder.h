#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rtlgen/builder/array.h"
#include "rtlgen/builder/elementwise.h"
#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/signal.h"

namespace rtlgen {

struct InputOptions {
  /// The cycle in which the input is present; 0 by default.
  std::optional<int> arrives_at;
};

struct OutputOptions {
  /// Fixes the port. A value that could lose bits is an error, unless the type says how to round
  /// and whether to saturate or wrap.
  std::optional<Domain> type;
  /// The exact cycle in which the output holds its value; by default, the design's latency.
  std::optional<int> ready_at;
};

/// State with feedback. As a signal, it is what `set_next` was given in the previous event.
class Register : public Signal {
 public:
  /// Call it once. The value must fit the register's domain without loss.
  void set_next(const Operand& next) const;

 private:
  friend class Builder;
  Register(const Signal& value, Domain domain) : Signal(value), domain_(std::move(domain)) {}

  Domain domain_;
};

/// Makes one design. Ports keep the order in which they are declared.
class Builder {
 public:
  explicit Builder(std::string name, const Location& location = Location::here());
  Builder(Builder&&) = default;
  Builder& operator=(Builder&&) = default;

  Signal input(const std::string& name, const Domain& domain, const InputOptions& options = {},
               const Location& location = Location::here());
  /// One port for each element: name_0_0, name_0_1, ...
  Array input_array(const std::string& name, const Domain& domain, const Shape& shape,
                    const InputOptions& options = {}, const Location& location = Location::here());
  /// An input that is set between runs, and so needs no delay line.
  Signal parameter(const std::string& name, const Domain& domain,
                   const Location& location = Location::here());
  Array parameter_array(const std::string& name, const Domain& domain, const Shape& shape,
                        const Location& location = Location::here());

  /// `value` must have an exact binary form.
  Signal constant(const Number& value, const Location& location = Location::here());
  /// Any number, brought into `domain` by its type's rules.
  Signal constant(const Number& value, const Domain& domain,
                  const Location& location = Location::here());
  Array constants(const std::vector<Number>& values, const Location& location = Location::here());

  Register reg(const std::string& name, const Domain& domain, const Number& initial = 0,
               const Location& location = Location::here());

  void output(const std::string& name, const Operand& value, const OutputOptions& options = {},
              const Location& location = Location::here());
  /// All the elements' ports get the same type.
  void output(const std::string& name, const Array& values, const OutputOptions& options = {},
              const Location& location = Location::here());

  /// The design so far. It needs an output, and every register needs its next value.
  [[nodiscard]] Graph finish() const;

 private:
  Array add_inputs(std::vector<Port> ports, const Domain& domain, bool are_parameters);

  std::shared_ptr<Workspace> workspace_;
};

}  // namespace rtlgen
