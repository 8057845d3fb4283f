#pragma once

#include <map>
#include <string_view>

namespace rtlgen {

/// The files of `constraints` and `sim`, keyed by their path in the source tree.
const std::map<std::string_view, std::string_view>& resources();

}  // namespace rtlgen
