#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rtlgen/builder/builder.h"
#include "rtlgen/builder/sub_block.h"
#include "rtlgen/config/expression.h"
#include "rtlgen/models/model.h"

namespace rtlgen::config {

/// Numbers as they were typed. They become signals only where they meet one, so that they can also
/// be indices, or entries of a table that has yet to round them.
struct Numbers {
  std::vector<Fraction> elements;
  Shape shape;
};

/// What an expression stands for. A single signal or number has no axes.
using Value = std::variant<Numbers, Array>;

struct BlockDefinition {
  SubBlock block;
  Shape result_shape;
};

/// What a config defines for its expressions to call.
struct Callables {
  std::map<std::string, Model> models;
  std::map<std::string, BlockDefinition> blocks;
};

/// The names of one design or block. It turns expressions into calls of the builder.
class Scope {
 public:
  Scope(Builder& builder, const Callables& callables) : builder_(builder), callables_(callables) {}

  /// Claims a name, which must be new and fit for an expression.
  void declare(const Origin& origin);
  void define(const std::string& name, Value value);
  /// Expressions cannot read an output, but a message can say so.
  void mention_output(const std::string& name) { outputs_.push_back(name); }

  Value evaluate(const Expression& expression);
  Array signals(const Expression& expression);
  /// The elements of all the expressions, row by row.
  Array flattened(const std::vector<Expression>& expressions, const Location& location);
  Numbers numbers(const Expression& expression);
  Fraction single_number(const Expression& expression);
  int whole_number(const Expression& expression);
  /// A type's name, or [lowest, highest].
  Domain domain(const Expression& expression);
  Array to_signals(const Value& value, const Location& location);

  /// The `output_type` of the model whose results these are, if any.
  [[nodiscard]] std::optional<Type> model_type(const Array& values) const;
  [[nodiscard]] Builder& builder() const { return builder_; }

 private:
  [[nodiscard]] const Value& look_up(const Expression& name) const;
  Value list(const Expression& expression);
  Value prefix(const Expression& expression);
  Value chain(const Expression& expression);
  Value index(const Expression& expression);
  Slice slice(const Expression& subscript);
  Value call(const Expression& expression);
  Array call_model(const Model& model, const Expression& expression);

  Builder& builder_;
  const Callables& callables_;
  std::map<std::string, Location> declared_;
  std::map<std::string, Value> values_;
  std::size_t named_elements_ = 0;
  std::vector<std::string> outputs_;
  std::map<NodeId, Type> model_types_;
};

Indices whole_numbers(const Numbers& numbers, const Location& location);

/// An array without axes.
Array scalar(const Signal& signal);

}  // namespace rtlgen::config
