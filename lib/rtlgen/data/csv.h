#pragma once

#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "rtlgen/support/error.h"

namespace rtlgen {

/// Splits a stream of CSV text into rows of cells. The separator is a comma, a semicolon or a tab.
class CsvReader {
 public:
  /// `stream` must outlive the reader. `file` is what messages call it.
  CsvReader(std::istream& stream, std::string file);
  ~CsvReader();

  /// Moves to the next row that is not blank. False at the end of the stream.
  bool next();
  /// The row's cells, without quotes or the spaces around them. They last until `next`.
  [[nodiscard]] std::span<const std::string_view> cells() const;
  /// Where the row starts.
  [[nodiscard]] Location location() const;
  [[nodiscard]] char separator() const;

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// `text` as one cell, in quotes if it needs them.
std::string csv_cell(std::string_view text);

}  // namespace rtlgen
