#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace rtlgen::netlist {

/// A function of how many of its inputs are 1. Adders are made of these, and their formulas are
/// long, so the RTL defines each one once and calls it by name.
struct Tally {
  std::string name;
  int inputs = 0;
  std::uint64_t truth = 0;
};

/// All of them: at_least_2_of_3 to at_least_5_of_6, and count_bit_1_of_4 to count_bit_1_of_6.
std::span<const Tally> tallies();

/// How a function of as many inputs is made from a tally.
struct TallyUse {
  std::uint8_t tally = 0;            // an index into tallies()
  std::uint8_t inverted_inputs = 0;  // a bit for each
  bool is_inverted = false;
};

/// The use with the fewest inversions that gives `truth`, a function of its first inputs.
std::optional<TallyUse> find_tally(std::uint64_t truth);

}  // namespace rtlgen::netlist
