#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "rtlgen/circuit/function.h"
#include "rtlgen/support/integer.h"

namespace rtlgen::map {

/// operand >= threshold.
struct Test {
  int operand = 0;
  Integer threshold;

  bool operator==(const Test&) const = default;
  bool operator<(const Test& other) const {
    return operand != other.operand ? operand < other.operand : threshold < other.threshold;
  }
};

/// A table of numbers, addressed by a few signals.
struct Lookup {
  using Columns = boost::container::static_vector<std::uint64_t, 64>;

  Support inputs;
  std::array<std::int64_t, 1 << kMaxLutInputs> values{};
  std::uint64_t care = 0;  // the rows that can occur

  /// Appends those of `signals` that are not yet inputs.
  void include(const Support& signals);
  [[nodiscard]] std::int64_t least() const;
  /// For each bit of (value - least), lowest first, its truth table on the rows that can occur.
  [[nodiscard]] Columns columns() const;
  /// What the table and its share of the adders take.
  [[nodiscard]] double sites() const;
};

/// A sum of trees, restated as a sum of LUT-sized tables. Signals are numbered like nets: first
/// the two constants, then the tests in order, then the gates.
struct TreeNetwork {
  static constexpr Net kFirstTest = 2;

  std::vector<Test> tests;
  std::vector<Function> gates;
  std::vector<Lookup> lookups;

  [[nodiscard]] Net first_gate() const { return kFirstTest + static_cast<Net>(tests.size()); }
  [[nodiscard]] Net signal_count() const { return first_gate() + static_cast<Net>(gates.size()); }
  [[nodiscard]] bool is_test(Net signal) const { return signal < first_gate(); }
  [[nodiscard]] int operand(Net test) const { return tests[test - kFirstTest].operand; }
  /// Of the gates, the tables and their adders.
  [[nodiscard]] double sites() const;
  /// The rows over `signals` that can occur: a higher threshold implies a lower one.
  [[nodiscard]] std::uint64_t possible_rows(std::span<const Net> signals) const;
};

}  // namespace rtlgen::map
