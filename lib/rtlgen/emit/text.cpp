#include "rtlgen/emit/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rtlgen::emit {
namespace {

constexpr std::size_t kColumns = 100;
constexpr int kContinuation = 4;
/// Large enough for the allocator to hand a freed page straight back to the system.
constexpr std::size_t kPageSize = 32 << 20;

}  // namespace

void Text::raw(std::string_view text) {
  if (page_.size() + text.size() > kPageSize) full_pages_.push_back(std::exchange(page_, {}));
  page_ += text;
}

std::string Text::take() && {
  full_pages_.push_back(std::move(page_));
  std::size_t size = 0;
  for (const std::string& page : full_pages_) size += page.size();
  std::string text;
  text.reserve(size);
  for (std::string& page : full_pages_) text += std::exchange(page, {});
  return text;
}

void Text::line(int indent, std::string_view code) {
  for (std::size_t margin = indent;; margin = indent + kContinuation) {
    std::size_t end = std::string_view::npos;
    if (margin + code.size() > kColumns) {
      end = code.rfind(' ', kColumns - margin);
      if (end == std::string_view::npos) end = code.find(' ');
    }
    page_.append(margin, ' ').append(code.substr(0, end));
    raw("\n");
    if (end == std::string_view::npos) return;
    code.remove_prefix(end + 1);
  }
}

void Text::list(int indent, std::string_view head, const std::vector<std::string>& items,
                std::string_view separator, std::string_view tail) {
  std::size_t width = indent + head.size() + tail.size();
  for (const std::string& item : items) width += item.size() + separator.size() + 1;
  if (items.size() == 1 || width <= kColumns + separator.size() + 1) {
    return line(indent,
                std::string(head).append(join(items, std::string(separator) + " ")).append(tail));
  }

  line(indent, head.substr(0, head.find_last_not_of(' ') + 1));
  rows(indent + kContinuation, items, separator, tail);
}

void Text::rows(int indent, const std::vector<std::string>& items, std::string_view separator,
                std::string_view tail) {
  std::string row;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string item = std::string(items[i]).append(i + 1 < items.size() ? separator : tail);
    if (!row.empty() && indent + row.size() + item.size() >= kColumns) {
      line(indent, row);
      row.clear();
    }
    row.append(row.empty() ? "" : " ").append(item);
  }
  line(indent, row);
}

void Text::comment(std::string_view marker, const netlist::Comment& comment) {
  if (!comment.is_heading) return raw(fmt::format("  {} {}\n", marker, comment.text));
  raw(fmt::format("\n{:-<{}}\n\n", fmt::format("  {} ---- {} ", marker, comment.text), kColumns));
}

void Text::ports(const netlist::Module& module, std::string (*declare)(const netlist::Signal&),
                 char separator, std::string_view marker) {
  auto left = std::ranges::count_if(module.signals, &netlist::Signal::is_port);
  for (const netlist::Signal& port : module.signals) {
    if (!port.is_port()) continue;
    raw(declare(port));
    if (--left > 0) raw({&separator, 1});
    if (!port.comment.empty()) raw(fmt::format("  {} {}", marker, port.comment));
    raw("\n");
  }
}

std::string spell(const netlist::Formula& formula, const std::vector<std::string>& inputs,
                  const Operators& operators, bool is_nested,
                  const netlist::Definitions* definitions) {
  const bool expands = definitions == nullptr && !formula.gates_only.empty();
  std::string text;
  for (const char symbol : expands ? formula.gates_only : formula.text) {
    switch (symbol) {
      case '~':
        text += operators.invert;
        break;
      case '&':
        text += operators.conjoin;
        break;
      case '|':
        text += operators.disjoin;
        break;
      case '^':
        text += operators.differ;
        break;
      case ',':
        text += ", ";
        break;
      case '(':
      case ')':
        text += symbol;
        break;
      default:
        text += definitions != nullptr && netlist::Formula::is_tally(symbol)
                    ? definitions->at(symbol).name
                    : inputs[symbol - '0'];
    }
  }
  return is_nested && (expands || formula.is_gate) ? "(" + text + ")" : text;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) text.append(i > 0 ? separator : "") += items[i];
  return text;
}

}  // namespace rtlgen::emit
