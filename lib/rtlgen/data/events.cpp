#include "rtlgen/data/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <ostream>
#include <utility>

#include "rtlgen/data/columns.h"

namespace rtlgen {
namespace {

using Cells = std::span<const std::string_view>;

std::optional<std::int64_t> plain_integer(std::string_view cell) {
  std::int64_t value = 0;
  const char* const begin = std::to_address(cell.begin());
  const char* const end = begin + cell.size();
  const auto [stop, error] = std::from_chars(begin, end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::optional<Fraction> parse_number(std::string_view cell, char separator) {
  if (cell == "True" || cell == "TRUE" || cell == "true") return Fraction{1};
  if (cell == "False" || cell == "FALSE" || cell == "false") return Fraction{0};
  std::string text(cell);
  if (separator != ',') std::ranges::replace(text, ',', '.');
  return Fraction::parse(text);
}

/// 1234 for "1.234" or "1,234", in case the mark is between thousands.
std::optional<std::int64_t> as_thousands(std::string_view cell) {
  const std::size_t sign = cell.starts_with('-') ? 1 : 0;
  const std::size_t mark = cell.find_first_of(".,");
  if (mark <= sign || mark > sign + 3 || cell.size() != mark + 4 || cell[sign] == '0') return {};
  return plain_integer(std::string(cell).erase(mark, 1));
}

Cells without_blank_end(Cells cells) {
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells;
}

bool counts_from_zero(Cells cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return true;
}

std::string quoted(std::string_view cell) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}{}'", cell.substr(0, longest), cell.size() > longest ? "..." : "");
}

}  // namespace

EventReader::EventReader(std::istream& stream, const std::string& file, const Graph& graph,
                         const std::vector<std::string>& port_names)
    : csv_(stream, file), graph_(graph) {
  read_header(file, port_names);
}

void EventReader::read_header(const std::string& file, const std::vector<std::string>& port_names) {
  if (graph_.inputs().empty()) throw UserError({file}, "the design has no inputs to read");
  std::vector<InputNames> names;
  for (const Port& port : graph_.inputs()) {
    const std::string& name = port.origin.name;
    names.push_back({name, port_names.empty() ? name : port_names.at(names.size())});
  }
  const auto is_number = [&](std::string_view cell) {
    return parse_number(cell, csv_.separator()).has_value();
  };
  const auto is_title = [&](Cells cells) {
    return names.size() > 1 && cells.size() == 1 && !is_number(cells[0]);
  };

  std::optional<Location> title;
  while (true) {
    if (!csv_.next()) {
      if (!title) throw UserError({file}, "the file is empty");
      throw UserError(*title, fmt::format("the file has one column, but the design has {} inputs; "
                                          "put commas between the columns",
                                          names.size()));
    }
    if (!is_title(without_blank_end(csv_.cells()))) break;
    if (!title) title = csv_.location();
  }

  const Cells first = without_blank_end(csv_.cells());
  row_length_ = first.size();
  // A row of data with a bad cell must not pass for a header, and so be lost.
  holds_event_ = !first[0].empty() && std::ranges::any_of(first, is_number) &&
                 std::ranges::none_of(names, [&](const InputNames& input) {
                   return std::ranges::count(first, input.user) > 0;
                 });
  if (!holds_event_) {
    columns_ = match_columns(first, names, csv_.location());
    const bool is_numbered = counts_from_zero(first.subspan(1));
    const bool is_data = first[0].empty() && std::ranges::all_of(first.subspan(1), is_number);
    if (is_data && !is_numbered) refuse(graph_.inputs().front(), "the cell is empty");
    return;
  }
  if (counts_from_zero(first)) {
    throw UserError(csv_.location(),
                    "the first row counts up from 0, so it could be column numbers or an event; "
                    "start the file with a row of names");
  }
  if (first.size() != names.size()) {
    throw UserError(csv_.location(),
                    fmt::format("the file has no header, and the number of columns ({}) is not the "
                                "number of inputs ({}); start it with a row of names",
                                first.size(), names.size()));
  }
  columns_.resize(names.size());
  std::iota(columns_.begin(), columns_.end(), 0);
}

bool EventReader::read(Row& event) {
  if (!std::exchange(holds_event_, false) && !csv_.next()) return false;
  ++row_;
  check_row_length();
  const Cells cells = csv_.cells();
  const std::vector<Port>& ports = graph_.inputs();
  event.resize(ports.size());
  for (std::size_t i = 0; i < ports.size(); ++i) event[i] = counts(cells[columns_[i]], ports[i]);
  return true;
}

void EventReader::check_row_length() const {
  const Cells cells = csv_.cells();
  if (cells.size() >= row_length_ && without_blank_end(cells).size() <= row_length_) return;
  throw UserError(csv_.location(), fmt::format("row {} has {} cell{}, but the file has {} column{}",
                                               row_, cells.size(), cells.size() == 1 ? "" : "s",
                                               row_length_, row_length_ == 1 ? "" : "s"));
}

Integer EventReader::counts(std::string_view cell, const Port& port) const {
  const Type& type = port.type;
  const auto plain = type.fraction_bits == 0 ? plain_integer(cell) : std::nullopt;
  Integer value = plain ? Integer(*plain)
                        : round_to_counts(number(cell, port), type.fraction_bits, type.rounding);
  if (type.overflow == Overflow::Saturate || type.overflow == Overflow::SaturateSymmetric) {
    value = fit(value, type).value_or(value);
  }
  const Range& range = graph_[port.node].range;
  if (!range.contains(value)) {
    refuse(port, fmt::format("{} is outside {} to {}, the range of this {} input", quoted(cell),
                             to_decimal(range.lo, type.fraction_bits),
                             to_decimal(range.hi, type.fraction_bits), type.text()));
  }
  return value;
}

Fraction EventReader::number(std::string_view cell, const Port& port) const {
  if (cell.empty()) refuse(port, "the cell is empty");
  const auto value = parse_number(cell, csv_.separator());
  if (!value) refuse(port, quoted(cell) + " is not a number; write it like 1234.5");

  // Semicolons come from regions that differ on whether 1.234 is about one or about a thousand.
  const auto thousands = csv_.separator() == ',' ? std::nullopt : as_thousands(cell);
  if (!thousands || (csv_.separator() == '\t' && cell.find('.') != std::string_view::npos)) {
    return *value;
  }
  const Integer larger = round_to_counts({*thousands}, port.type.fraction_bits, Rounding::Down);
  if (graph_[port.node].range.contains(larger)) {
    refuse(port, fmt::format("{} could be {} or a decimal; write {} or {}0", quoted(cell),
                             *thousands, *thousands, cell));
  }
  return *value;
}

void EventReader::refuse(const Port& port, std::string_view cause) const {
  throw UserError(csv_.location(),
                  fmt::format("row {}, column '{}': {}", std::max<std::size_t>(row_, 1),
                              port.origin.name, cause));
}

EventWriter::EventWriter(std::ostream& stream, const std::vector<Port>& ports)
    : stream_(stream), ports_(ports) {
  for (const Port& port : ports) {
    stream << (&port == ports.data() ? "" : ",") << csv_cell(port.origin.name);
  }
  stream << '\n';
}

void EventWriter::write(const Row& event) {
  line_.clear();
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    if (i > 0) line_ += ',';
    line_ += to_decimal(event[i], ports_[i].type.fraction_bits);
  }
  line_ += '\n';
  stream_ << line_;
}

}  // namespace rtlgen
