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

Signal fold(const Site& site, const Array& array,
            Signal (*combine)(const Operand&, const Operand&)) {
  return reduce(array.elements(),
                [&](const Signal& a, const Signal& b) { return combine(site.here(a), b); });
}

Array as_flags(const Site& site, const Array& array) {
  return array.map([&](const Signal& element) { return site.flag(element, "each element"); });
}

struct Candidate {
  Signal value;
  Signal position;
};

std::vector<Candidate> candidates(const Site& site, const Array& array) {
  std::vector<Candidate> result;
  for (const Signal& element : array) result.push_back({element, site.constant(result.size())});
  return result;
}

Signal first_extreme(const Array& array, Signal (*beats)(const Operand&, const Operand&),
                     Signal (*extreme)(const Operand&, const Operand&), const Location& location) {
  const Site site = site_of(array, location);
  const auto winner = [&](const Candidate& early, const Candidate& late) {
    const Signal late_wins = beats(site.here(late.value), early.value);
    return Candidate{extreme(site.here(late.value), early.value),
                     select(site.here(late_wins), late.position, early.position)};
  };
  return reduce(candidates(site, array), winner).position;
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
  std::vector<Candidate> entries = candidates(site, as_flags(site, flags));
  entries.push_back({site.constant(1), site.constant(flags.size())});
  const auto winner = [&](const Candidate& early, const Candidate& late) {
    const Operand found = site.here(early.value);
    return Candidate{found | late.value, select(found, early.position, late.position)};
  };
  return reduce(std::move(entries), winner).position;
}

}  // namespace rtlgen
