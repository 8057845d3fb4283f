#include "rtlgen/support/error.h"

#include <filesystem>
#include <utility>

namespace rtlgen {

std::string Location::text() const {
  return line > 0 ? file + ":" + std::to_string(line) : file;
}

std::string Location::brief() const {
  return Location{std::filesystem::path(file).filename().string(), line}.text();
}

UserError::UserError(Location location, std::string message)
    : std::runtime_error((location.file.empty() ? "" : location.text() + ": ") +
                         "error: " + message),
      location_(std::move(location)),
      message_(std::move(message)) {}

void ensure(bool invariant, std::string_view claim) {
  if (!invariant) throw InternalError("internal error: expected that " + std::string(claim));
}

}  // namespace rtlgen
