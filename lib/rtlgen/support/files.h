#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <string_view>

#include "rtlgen/support/error.h"

namespace rtlgen {

/// The text of each file, keyed by its path within a folder.
using Files = std::map<std::string, std::string>;

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Opens a file to read, or throws a UserError at `named_at`, the place that asked for it.
std::ifstream open_file(const std::filesystem::path& path, const Location& named_at = {});

/// A whole file. One of more than `max_bytes` is refused.
std::string read_file(const std::filesystem::path& path, const Location& named_at = {},
                      std::size_t max_bytes = 512 * mebibyte);

/// Writes one file, and makes its folder if need be.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Makes `files` the generated content of `folder`, all or nothing: after an error the previous
/// content is whole. A manifest in the folder lists what was written, so that the next call removes
/// what it no longer makes. Other files are left alone, and one that is in the way is an error.
void write_folder(const std::filesystem::path& folder, const Files& files);

/// A new folder with a name of its own, which is removed with all it holds when this object goes.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path(),
      std::string_view prefix = "rtlgen-");
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Leaves the folder in place.
  void keep() { kept_ = true; }

 private:
  std::filesystem::path path_;
  bool kept_ = false;
};

}  // namespace rtlgen
