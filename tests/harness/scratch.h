#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "rtlgen/support/files.h"

namespace rtlgen::testing {

/// A temporary folder for one test.
class Scratch : public TemporaryFolder {
 public:
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path() / name;
  }

  /// Returns the file's path.
  std::filesystem::path write(std::string_view name, std::string_view text) {
    write_file(*this / name, text);
    return *this / name;
  }

  [[nodiscard]] std::string read(std::string_view name) const { return read_file(*this / name); }
};

/// Every file in a folder or below it.
inline Files content_of(const std::filesystem::path& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    files[entry.path().lexically_relative(folder).string()] = read_file(entry.path());
  }
  return files;
}

}  // namespace rtlgen::testing
