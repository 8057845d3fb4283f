#pragma once

#include <vector>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/device/device.h"

namespace rtlgen {

/// As Cell::for_each_input, but a ROM's address goes to each of its blocks.
template <class Visitor>
void for_each_input_pin(const Cell& cell, const Device& device, Visitor visit) {
  const auto* rom = cell.as<cell::Rom>();
  int copies = rom != nullptr ? device.block_ram.blocks(rom->address_bits(), rom->width()) : 1;
  while (copies-- > 0) cell.for_each_input(visit);
}

/// Calls `visit(net)` once for each load that a cell puts on a net. A wire that is a position's
/// `propagate` is two loads: the sum's gate and the carry's multiplexer.
template <class Visitor>
void for_each_load(const Cell& cell, const Device& device, Visitor visit) {
  for_each_input_pin(cell, device, visit);
  if (const auto* chain = cell.as<cell::Chain>()) {
    for (const auto& position : chain->positions) {
      if (position.propagate.is_wire()) visit(position.propagate.inputs[0]);
    }
  }
}

/// Where a chain's function equals a LUT cell's, synthesis keeps one LUT and gives it both sets of
/// loads, if the two read the same registers.
struct MergedLoad {
  Net lut;
  CellId chain;
  int loads;
};
std::vector<MergedLoad> merged_loads(const Circuit& circuit);

/// The loads on the reset, which no enable exceeds: the state, and the registers that carry
/// `valid`.
inline int reset_loads(int state_bits, int latency) {
  return state_bits > 0 ? state_bits + latency : 0;
}

inline bool is_state(const Cell& cell) {
  return cell.as<cell::State>() != nullptr;
}

inline bool is_parameter(const Cell& cell) {
  const auto* input = cell.as<cell::Input>();
  return input != nullptr && input->is_parameter;
}

inline bool is_logic(const Cell& cell) {
  return cell.as<cell::Lut>() != nullptr || cell.as<cell::Chain>() != nullptr;
}

}  // namespace rtlgen
