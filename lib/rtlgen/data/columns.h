#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/support/error.h"

namespace rtlgen {

/// The two headings that an input's column can have.
struct InputNames {
  std::string user;
  std::string port;  // differs where the user's name is not legal in an HDL
};

/// The column that holds each input: by name or, if no heading names an input, by position.
/// A header that names only some of the inputs is an error.
std::vector<std::size_t> match_columns(std::span<const std::string_view> header,
                                       const std::vector<InputNames>& inputs,
                                       const Location& location);

}  // namespace rtlgen
