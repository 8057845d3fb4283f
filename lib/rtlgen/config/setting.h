#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rtlgen/support/type.h"

namespace rtlgen::config {

/// One value of a config, and where it came from. Its accessors throw a UserError if it is not of
/// the kind asked for.
struct Setting {
  struct Table {};
  struct List {};
  struct DateOrTime {};

  std::variant<Table, List, std::string, std::int64_t, double, bool, DateOrTime> value;
  std::vector<Setting> children;  // of a table or a list, in the file's order
  std::string name;               // its key in the table that holds it
  std::string key;                // the whole dotted key
  Location location;
  int last_line = 0;
  std::filesystem::path folder;      // what a relative path starts from
  std::optional<std::string> typed;  // as it stood on the command line

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(value);
  }

  [[nodiscard]] const std::vector<Setting>& entries() const;
  [[nodiscard]] const std::vector<Setting>& items() const;
  /// A list's items, or else this value alone.
  [[nodiscard]] std::vector<Setting> one_or_more() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] int whole_number(int least, int most) const;
  [[nodiscard]] double number() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] Type type() const;
  [[nodiscard]] std::filesystem::path path() const;
  /// The position of the text among `choices`.
  [[nodiscard]] std::size_t choice(const std::vector<std::string>& choices) const;

  /// This table; or, for a shorthand such as x = "u8", a table with this value under `main_key`.
  [[nodiscard]] Setting as_table(const std::string& main_key) const;
  /// Refuses any other key in this table.
  void allow_only(const std::vector<std::string>& keys) const;
  [[nodiscard]] const Setting* find(std::string_view entry) const;
  /// `example` is a value to offer if the entry is missing.
  [[nodiscard]] const Setting& require(std::string_view entry, std::string_view example) const;
  /// The entries of an inner table; none if it is absent.
  [[nodiscard]] const std::vector<Setting>& section(std::string_view entry) const;
  /// An entry that counts cycles, if it is present.
  [[nodiscard]] std::optional<int> cycles(std::string_view entry) const;

  /// Throws "'key' " followed by `complaint`.
  [[noreturn]] void refuse(std::string_view complaint) const;
  [[noreturn]] void refuse_kind(std::string_view wanted) const;
};

/// Reads a TOML file, then applies overrides of the form "dotted.key=value" in order.
Setting read_settings(const std::filesystem::path& file, const std::vector<std::string>& overrides);

}  // namespace rtlgen::config
