#pragma once

#include <optional>
#include <span>

#include "rtlgen/graph/ops.h"
#include "rtlgen/map/trees/build.h"
#include "rtlgen/map/trees/plan.h"

namespace rtlgen::map {

/// A whole sum of trees as one table. Each operand adds to the address either the bits of its own
/// that the tests can tell apart, or the number of its bin, whichever is shorter.
class FullTable {
 public:
  static constexpr int kMostAddressBits = 16;

  FullTable(const std::vector<Test>& tests, std::span<const Feature> features);

  [[nodiscard]] int address_bits() const;
  /// The tests that the bins need.
  [[nodiscard]] int test_count() const;
  /// The sum for each address. There must be at most kMostAddressBits.
  [[nodiscard]] std::vector<Integer> contents(const std::vector<DecisionTree>& trees) const;
  [[nodiscard]] Word address(Logic& logic, std::span<const Feature> features,
                             const Tester& test) const;

 private:
  struct Field {
    Range range;
    std::vector<Integer> thresholds;
    int bits = 0;
    std::optional<int> lowest_raw_bit;  // if the operand's own bits are used

    /// Some value of the operand that gives this part of an address.
    [[nodiscard]] Integer example(std::size_t code) const;
  };

  std::vector<Field> fields_;
};

}  // namespace rtlgen::map
