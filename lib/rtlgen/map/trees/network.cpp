#include "rtlgen/map/trees/network.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace rtlgen::map {

std::int64_t Lookup::least() const {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (std::uint64_t rows = care; rows != 0; rows &= rows - 1) {
    least = std::min(least, values[std::countr_zero(rows)]);
  }
  return least;
}

std::vector<std::uint64_t> Lookup::columns() const {
  const std::int64_t base = least();
  std::vector<std::uint64_t> truths;
  for (std::uint64_t rows = care; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    const auto value = static_cast<std::uint64_t>(values[row] - base);
    truths.resize(std::max<std::size_t>(truths.size(), std::bit_width(value)));
    for (std::uint64_t ones = value; ones != 0; ones &= ones - 1) {
      truths[std::countr_zero(ones)] |= std::uint64_t{1} << row;
    }
  }
  return truths;
}

double Lookup::sites() const {
  constexpr double kAdderSitesPerBit = 0.56;
  std::vector<std::uint64_t> truths = columns();
  std::erase(truths, 0);
  const auto bits = static_cast<double>(truths.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::erase(truths, input_truth(static_cast<int>(i)) & care);
  }
  std::ranges::sort(truths);
  const auto luts = std::unique(truths.begin(), truths.end()) - truths.begin();
  return kAdderSitesPerBit * bits +
         static_cast<double>(inputs.size() == kMaxLutInputs ? luts : (luts + 1) / 2);
}

std::uint64_t TreeNetwork::possible_rows(std::span<const Net> signals) const {
  const int count = static_cast<int>(signals.size());
  std::uint64_t rows = ~std::uint64_t{0} >> (64 - (1 << count));
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      if (signals[i] < signals[j] && is_test(signals[j]) &&
          operand(signals[i]) == operand(signals[j])) {
        rows &= input_truth(i) | ~input_truth(j);
      }
    }
  }
  return rows;
}

}  // namespace rtlgen::map
