#include "rtlgen/emit/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace rtlgen::emit {
namespace {

constexpr std::size_t kColumns = 100;
constexpr int kContinuation = 4;

void append_formula(std::string& text, const netlist::Formula& formula,
                    const std::vector<std::string>& inputs, const Operators& operators,
                    bool is_nested) {
  using Kind = netlist::Formula::Kind;
  if (formula.operands.empty()) {
    if (formula.kind == Kind::InvertedInput) text += operators.invert;
    text += inputs[formula.input];
    return;
  }
  const std::string_view gate = formula.kind == Kind::And  ? operators.conjoin
                                : formula.kind == Kind::Or ? operators.disjoin
                                                           : operators.differ;
  if (is_nested) text += '(';
  for (std::size_t i = 0; i < formula.operands.size(); ++i) {
    if (i > 0) text += gate;
    append_formula(text, *formula.operands[i], inputs, operators, true);
  }
  if (is_nested) text += ')';
}

}  // namespace

void Text::line(int indent, std::string_view code) {
  for (std::size_t margin = indent;; margin = indent + kContinuation) {
    std::size_t end = std::string_view::npos;
    if (margin + code.size() > kColumns) {
      end = code.rfind(' ', kColumns - margin);
      if (end == std::string_view::npos) end = code.find(' ');
    }
    text_.append(margin, ' ').append(code.substr(0, end)) += '\n';
    if (end == std::string_view::npos) return;
    code.remove_prefix(end + 1);
  }
}

void Text::list(int indent, std::string_view head, const std::vector<std::string>& items,
                std::string_view separator, std::string_view tail) {
  const std::string whole =
      std::string(head).append(join(items, std::string(separator) + " ")).append(tail);
  if (items.size() == 1 || indent + whole.size() <= kColumns) return line(indent, whole);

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
    text_ += declare(port);
    if (--left > 0) text_ += separator;
    if (!port.comment.empty()) text_ += fmt::format("  {} {}", marker, port.comment);
    text_ += '\n';
  }
}

std::string spell(const netlist::Formula& formula, const std::vector<std::string>& inputs,
                  const Operators& operators, bool is_nested) {
  std::string text;
  append_formula(text, formula, inputs, operators, is_nested);
  return text;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) text.append(i > 0 ? separator : "") += items[i];
  return text;
}

}  // namespace rtlgen::emit
