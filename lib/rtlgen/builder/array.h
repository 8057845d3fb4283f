#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rtlgen/builder/signal.h"

namespace rtlgen {

/// The length of each axis.
using Shape = std::vector<int>;
using Indices = std::vector<int>;

/// Every `step`th index from `begin` up to but not including `end`. `Slice{}` is the whole axis.
struct Slice {
  int begin = 0;
  std::optional<int> end;
  int step = 1;
};

/// What to take along one axis: one index, which removes the axis; a slice; or a list.
using Selector = std::variant<int, Slice, Indices>;

/// One or more signals in a grid, row by row. Elements may differ in range and step.
class Array {
 public:
  Array(std::initializer_list<Signal> elements, const Location& location = Location::here());
  Array(std::vector<Signal> elements, const Location& location = Location::here());
  /// With an empty shape, the array has one element and no axes, and acts as a scalar.
  Array(std::vector<Signal> elements, Shape shape, const Location& location = Location::here());

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return elements_.size(); }
  [[nodiscard]] const std::vector<Signal>& elements() const { return elements_; }
  [[nodiscard]] auto begin() const { return elements_.begin(); }
  [[nodiscard]] auto end() const { return elements_.end(); }

  /// An element of an array with one axis. A signal as the index builds a multiplexer, and must
  /// not be able to miss the array.
  Signal operator[](const Operand& index) const;
  /// The element with one index for each axis.
  [[nodiscard]] Signal at(const Indices& indices,
                          const Location& location = Location::here()) const;
  /// Each selector acts on its own axis; axes without one stay whole.
  [[nodiscard]] Array slice(const std::vector<Selector>& selectors,
                            const Location& location = Location::here()) const;
  /// The listed elements, each given as for `at`.
  [[nodiscard]] Array gather(const std::vector<Indices>& points,
                             const Location& location = Location::here()) const;
  [[nodiscard]] Array reshape(Shape shape, const Location& location = Location::here()) const;
  [[nodiscard]] Array flatten() const;
  [[nodiscard]] Array map(const std::function<Signal(const Signal&)>& function) const;
  /// Names the elements name_0_0, name_0_1, ...
  [[nodiscard]] Array named(const std::string& name,
                            const Location& location = Location::here()) const;

 private:
  std::vector<Signal> elements_;
  Shape shape_;
};

/// The names of the elements of an array called `name`, row by row. Refuses an impossible shape.
std::vector<std::string> element_names(const std::string& name, const Shape& shape,
                                       const Location& location = Location::here());

/// Joins arrays along their first axis; the other axes must agree.
Array concatenate(const std::vector<Array>& parts, const Location& location = Location::here());

// Reductions take all the elements, row by row, whatever the shape.

Signal sum(const Array& array, const Location& location = Location::here());
Signal min(const Array& array, const Location& location = Location::here());
Signal max(const Array& array, const Location& location = Location::here());
/// The position of the first smallest element.
Signal argmin(const Array& array, const Location& location = Location::here());
/// The position of the first largest element.
Signal argmax(const Array& array, const Location& location = Location::here());
Signal any(const Array& flags, const Location& location = Location::here());
Signal all(const Array& flags, const Location& location = Location::here());
/// The position of the first flag that is set, or the number of flags if none is.
Signal first_true(const Array& flags, const Location& location = Location::here());

}  // namespace rtlgen
