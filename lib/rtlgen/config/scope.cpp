#include "rtlgen/config/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "rtlgen/config/functions.h"
#include "rtlgen/support/limits.h"
#include "rtlgen/support/suggest.h"

namespace rtlgen::config {
namespace {

using Kind = Expression::Kind;

constexpr std::size_t most_named_elements = 2 * kMaxOperations;
constexpr std::size_t longest_number = 1000;
constexpr int largest_whole_number = 1'000'000'000;

template <class Mapped>
void add_keys(std::vector<std::string>& names, const std::map<std::string, Mapped>& map) {
  for (const auto& entry : map) names.push_back(entry.first);
}

const Shape& shape_of(const Value& value) {
  const auto* array = std::get_if<Array>(&value);
  return array != nullptr ? array->shape() : std::get<Numbers>(value).shape;
}

template <class Element>
void append(std::vector<Element>& all, const std::vector<Element>& more, const Location& location) {
  if (all.size() + more.size() > kMaxArraySize) {
    throw UserError(location, fmt::format("this has more than {} elements", kMaxArraySize));
  }
  all.insert(all.end(), more.begin(), more.end());
}

std::optional<Fraction> parse_in_base(std::string_view digits, std::size_t base) {
  Integer value;
  for (const unsigned char c : digits) {
    const std::size_t digit = std::string_view("0123456789abcdef").find(char(std::tolower(c)));
    if (digit >= base) return std::nullopt;
    value = value * base + digit;
  }
  return digits.empty() ? std::nullopt : std::optional(Fraction{value});
}

Numbers literal(const Expression& number) {
  std::string text = number.text;
  std::erase(text, '_');
  const auto value = text.size() > longest_number ? std::nullopt
                     : text.starts_with("0x")     ? parse_in_base(text.substr(2), 16)
                     : text.starts_with("0b")     ? parse_in_base(text.substr(2), 2)
                                                  : Fraction::parse(text);
  if (!value) {
    throw UserError(number.location, fmt::format("'{:.40}' is not a number", number.text));
  }
  return {{*value}};
}

/// A single number stays one, so that `x << 3` and `x * 3` are what they are in C++.
Elements operand(Scope& scope, const Value& value, const Location& location) {
  const auto* numbers = std::get_if<Numbers>(&value);
  if (numbers != nullptr && numbers->shape.empty()) return {Number(numbers->elements[0]), location};
  return {scope.to_signals(value, location), location};
}

/// Numbers, or signals that can take only one value, such as 2 * 3.
std::optional<Numbers> as_numbers(const Value& value) {
  if (const auto* numbers = std::get_if<Numbers>(&value)) return *numbers;
  Numbers numbers{{}, shape_of(value)};
  for (const Signal& signal : std::get<Array>(value)) {
    if (!signal.range().is_constant()) return std::nullopt;
    const int bits = signal.fraction_bits();
    numbers.elements.push_back(
        {signal.range().lo * power_of_two(std::max(-bits, 0)), power_of_two(std::max(bits, 0))});
  }
  return numbers;
}

Integer whole(const Fraction& number, const Location& location) {
  if (number.numerator % number.denominator != 0) {
    throw UserError(location, "this must be a whole number");
  }
  return number.numerator / number.denominator;
}

}  // namespace

Array scalar(const Signal& signal) {
  return {std::vector{signal}, Shape{}};
}

void Scope::declare(const Origin& origin) {
  check_name(origin);
  const auto [first, is_new] = declared_.emplace(origin.name, origin.location);
  if (is_new) return;
  throw UserError(origin.location, fmt::format("'{}' is also defined at {}; rename one of them",
                                               origin.name, first->second.brief()));
}

void Scope::define(const std::string& name, Value value) {
  const Shape& shape = shape_of(value);
  named_elements_ += std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
  if (named_elements_ > most_named_elements) {
    throw UserError(declared_.at(name), fmt::format("the signals have more than {} elements in all",
                                                    most_named_elements));
  }
  values_.emplace(name, std::move(value));
}

Value Scope::evaluate(const Expression& expression) {
  switch (expression.kind) {
    case Kind::Number:
      return literal(expression);
    case Kind::Name:
      return look_up(expression);
    case Kind::List:
      return list(expression);
    case Kind::Call:
      return call(expression);
    case Kind::Index:
      return index(expression);
    case Kind::Prefix:
      return prefix(expression);
    case Kind::Chain:
      return chain(expression);
    default:
      throw InternalError("internal error: a fragment of an expression has no value");
  }
}

Array Scope::signals(const Expression& expression) {
  return to_signals(evaluate(expression), expression.location);
}

Array Scope::to_signals(const Value& value, const Location& location) {
  if (const auto* array = std::get_if<Array>(&value)) return *array;
  const auto& [elements, shape] = std::get<Numbers>(value);
  return builder_.constants({elements.begin(), elements.end()}, location).reshape(shape, location);
}

Array Scope::flattened(const std::vector<Expression>& expressions, const Location& location) {
  std::vector<Signal> elements;
  for (const Expression& part : expressions) append(elements, signals(part).elements(), location);
  return {std::move(elements), location};
}

Numbers Scope::numbers(const Expression& expression) {
  if (auto numbers = as_numbers(evaluate(expression))) return *numbers;
  throw UserError(expression.location, "this must be a constant, not a signal");
}

Fraction Scope::single_number(const Expression& expression) {
  const Numbers number = numbers(expression);
  if (!number.shape.empty()) throw UserError(expression.location, "this must be one number");
  return number.elements[0];
}

int Scope::whole_number(const Expression& expression) {
  return whole_numbers({{single_number(expression)}}, expression.location)[0];
}

Indices whole_numbers(const Numbers& numbers, const Location& location) {
  Indices values;
  for (const Fraction& number : numbers.elements) {
    const Integer value = whole(number, location);
    if (value > largest_whole_number || value < -largest_whole_number) {
      throw UserError(location, fmt::format("{} is too large here", value.str()));
    }
    values.push_back(value.convert_to<int>());
  }
  return values;
}

Domain Scope::domain(const Expression& expression) {
  const Location& at = expression.location;
  if (expression.kind == Kind::Name) return {Type::parse(expression.text, at), at};
  const Numbers ends = numbers(expression);
  if (ends.shape != Shape{2}) {
    throw UserError(at, "expected a type such as u8, or a range such as [0, 99]");
  }
  return {Range{whole(ends.elements[0], at), whole(ends.elements[1], at)}, at};
}

std::optional<Type> Scope::model_type(const Array& values) const {
  std::optional<Type> type;
  for (const Signal& value : values) {
    const auto found = model_types_.find(value.node());
    if (found == model_types_.end() || found->second.fraction_bits != value.fraction_bits() ||
        (type && *type != found->second)) {
      return std::nullopt;
    }
    type = found->second;
  }
  return type;
}

const Value& Scope::look_up(const Expression& name) const {
  if (const auto found = values_.find(name.text); found != values_.end()) return found->second;
  if (std::ranges::count(outputs_, name.text) > 0) {
    throw UserError(name.location, fmt::format("'{}' is an output, not a signal; define it under "
                                               "[signals] to use it in an expression",
                                               name.text));
  }
  std::vector<std::string> names;
  add_keys(names, declared_);
  throw UserError(name.location,
                  fmt::format("unknown name '{}'{}", name.text, did_you_mean(name.text, names)));
}

Value Scope::list(const Expression& expression) {
  const Location& at = expression.location;
  if (expression.operands.empty()) throw UserError(at, "a list cannot be empty");
  std::vector<Fraction> numbers;  // until the first signal comes
  std::vector<Signal> signals;
  Shape shape;
  for (const Expression& operand : expression.operands) {
    const Value item = evaluate(operand);
    if (&operand == expression.operands.data()) shape = shape_of(item);
    if (shape_of(item) != shape) {
      throw UserError(operand.location,
                      "the items of this list differ in shape; flatten(a, b) joins any shapes");
    }
    if (signals.empty() && std::holds_alternative<Numbers>(item)) {
      append(numbers, std::get<Numbers>(item).elements, at);
      continue;
    }
    for (const Fraction& number : std::exchange(numbers, {})) {
      signals.push_back(builder_.constant(number, at));
    }
    append(signals, to_signals(item, operand.location).elements(), at);
  }
  shape.insert(shape.begin(), static_cast<int>(expression.operands.size()));
  if (shape.size() > kMaxArrayRank) {
    throw UserError(at, fmt::format("this has more than {} axes", kMaxArrayRank));
  }
  if (!signals.empty()) return Array(std::move(signals), shape, at);
  return Numbers{std::move(numbers), shape};
}

Value Scope::prefix(const Expression& expression) {
  Value value = evaluate(expression.operands[0]);
  if (expression.text == "+") return value;
  if (auto* numbers = std::get_if<Numbers>(&value); numbers != nullptr && expression.text == "-") {
    for (Fraction& number : numbers->elements) number.numerator = -number.numerator;
    return value;
  }
  const Elements operand(to_signals(value, expression.location), expression.location);
  return expression.text == "-" ? -operand : expression.text == "~" ? ~operand : !operand;
}

Value Scope::chain(const Expression& expression) {
  Value left = evaluate(expression.operands[0]);
  for (const Expression& step : std::span(expression.operands).subspan(1)) {
    const Value right = evaluate(step.operands[0]);
    // The builder needs a signal on one side.
    if (std::holds_alternative<Numbers>(right)) left = to_signals(left, step.location);
    const Elements a = operand(*this, left, step.location);
    left = apply_infix(step.text, a, operand(*this, right, step.location));
  }
  return left;
}

Value Scope::index(const Expression& expression) {
  const Location& at = expression.location;
  const Array array = signals(expression.operands[0]);
  const auto subscripts = std::span(expression.operands).subspan(1);
  std::vector<Selector> selectors;
  for (const Expression& subscript : subscripts) {
    if (subscript.kind == Kind::Slice) {
      selectors.emplace_back(slice(subscript));
      continue;
    }
    const Value value = evaluate(subscript);
    if (const auto fixed = as_numbers(value)) {
      if (fixed->shape.size() > 1) throw UserError(at, "a list of indices must be flat");
      const Indices indices = whole_numbers(*fixed, at);
      selectors.push_back(fixed->shape.empty() ? Selector(indices[0]) : Selector(indices));
    } else if (subscripts.size() == 1) {
      return std::get<Array>(value).map([&](const Signal& i) { return array[Operand(i, at)]; });
    } else {
      throw UserError(at, "a signal can index only one axis; write a[:, 1][i], not a[i, 1]");
    }
  }
  return array.slice(selectors, at);
}

Slice Scope::slice(const Expression& subscript) {
  const auto part = [&](std::size_t i) {
    const Expression& given = subscript.operands[i];
    return given.kind == Kind::Omitted ? std::nullopt : std::optional(whole_number(given));
  };
  return {part(0).value_or(0), part(1), part(2).value_or(1)};
}

Value Scope::call(const Expression& expression) {
  const std::string& name = expression.text;
  const Location& at = expression.location;
  if (const auto found = functions().find(name); found != functions().end()) {
    return found->second(*this, expression);
  }
  if (const auto found = callables_.models.find(name); found != callables_.models.end()) {
    return call_model(found->second, expression);
  }
  if (const auto found = callables_.blocks.find(name); found != callables_.blocks.end()) {
    const auto& [block, shape] = found->second;
    return block(flattened(expression.operands, at), at).reshape(shape, at);
  }
  std::vector<std::string> names;
  add_keys(names, callables_.models);
  add_keys(names, callables_.blocks);
  add_keys(names, functions());
  throw UserError(at,
                  declared_.contains(name)
                      ? fmt::format("'{0}' is not a function; index it as {0}[...]", name)
                      : fmt::format("unknown function '{}'{}", name, did_you_mean(name, names)));
}

Array Scope::call_model(const Model& model, const Expression& expression) {
  const Location& at = expression.location;
  const std::vector<Signal> results = model(flattened(expression.operands, at).elements(), at);
  if (const auto& type = model.output_type()) {
    for (const Signal& result : results) model_types_.emplace(result.node(), *type);
  }
  return results.size() == 1 ? scalar(results[0]) : Array(results, at);
}

}  // namespace rtlgen::config
