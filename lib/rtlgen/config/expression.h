#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/config/setting.h"

namespace rtlgen::config {

/// A parsed expression. Its spelling and precedence are Python's.
struct Expression {
  enum class Kind {
    Number,   // `text` is its digits
    Name,     // `text`
    List,     // [operands...]
    Call,     // text(operands...)
    Index,    // operands[0][operands[1], ...]
    Slice,    // operands[0]:operands[1]:operands[2], within an Index
    Omitted,  // a part that a Slice leaves out
    Prefix,   // text operands[0]
    Chain,    // operands[0], then each Infix in turn: flat, so that a long sum does not nest
    Infix,    // text operands[0], within a Chain
  };

  Kind kind = Kind::Omitted;
  std::string text;
  std::vector<Expression> operands;
  Location location;
};

/// Reads a string as an expression, a number as itself, and a list as a List of its items.
Expression parse_expression(const Setting& setting);

/// Refuses a name by which an expression could not refer to anything.
void check_name(const Origin& origin);

}  // namespace rtlgen::config
