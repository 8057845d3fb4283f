#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rtlgen {

/// The candidate that `typed` most likely stands for, if any is close. The first wins a tie.
std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string>& candidates);

/// The end of a message about an unknown name: "; did you mean 'x'?" if a candidate is close,
/// else "; the choices are a, b, c" (a long list is cut short), or nothing if there are none.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates);

/// "a, b, c", or "a, b, c and 9 more" when there are more than `most`.
std::string list_names(const std::vector<std::string>& names, std::size_t most = 12);

}  // namespace rtlgen
