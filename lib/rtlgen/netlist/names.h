#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

namespace rtlgen {

/// Hands out the identifiers of one scope. Each is legal in Verilog, SystemVerilog, VHDL and
/// Verilator's C++, and no two differ only in case.
class NameTable {
 public:
  /// Longer names are cut. With any suffix, they stay under the 128 at which Verilator hashes them.
  static constexpr std::size_t kMaxLength = 96;

  /// Whether `claim` would return `name` unchanged.
  [[nodiscard]] bool is_free(std::string_view name) const;
  /// Takes the free name nearest to `wanted`, or to `fallback` if it has no letter or digit.
  std::string claim(std::string_view wanted, std::string_view fallback = "n");

 private:
  std::unordered_map<std::string, int> last_suffix_;  // of each name taken, in lower case
};

/// `text` with underscores for whatever could end a comment or make a directive of it.
std::string comment_text(std::string_view text);

}  // namespace rtlgen
