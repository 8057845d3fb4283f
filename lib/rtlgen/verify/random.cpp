#include "rtlgen/verify/random.h"

#include <algorithm>
#include <numeric>

namespace rtlgen::stimulus {

Integer Random::within(const Range& range, const Integer& anchor, int bits) {
  const Integer centre = std::clamp(anchor, range.lo, range.hi);
  const Integer reach = power_of_two(bits) - 1;
  const Integer lo = std::max(range.lo, centre - reach);
  const Integer count = std::min(range.hi, centre + reach) - lo + 1;
  // Sixteen spare bits make the remainder as good as uniform.
  Integer draw = word();
  for (int drawn = 64; drawn < bits + 17; drawn += 64) draw = (draw << 64U) + word();
  return lo + draw % count;
}

Integer Random::near(const Range& range, const Integer& anchor) {
  return within(range, anchor, static_cast<int>(below(bit_length(range.hi - range.lo) + 1)));
}

std::vector<std::size_t> Random::order(std::size_t count) {
  std::vector<std::size_t> result(count);
  std::iota(result.begin(), result.end(), 0);
  for (std::size_t left = count; left > 1; --left) std::swap(result[left - 1], result[below(left)]);
  return result;
}

}  // namespace rtlgen::stimulus
