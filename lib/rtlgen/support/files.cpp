#include "rtlgen/support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <set>
#include <sstream>
#include <vector>

#include "rtlgen/support/suggest.h"

namespace rtlgen {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = ".rtlgen-manifest";
constexpr const char* manifest_heading = "rtlgen manifest, format_version 1";

std::string last_system_error() {
  return std::generic_category().message(errno);
}

std::string suggest_neighbour(const fs::path& missing) {
  std::vector<std::string> names;
  std::error_code unreadable;
  const fs::path folder = missing.has_parent_path() ? missing.parent_path() : ".";
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  const auto nearest = nearest_name(missing.filename().string(), names);
  return nearest ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

/// A link counts, even a broken one.
bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

bool stays_inside(const fs::path& path) {
  return path.is_relative() && path.has_filename() && path == path.lexically_normal() &&
         *path.begin() != ".." && path != ".";
}

/// The files that the previous `write_folder` made, and that are still there.
std::set<std::string> read_manifest(const fs::path& folder) {
  const fs::path manifest = folder / manifest_name;
  if (!is_taken(manifest)) return {};
  std::istringstream lines(read_file(manifest, {}, 16 * mebibyte));
  std::set<std::string> names;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    if (number == 1 ? line != manifest_heading : !stays_inside(line)) {
      throw UserError({manifest.string(), number},
                      "this list of generated files is damaged or from a newer rtlgen; "
                      "choose another folder, or empty this one");
    }
    if (number > 1 && fs::is_regular_file(fs::symlink_status(folder / line))) names.insert(line);
  }
  return names;
}

void refuse_to_overwrite(const fs::path& path, const std::string& text) {
  if (!is_taken(path)) return;
  const bool loses_nothing = fs::is_regular_file(fs::symlink_status(path)) &&
                             fs::file_size(path) == text.size() && read_file(path) == text;
  if (loses_nothing) return;
  throw UserError({path.string()},
                  "rtlgen did not write this file and will not overwrite it; "
                  "move it, or choose another folder");
}

/// Renames that can be taken back.
class Renames {
 public:
  void add(const fs::path& from, const fs::path& to) {
    fs::create_directories(to.parent_path());
    fs::rename(from, to);
    done_.emplace_back(from, to);
  }

  /// Whether every file went back.
  bool undo() {
    std::error_code error;
    for (; !done_.empty() && !error; done_.pop_back()) {
      fs::rename(done_.back().second, done_.back().first, error);
    }
    return !error;
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> done_;
};

void remove_emptied_folders(const fs::path& folder, const std::set<std::string>& names) {
  std::error_code still_in_use;
  for (const std::string& name : names) {
    for (fs::path above = fs::path(name).parent_path(); !above.empty();
         above = above.parent_path()) {
      if (!fs::is_symlink(folder / above)) fs::remove(folder / above, still_in_use);
    }
  }
}

void replace_content(const fs::path& folder, const Files& files) {
  std::set<std::string> previous = read_manifest(folder);
  std::string manifest = fmt::format("{}\n", manifest_heading);
  for (const auto& [name, text] : files) {
    ensure(stays_inside(name) && name.find('\n') == std::string::npos,
           "a generated file lies inside the output folder");
    if (!previous.contains(name)) refuse_to_overwrite(folder / name, text);
    if (is_taken(folder / name)) previous.insert(name);
    manifest += name + "\n";
  }

  fs::create_directories(folder);
  TemporaryFolder stage(folder, ".rtlgen-stage-");  // a rename cannot leave its file system
  const fs::path fresh = stage.path() / "new";
  const fs::path old = stage.path() / "old";
  for (const auto& [name, text] : files) write_file(fresh / name, text);
  write_file(fresh / manifest_name, manifest);

  // In this order the manifest lists every generated file in the folder at every moment.
  Renames renames;
  try {
    for (const std::string& name : previous) renames.add(folder / name, old / name);
    if (is_taken(folder / manifest_name)) renames.add(folder / manifest_name, old / manifest_name);
    renames.add(fresh / manifest_name, folder / manifest_name);
    for (const auto& [name, text] : files) renames.add(fresh / name, folder / name);
  } catch (const fs::filesystem_error&) {
    if (!renames.undo()) stage.keep();
    throw;
  }
  remove_emptied_folders(folder, previous);
}

}  // namespace

std::ifstream open_file(const fs::path& path, const Location& named_at) {
  std::error_code unreadable;
  if (fs::is_directory(path, unreadable)) {
    throw UserError(named_at, fmt::format("'{}' is a folder, not a file", path.string()));
  }
  std::ifstream file(path, std::ios::binary);
  if (file) return file;
  const bool is_missing = errno == ENOENT;
  const std::string cause = last_system_error();
  throw UserError(named_at, fmt::format("cannot read '{}': {}{}", path.string(), cause,
                                        is_missing ? suggest_neighbour(path) : ""));
}

std::string read_file(const fs::path& path, const Location& named_at, std::size_t max_bytes) {
  std::ifstream file = open_file(path, named_at);
  const auto refuse_above_limit = [&](std::uintmax_t size) {
    if (size <= max_bytes) return;
    throw UserError(named_at, fmt::format("'{}' is larger than the limit of {:g} MiB",
                                          path.string(), double(max_bytes) / mebibyte));
  };
  std::string text;
  if (fs::is_regular_file(path)) {
    const std::uintmax_t size = fs::file_size(path);
    refuse_above_limit(size);
    text.reserve(size);
  }
  std::array<char, 65536> chunk{};
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    text.append(chunk.data(), file.gcount());
    refuse_above_limit(text.size());
  }
  if (file.bad()) {
    throw UserError(named_at,
                    fmt::format("cannot read '{}': {}", path.string(), last_system_error()));
  }
  return text;
}

void write_file(const fs::path& path, std::string_view text) {
  std::error_code reported_on_opening;
  fs::create_directories(path.parent_path(), reported_on_opening);
  std::ofstream file(path, std::ios::binary);
  if (file << text) file.close();
  if (!file) throw UserError({path.string()}, "cannot write this file: " + last_system_error());
}

void write_folder(const fs::path& folder, const Files& files) {
  try {
    replace_content(folder, files);
  } catch (const fs::filesystem_error& error) {
    throw UserError({error.path1().string()}, "cannot write here: " + error.code().message());
  }
}

TemporaryFolder::TemporaryFolder(const fs::path& parent, std::string_view prefix) {
  std::string name = (parent / (std::string(prefix) + "XXXXXX")).string();
  if (mkdtemp(name.data()) == nullptr) {
    throw UserError({parent.string()}, "cannot write here: " + last_system_error());
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(path_, ignored);
}

}  // namespace rtlgen
