#include "rtlgen/builder/array.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rtlgen/builder/elementwise.h"
#include "rtlgen/builder/workspace.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const int length : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", length);
  return "[" + text + "]";
}

std::size_t checked_size(const Shape& shape, const Location& location) {
  if (shape.size() > kMaxArrayRank) {
    throw UserError(location, fmt::format("an array may have at most {} axes", kMaxArrayRank));
  }
  std::size_t size = 1;
  for (const int length : shape) {
    size *= length;
    if (length < 1 || size > kMaxArraySize) {
      throw UserError(location, fmt::format("an array must have from 1 to {} elements, so it "
                                            "cannot have the shape {}",
                                            kMaxArraySize, shape_text(shape)));
    }
  }
  return size;
}

// The indices that a selector takes from one axis of `shape`.
Indices selected(const Selector& selector, const Shape& shape, std::size_t axis,
                 const Location& location) {
  const int length = shape[axis];
  const auto refuse = [&](const std::string& what) {
    throw UserError(
        location, fmt::format("{} axis {} of an array of shape {}", what, axis, shape_text(shape)));
  };
  Indices indices;
  if (const auto* slice = std::get_if<Slice>(&selector)) {
    const int end = slice->end.value_or(length);
    const auto title = fmt::format("the slice from {} to {}", slice->begin, end);
    if (slice->begin < 0 || end > length) refuse(title + " runs outside");
    if (slice->step < 1) refuse(title + " needs a step of at least 1 along");
    for (std::int64_t i = slice->begin; i < end; i += slice->step) indices.push_back(i);
  } else if (const auto* list = std::get_if<Indices>(&selector)) {
    indices = *list;
  } else {
    indices = {std::get<int>(selector)};
  }
  if (indices.empty()) refuse("nothing is selected from");
  for (const int index : indices) {
    if (index < 0 || index >= length) refuse(fmt::format("index {} is outside", index));
  }
  return indices;
}

[[noreturn]] void refuse_index_count(const Shape& shape, std::size_t given,
                                     const Location& location) {
  throw UserError(location,
                  fmt::format("an array of shape {} takes {} {}, not {}", shape_text(shape),
                              shape.size(), shape.size() == 1 ? "index" : "indices", given));
}

// Builds an array of the shape that the operands share, from its elements' positions.
Array generate(std::initializer_list<const Elements*> operands,
               const std::function<Signal(std::size_t)>& element) {
  const Location& location = (*operands.begin())->location();
  Shape shape;
  for (const Elements* operand : operands) {
    const Shape other = operand->shape();
    if (shape.empty()) shape = other;
    if (!other.empty() && other != shape) {
      throw UserError(location, fmt::format("arrays of shapes {} and {} do not match",
                                            shape_text(shape), shape_text(other)));
    }
  }
  std::vector<Signal> elements;
  const std::size_t size = checked_size(shape, location);
  for (std::size_t position = 0; position < size; ++position) elements.push_back(element(position));
  return {std::move(elements), shape, location};
}

}  // namespace

Array::Array(std::initializer_list<Signal> elements, const Location& location)
    : Array(std::vector<Signal>(elements), location) {}

Array::Array(std::vector<Signal> elements, const Location& location)
    : elements_(std::move(elements)), shape_{static_cast<int>(elements_.size())} {
  checked_size(shape_, location);
}

Array::Array(std::vector<Signal> elements, Shape shape, const Location& location)
    : elements_(std::move(elements)), shape_(std::move(shape)) {
  if (checked_size(shape_, location) != elements_.size()) {
    throw UserError(location, fmt::format("{} elements do not make an array of shape {}",
                                          elements_.size(), shape_text(shape_)));
  }
}

Signal Array::operator[](const Operand& index) const {
  if (shape_.size() != 1) refuse_index_count(shape_, 1, index.location());
  if (const Number* number = index.number()) {
    const auto [counts, fraction_bits] = number->exact(index.location());
    if (fraction_bits == 0 && counts >= 0 && counts < size()) {
      return elements_[static_cast<std::size_t>(counts)];
    }
  }
  const Site site(elements_.front().workspace(), index.location());
  const Signal position = site.index(index, size(), "the array");
  std::vector<Signal> choices(begin(), begin() + static_cast<int>(position.range().hi) + 1);
  for (int level = 0; choices.size() > 1; ++level) {
    const Signal is_odd = bit(site.here(position), level);
    choices = combine_pairs(choices, [&](const Signal& even, const Signal& odd) {
      return select(site.here(is_odd), odd, even);
    });
  }
  return choices.front();
}

