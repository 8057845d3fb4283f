#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/config/scope.h"

namespace rtlgen::config {

class Arguments;

/// One of the builder's functions, as expressions see it.
struct Function {
  /// For messages too. "x..." takes any number of arguments, and "x?" is optional.
  std::vector<std::string_view> parameters;
  Value (*apply)(const Arguments& arguments);

  /// Checks the number of arguments, and applies the function.
  Value operator()(Scope& scope, const Expression& call) const;
  /// Whether a bare name in this position is a word of the language, such as u8, and not a signal.
  [[nodiscard]] bool takes_word(std::size_t position) const;
};

const std::map<std::string, Function>& functions();

/// Applies an infix operator.
Array apply_infix(std::string_view symbol, const Elements& a, const Elements& b);

}  // namespace rtlgen::config
