#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace rtlgen {

/// A place in the user's generator, config or data. Line 0 stands for the whole file.
struct Location {
  std::string file;
  int line = 0;

  /// As a default argument, gives the place of the call.
  static Location here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
  /// "file:line", "file", or nothing.
  [[nodiscard]] std::string text() const;
  /// The same without the folder, for generated files, which must not depend on where they are
  /// made.
  [[nodiscard]] std::string brief() const;
};

/// What the user called a value, if anything, and where they made it.
struct Origin {
  std::string name;
  Location location;
};

/// A mistake in what the user asked for. `what()` reads "file:line: error: message".
class UserError : public std::runtime_error {
 public:
  UserError(Location location, std::string message);
  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  Location location_;
  std::string message_;
};

/// A fault in rtlgen itself.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Throws an InternalError unless `invariant` holds.
void ensure(bool invariant, std::string_view claim);

}  // namespace rtlgen
