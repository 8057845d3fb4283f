#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "rtlgen/circuit/circuit.h"

namespace rtlgen::netlist {

/// A module that holds one ROM. It takes `address` at the rising edge of `clk`, and gives `data`.
struct RomModule {
  std::string name;
  const cell::Rom* rom = nullptr;

  [[nodiscard]] std::size_t depth() const { return rom->columns.front().size(); }
  /// The word at `address` in binary, highest digit first.
  [[nodiscard]] std::string digits(std::size_t address) const;
};

/// The module of each ROM in a circuit whose top module is called `design`.
std::map<CellId, RomModule> rom_modules(const Circuit& circuit, const std::string& design);

}  // namespace rtlgen::netlist
