#pragma once

#include <string>
#include <string_view>

#include "rtlgen/support/error.h"

namespace rtlgen {

using Picoseconds = int;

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

  /// One of the tables that ship with rtlgen.
  static Device named(std::string_view name, const Location& location = Location::here());
  /// Reads a table from its TOML text; `file` is for messages.
  static Device parse(std::string_view text, const std::string& file);

  /// The delay of a net that has `fanout` loads.
  [[nodiscard]] Picoseconds route(int fanout) const;
};

}  // namespace rtlgen
