#include "rtlgen/support/suggest.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace rtlgen {
namespace {

constexpr std::size_t most_edits = 3;
constexpr std::size_t longest_name = 256;

bool same_letter(unsigned char a, unsigned char b) {
  return std::tolower(a) == std::tolower(b);
}

/// Insertions, deletions, replacements and swaps of neighbours. Letter case is free.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> two_above(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replace});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string>& candidates) {
  if (typed.size() > longest_name) return std::nullopt;
  std::optional<std::string> nearest;
  std::size_t to_beat = std::min((typed.size() + 1) / 3, most_edits) + 1;
  for (const std::string& candidate : candidates) {
    if (const std::size_t edits = edits_between(typed, candidate); edits < to_beat) {
      nearest = candidate;
      to_beat = edits;
    }
  }
  if (nearest || typed.size() < 3) return nearest;
  // A name that lost its ending, such as a unit.
  const auto longer = std::ranges::find_if(
      candidates, [&](const std::string& candidate) { return candidate.starts_with(typed); });
  return longer == candidates.end() ? std::nullopt : std::optional(*longer);
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates) {
  if (const auto nearest = nearest_name(typed, candidates)) {
    return "; did you mean '" + *nearest + "'?";
  }
  return candidates.empty() ? "" : "; the choices are " + list_names(candidates);
}

std::string list_names(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i) {
    text += (i > 0 ? ", " : "") + names[i];
  }
  if (names.size() > most) text += " and " + std::to_string(names.size() - most) + " more";
  return text;
}

}  // namespace rtlgen
