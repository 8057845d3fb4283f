#include <utility>

#include "rtlgen/builder/array.h"
#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/workspace.h"

namespace rtlgen {
namespace {

Site site_of(const Array& array, const Location& location) {
  return {array.elements().front().workspace(), location};
}

// Reduces in a balanced tree. `combine` always gets the earlier item first.
template <class Item, class Combine>
Item reduce(std::vector<Item> items, Combine combine) {
  while (items.size() > 1) items = combine_pairs(items, combine);
  return items.front();
}

using Operator = Signal (*)(const Operand&, const Operand&);

Signal fold(const Site& site, const Array& array, Operator combine) {
  return reduce(array.elements(),
                [&](const Signal& a, const Signal& b) { return combine(site.here(a), b); });
}

Array as_flags(const Site& site, const Array& array) {
  return array.map([&](const Signal& element) { return site.flag(element, "each element"); });
}

/// The value beside the first flag that is set, or else the last value, which has no flag.
Signal select_first(const Site& site, const std::vector<Signal>& flags,
                    const std::vector<Signal>& values) {
  struct Choice {
    Signal flag;
    Signal value;
  };
  std::vector<Choice> choices;
  for (std::size_t i = 0; i < values.size(); ++i) {
    choices.push_back({i < flags.size() ? flags[i] : site.constant(1), values[i]});
  }
  const auto earlier = [&](const Choice& early, const Choice& late) {
    const Operand found = site.here(early.flag);
    return Choice{found | late.flag, select(found, early.value, late.value)};
  };
  return reduce(std::move(choices), earlier).value;
}

std::vector<Signal> numbers_below(const Site& site, std::size_t count) {
  std::vector<Signal> numbers;
  while (numbers.size() < count) numbers.push_back(site.constant(numbers.size()));
  return numbers;
}

/// For each value but the last, a flag that no later one beats it. The first such is the winner.
std::vector<Signal> unbeaten(const Site& site, const std::vector<Signal>& values, Operator beats) {
  std::vector<Signal> flags;
  for (auto early = values.begin(); early + 1 != values.end(); ++early) {
    std::vector<Signal> losses;
    for (auto late = early + 1; late != values.end(); ++late) {
      losses.push_back(beats(site.here(*late), *early));
    }
    flags.push_back(!site.here(fold(site, Array(losses), operator|)));
  }
  return flags;
}

/// Compares all pairs at once, which takes the time of one comparison. A long array plays a
/// tournament between neighbours first.
Signal first_extreme(const Array& array, Operator beats, Operator extreme,
                     const Location& location) {
  // Beyond this, a round of the tournament saves LUTs, and at 240 MHz costs no cycle.
  constexpr std::size_t kMostComparedAtOnce = 5;
  struct Candidate {
    Signal value;
    Signal position;
  };
  const Site site = site_of(array, location);
  std::vector<Candidate> candidates;
  for (const Signal& element : array) {
    candidates.push_back({element, site.constant(candidates.size())});
  }
  const auto winner = [&](const Candidate& early, const Candidate& late) {
    const Signal late_wins = beats(site.here(late.value), early.value);
    return Candidate{extreme(site.here(late.value), early.value),
                     select(site.here(late_wins), late.position, early.position)};
  };
  while (candidates.size() > kMostComparedAtOnce) candidates = combine_pairs(candidates, winner);

  std::vector<Signal> values;
  std::vector<Signal> positions;
  for (const Candidate& candidate : candidates) {
    values.push_back(candidate.value);
    positions.push_back(candidate.position);
  }
  return select_first(site, unbeaten(site, values, beats), positions);
}

}  // namespace

Signal sum(const Array& array, const Location& location) {
  const int fraction_bits = finest(array.elements());
  op::Sum total;
  for (const Signal& element : array) {
    total.weights.push_back(power_of_two(fraction_bits - element.fraction_bits()));
  }
  return site_of(array, location).add(std::move(total), array.elements(), fraction_bits);
}

Signal min(const Array& array, const Location& location) {
  return fold(site_of(array, location), array, min);
}

Signal max(const Array& array, const Location& location) {
  return fold(site_of(array, location), array, max);
}

Signal argmin(const Array& array, const Location& location) {
  return first_extreme(array, operator<, min, location);
}

Signal argmax(const Array& array, const Location& location) {
  return first_extreme(array, operator>, max, location);
}

Signal any(const Array& flags, const Location& location) {
  const Site site = site_of(flags, location);
  return fold(site, as_flags(site, flags), operator|);
}

Signal all(const Array& flags, const Location& location) {
  const Site site = site_of(flags, location);
  return fold(site, as_flags(site, flags), operator&);
}

Signal first_true(const Array& flags, const Location& location) {
  const Site site = site_of(flags, location);
  return select_first(site, as_flags(site, flags).elements(),
                      numbers_below(site, flags.size() + 1));
}

}  // namespace rtlgen
