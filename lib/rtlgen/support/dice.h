#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <random>

namespace rtlgen {

/// Chance for the searches. Unlike the standard distributions, it rolls the same everywhere.
class Dice {  // NOLINT(*-random-generator-seed): the same design must give the same bytes
 public:
  /// From 0 to limit - 1.
  template <std::integral Whole>
  Whole below(Whole limit) {
    return static_cast<Whole>(engine_() % static_cast<std::uint64_t>(limit));
  }
  bool one_in(int chances) { return below(chances) == 0; }
  const auto& pick(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::minstd_rand engine_;
};

}  // namespace rtlgen
