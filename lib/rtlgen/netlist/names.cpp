#include "rtlgen/netlist/names.h"

#include <algorithm>

#include "rtlgen/netlist/reserved_words.h"

namespace rtlgen {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_alphanumeric(char c) {
  return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z');
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

/// VHDL's rule is the strictest: a letter first, and underscores only singly and inside.
std::string identifier(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (is_alphanumeric(c)) {
      if (result.empty() && is_digit(c)) result += 'n';
      result += c;
    } else if (!result.empty() && result.back() != '_') {
      result += '_';
    }
  }
  result.resize(std::min(result.size(), NameTable::kMaxLength));
  if (result.ends_with('_')) result.pop_back();
  return result;
}

bool is_reserved(std::string_view name) {
  return is_reserved_in_verilog(name) || is_reserved_in_vhdl(lower_case(name));
}

}  // namespace

bool NameTable::is_free(std::string_view name) const {
  return !name.empty() && identifier(name) == name && !is_reserved(name) &&
         !last_suffix_.contains(lower_case(name));
}

std::string NameTable::claim(std::string_view wanted, std::string_view fallback) {
  std::string stem = identifier(wanted);
  if (stem.empty()) stem = fallback;
  const auto [entry, is_new] = last_suffix_.try_emplace(lower_case(stem), 0);
  if (is_new && !is_reserved(stem)) return stem;
  for (int& suffix = entry->second;;) {
    std::string name = stem + "_" + std::to_string(++suffix);
    if (last_suffix_.try_emplace(lower_case(name), 0).second) return name;
  }
}

std::string comment_text(std::string_view text) {
  constexpr std::string_view kHarmless = ".:-+";
  std::string result(text.substr(0, 2 * NameTable::kMaxLength));
  for (char& c : result) {
    if (!is_alphanumeric(c) && kHarmless.find(c) == std::string_view::npos) c = '_';
  }
  return result;
}

}  // namespace rtlgen
