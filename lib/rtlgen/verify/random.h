#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "rtlgen/support/integer.h"

namespace rtlgen::stimulus {

/// Random choices that are the same on every platform. The standard fixes the engine's sequence,
/// but not what its distributions or std::shuffle make of it.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// One of 0 to count - 1.
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  /// A value of `range` that is less than 2^bits from the one closest to `anchor`.
  Integer within(const Range& range, const Integer& anchor, int bits);
  /// The same, with every magnitude of distance equally likely.
  Integer near(const Range& range, const Integer& anchor);
  /// The numbers 0 to count - 1 in any order.
  std::vector<std::size_t> order(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

}  // namespace rtlgen::stimulus