Signal Array::at(const Indices& indices, const Location& location) const {
  if (indices.size() != shape_.size()) refuse_index_count(shape_, indices.size(), location);
  return slice({indices.begin(), indices.end()}, location).elements_.front();
}

Array Array::slice(const std::vector<Selector>& selectors, const Location& location) const {
  if (selectors.size() > shape_.size()) refuse_index_count(shape_, selectors.size(), location);
  Shape shape;
  std::vector<std::size_t> positions{0};
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    const Selector selector = axis < selectors.size() ? selectors[axis] : Slice{};
    const Indices indices = selected(selector, shape_, axis, location);
    if (!std::holds_alternative<int>(selector)) shape.push_back(static_cast<int>(indices.size()));
    std::vector<std::size_t> deeper;
    deeper.reserve(checked_size(shape, location));
    for (const std::size_t outer : positions) {
      for (const int index : indices) deeper.push_back(outer * shape_[axis] + index);
    }
    positions = std::move(deeper);
  }
  std::vector<Signal> taken;
  for (const std::size_t position : positions) taken.push_back(elements_[position]);
  return {std::move(taken), std::move(shape), location};
}

Array Array::gather(const std::vector<Indices>& points, const Location& location) const {
  std::vector<Signal> taken;
  for (const Indices& point : points) taken.push_back(at(point, location));
  return {std::move(taken), location};
}

Array Array::reshape(Shape shape, const Location& location) const {
  return {elements_, std::move(shape), location};
}

Array Array::flatten() const {
  return elements_;
}

Array Array::map(const std::function<Signal(const Signal&)>& function) const {
  Array result = *this;
  for (Signal& element : result.elements_) element = function(element);
  return result;
}

Array Array::named(const std::string& name, const Location& location) const {
  const std::vector<std::string> names = element_names(name, shape_, location);
  auto next = names.begin();
  return map([&](const Signal& element) { return element.named(*next++, location); });
}

std::vector<std::string> element_names(const std::string& name, const Shape& shape,
                                       const Location& location) {
  checked_size(shape, location);
  std::vector<std::string> names{name};
  for (const int length : shape) {
    std::vector<std::string> longer;
    for (const std::string& stem : names) {
      for (int i = 0; i < length; ++i) longer.push_back(fmt::format("{}_{}", stem, i));
    }
    names = std::move(longer);
  }
  return names;
}

Array concatenate(const std::vector<Array>& parts, const Location& location) {
  Shape shape;
  std::vector<Signal> elements;
  for (const Array& part : parts) {
    const Shape next = part.shape().empty() ? Shape{1} : part.shape();
    if (shape.empty()) {
      shape = next;
    } else if (std::equal(shape.begin() + 1, shape.end(), next.begin() + 1, next.end())) {
      shape.front() += next.front();
    } else {
      throw UserError(location, fmt::format("arrays of shapes {} and {} cannot be joined along "
                                            "their first axis",
                                            shape_text(shape), shape_text(next)));
    }
    checked_size(shape, location);
    elements.insert(elements.end(), part.begin(), part.end());
  }
  return {std::move(elements), parts.empty() ? Shape{0} : shape, location};
}

Shape Elements::shape() const {
  const auto* array = std::get_if<Array>(&value_);
  return array != nullptr ? array->shape() : Shape{};
}

Operand Elements::operator[](std::size_t position) const {
  const auto* array = std::get_if<Array>(&value_);
  if (array == nullptr) return std::get<Operand>(value_);
  return {array->elements()[array->shape().empty() ? 0 : position], location_};
}

Array zip(const Elements& a, const Elements& b,
          const std::function<Signal(const Operand&, const Operand&)>& function) {
  return generate({&a, &b}, [&](std::size_t i) { return function(a[i], b[i]); });
}

Array detail::each(const Elements& a, const std::function<Signal(const Operand&)>& function) {
  return generate({&a}, [&](std::size_t i) { return function(a[i]); });
}

Array detail::select_each(const Elements& flag, const Elements& if_set, const Elements& if_clear) {
  return generate({&flag, &if_set, &if_clear},
                  [&](std::size_t i) { return select(flag[i], if_set[i], if_clear[i]); });
}

}  // namespace rtlgen
