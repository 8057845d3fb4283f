#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/support/error.h"

namespace rtlgen {

using Picoseconds = int;

/// One block of RAM, read with no output register.
struct BlockRam {
  int fewest_address_bits = 0;
  std::vector<int> widths;  // of a word, with that many address bits, one more, and so on
  Picoseconds clock_to_q = 0;
  Picoseconds setup = 0;

  [[nodiscard]] int most_address_bits() const;
  /// How many blocks, side by side, hold a table that is no deeper than one block.
  [[nodiscard]] int blocks(int address_bits, int width) const;
};

/// The shape and the delays of one FPGA family's logic, from a table in `constraints`.
struct Device {
  std::string name;
  std::string origin;  // where the figures come from, and what they were checked against

  int lut_inputs = 0;
  int shared_lut_inputs = 0;  // two functions of this many inputs between them fit one site

  Picoseconds clock_to_q = 0;
  Picoseconds setup = 0;
  Picoseconds lut = 0;
  Picoseconds route_base = 0;
  Picoseconds route_per_doubling = 0;
  Picoseconds carry_enter = 0;
  Picoseconds carry_per_bit = 0;
  Picoseconds carry_leave = 0;

  BlockRam block_ram;

  /// One of the tables that ship with rtlgen.
  static Device named(std::string_view name, const Location& location = Location::here());
  /// Reads a table from its TOML text; `file` is for messages.
  static Device parse(std::string_view text, const std::string& file);

  /// The delay of a net that has `fanout` loads.
  [[nodiscard]] Picoseconds route(int fanout) const;
};

}  // namespace rtlgen
