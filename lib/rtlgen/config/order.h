#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/support/error.h"

namespace rtlgen::config {

struct Definition {
  Origin origin;
  std::vector<std::string> uses;  // names that are not among the definitions are ignored
};

/// The positions of the definitions, each after those that it uses and otherwise in their own
/// order. A cycle is an error, whose message ends with `advice`.
std::vector<std::size_t> order_by_use(const std::vector<Definition>& definitions,
                                      std::string_view advice);

}  // namespace rtlgen::config
