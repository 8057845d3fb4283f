#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <span>

namespace rtlgen {

/// One wire of a circuit.
using Net = std::uint32_t;
inline constexpr Net kZero = 0;
inline constexpr Net kOne = 1;

inline constexpr int kMaxLutInputs = 6;
using Support = boost::container::static_vector<Net, kMaxLutInputs>;

/// A Boolean function of a few nets, in a normal form: the inputs ascend, none is a constant, and
/// each one matters. Equal functions therefore compare equal.
struct Function {
  Support inputs;
  /// Bit `row` is the value when input i has bit i of `row`. The pattern repeats to fill 64 bits,
  /// so that bitwise operators apply whatever the number of inputs.
  std::uint64_t truth = 0;

  static Function constant(bool value) { return {{}, value ? ~std::uint64_t{0} : 0}; }
  static Function of(Net net);
  /// Brings any table into the normal form; only its first 2^inputs bits are read.
  static Function from_table(std::span<const Net> inputs, std::uint64_t truth);

  [[nodiscard]] int size() const { return static_cast<int>(inputs.size()); }
  [[nodiscard]] bool is_constant() const { return inputs.empty(); }
  /// True if it passes one input through, and so needs no LUT.
  [[nodiscard]] bool is_wire() const;
  [[nodiscard]] bool at(unsigned row) const { return ((truth >> row) & 1) != 0; }
  /// The truth table over `wider`, which holds all the inputs, in any order.
  [[nodiscard]] std::uint64_t truth_over(std::span<const Net> wider) const;
  /// The function with one input held at `value`.
  [[nodiscard]] Function cofactor(Net input, bool value) const;

  bool operator==(const Function&) const = default;
  bool operator<(const Function& other) const;
};

/// The truth table of input `index` alone.
std::uint64_t input_truth(int index);
/// A truth table with input `index` held at `value`.
std::uint64_t cofactor_truth(std::uint64_t truth, int index, bool value);
/// Applies a table to 64 rows at once, given the truth table of each of its inputs.
std::uint64_t substitute(std::uint64_t truth, std::span<const std::uint64_t> inputs);
inline std::span<const Net> view(const Support& nets) {
  return {nets.data(), nets.size()};
}
/// How many nets the functions read between them.
int joint_size(const Function& a, const Function& b);

/// The operands of these may have at most kMaxLutInputs inputs between them.
Function operator~(Function a);
Function operator&(const Function& a, const Function& b);
Function operator|(const Function& a, const Function& b);
Function operator^(const Function& a, const Function& b);

}  // namespace rtlgen
