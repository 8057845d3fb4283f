#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/device/target.h"

namespace rtlgen {

/// One of the user's signals on a timing path.
struct PathStep {
  Origin origin;
  int cycle = 0;
  Picoseconds arrival = 0;  // since the clock edge that began the cycle
};

/// The cycle of every cell. Cycle 0 ends at the first clock edge.
struct Schedule {
  int latency = 0;                // of the outputs that have no `ready_at`; of the last, if all do
  std::vector<int> cell_cycle;    // an Input's or a Rom's is the cycle in which its data arrives
  std::vector<int> output_cycle;  // the cycle in which each output port holds its value
  /// For each net, the longest delay line that it can need: 0 for constants and parameters, 1 for
  /// logic that reads nothing else, and no limit for the rest.
  std::vector<int> longest_delay;

  int register_bits = 0;
  Picoseconds period = 0;  // the estimated longest path, register overhead included
  std::vector<PathStep> critical_path;

  /// The cycle in which a cell reads its inputs.
  [[nodiscard]] int read_cycle(const Circuit& circuit, CellId id) const {
    return cell_cycle[id] - circuit.cells[id].lag();
  }
  /// How many registers lie between the driver of `net` and a reader in `cycle`.
  [[nodiscard]] int delay(const Circuit& circuit, Net net, int cycle) const;
};

/// The least latency at the target's clock, whatever its budget. Nothing if no latency would do:
/// a cell or a feedback loop is slower than the clock, or an output cannot meet its `ready_at`.
std::optional<int> fewest_cycles(const Circuit& circuit, const Target& target);

/// For each cell, how much later it could finish with `latency` and every `ready_at` still met.
/// Some are negative exactly when that budget cannot be met.
std::vector<Picoseconds> slacks(const Circuit& circuit, const Target& target, int latency);

/// Says what stops the circuit from meeting the target, with the path to blame, cycle by cycle.
UserError explain_miss(const Circuit& circuit, const Target& target);

/// Takes the fewest cycles that the target allows, and then the fewest register bits.
/// Throws what `explain_miss` returns if the target cannot be met.
Schedule schedule(const Circuit& circuit, const Target& target);

}  // namespace rtlgen
