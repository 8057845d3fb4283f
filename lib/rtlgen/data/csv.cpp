#include "rtlgen/data/csv.h"

#include <csv.h>

#include <algorithm>
#include <array>
#include <istream>
#include <vector>

#include "rtlgen/support/files.h"

namespace rtlgen {
namespace {

constexpr std::size_t longest_row = 16 * mebibyte;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool ends_line(char c) {
  return c == '\n' || c == '\r';
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

/// Hands libcsv one line at a time, so that it finishes at most one row and we know on which line.
class CsvReader::Parser {
 public:
  Parser(std::istream& stream, std::string file) : stream_(stream), file_(std::move(file)) {
    ensure(csv_init(&libcsv_, CSV_STRICT | CSV_STRICT_FINI) == 0, "libcsv starts");
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&libcsv_); }

  bool next() {
    while (parse_row()) {
      cells_.clear();
      std::size_t start = 0;
      for (const std::size_t end : cell_ends_) {
        cells_.push_back(trimmed(std::string_view(cell_text_).substr(start, end - start)));
        start = end;
      }
      if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
    }
    return false;
  }

  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  [[nodiscard]] Location location() const { return {file_, first_line_}; }
  [[nodiscard]] char separator() const { return separator_; }

 private:
  static void on_cell(void* text, std::size_t size, void* parser) {
    auto& self = *static_cast<Parser*>(parser);
    self.cell_text_.append(static_cast<const char*>(text), size);
    self.cell_ends_.push_back(self.cell_text_.size());
  }

  static void on_row(int /*terminator*/, void* parser) {
    static_cast<Parser*>(parser)->row_is_whole_ = true;
  }

  bool parse_row() {
    cell_text_.clear();
    cell_ends_.clear();
    row_is_whole_ = false;
    row_bytes_ = 0;
    while (!row_is_whole_) {
      if (row_bytes_ == 0) first_line_ = lines_read_ + 1;
      if (!read_line()) {
        if (csv_fini(&libcsv_, on_cell, on_row, this) != 0) {
          throw UserError(location(), "a quote opens in this row and never closes");
        }
        return row_is_whole_;
      }
      const bool starts_row = row_bytes_ == 0;
      if (starts_row && line_.find_first_not_of(" \t\r\n") == std::string::npos) continue;
      if (starts_row && !separator_is_known_) choose_separator();
      row_bytes_ += line_.size();
      if (csv_parse(&libcsv_, line_.data(), line_.size(), on_cell, on_row, this) != line_.size()) {
        throw UserError(location(), "a quote in this row is in the middle of a cell");
      }
    }
    return true;
  }

  /// Goes by the first line with a separator. Beside a semicolon, a comma is part of a number.
  void choose_separator() {
    std::string unquoted;
    bool is_quoted = false;
    for (const char c : line_) {
      is_quoted ^= c == '"';
      if (!is_quoted) unquoted += c;
    }
    for (const char candidate : {';', ',', '\t'}) {
      if (unquoted.find(candidate) == std::string::npos) continue;
      separator_ = candidate;
      separator_is_known_ = true;
      csv_set_delim(&libcsv_, candidate);
      return;
    }
  }

  /// A line with its ending, which is LF, CR LF or CR.
  bool read_line() {
    const bool follows_return = line_.ends_with('\r');
    line_.clear();
    if (follows_return && fill() && unread_.front() == '\n') unread_.remove_prefix(1);
    while ((line_.empty() || !ends_line(line_.back())) && fill()) {
      const std::size_t length = std::ranges::find_if(unread_, ends_line) - unread_.begin();
      line_ += unread_.substr(0, length + 1);
      unread_.remove_prefix(std::min(length + 1, unread_.size()));
      if (row_bytes_ + line_.size() > longest_row) {
        throw UserError(location(), "this row is longer than the limit of 16 MiB");
      }
    }
    if (lines_read_++ == 0 && line_.starts_with(byte_order_mark)) {
      line_.erase(0, byte_order_mark.size());
    }
    return !line_.empty();
  }

  /// Whether there is more to read.
  bool fill() {
    if (!unread_.empty()) return true;
    stream_.read(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
    if (stream_.bad()) throw UserError(location(), "the file could not be read to its end");
    unread_ = {buffer_.data(), static_cast<std::size_t>(stream_.gcount())};
    if (unread_.find('\0') != std::string_view::npos) {
      throw UserError({file_},
                      "this is not plain text (it may be UTF-16, a workbook or an archive); "
                      "save it as CSV in UTF-8");
    }
    return !unread_.empty();
  }

  std::istream& stream_;
  std::string file_;
  std::array<char, 65536> buffer_{};
  std::string_view unread_;
  std::string line_;
  int lines_read_ = 0;

  csv_parser libcsv_{};
  char separator_ = ',';
  bool separator_is_known_ = false;

  int first_line_ = 0;
  std::size_t row_bytes_ = 0;
  bool row_is_whole_ = false;
  std::string cell_text_;
  std::vector<std::size_t> cell_ends_;
  std::vector<std::string_view> cells_;
};

CsvReader::CsvReader(std::istream& stream, std::string file)
    : parser_(std::make_unique<Parser>(stream, std::move(file))) {}

CsvReader::~CsvReader() = default;

bool CsvReader::next() {
  return parser_->next();
}

std::span<const std::string_view> CsvReader::cells() const {
  return parser_->cells();
}

Location CsvReader::location() const {
  return parser_->location();
}

char CsvReader::separator() const {
  return parser_->separator();
}

std::string csv_cell(std::string_view text) {
  if (text.find_first_of(",;\"\t\r\n ") == std::string_view::npos) return std::string(text);
  std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(cell.data(), cell.size(), text.data(), text.size());
  return cell;
}

}  // namespace rtlgen
