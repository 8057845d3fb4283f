#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <random>

namespace rtlgen {

/// Random choices that are the same on every platform. The standard fixes the engine's sequence,
/// but not what its distributions make of it.
class Dice {
 public:
  explicit Dice(std::uint64_t seed = 0) : engine_(seed) {}

  std::uint64_t word() { return engine_(); }
  /// From 0 to limit - 1.
  template <std::integral Whole>
  Whole below(Whole limit) {
    return static_cast<Whole>(word() % static_cast<std::uint64_t>(limit));
  }
  bool one_in(int chances) { return below(chances) == 0; }
  const auto& pick(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rtlgen
