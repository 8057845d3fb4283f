#pragma once

#include <cstddef>
#include <vector>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/schedule/schedule.h"

namespace rtlgen::netlist {

/// Event-driven simulators copy a whole vector whenever one of its bits changes.
inline constexpr std::size_t kMaxGroupSize = 32;

/// The cells that drive one vector: an input, a chain, a ROM, or some LUTs or state bits. They
/// share a label and a cycle, and none depends on another within the cycle.
struct Group {
  int cycle = 0;
  std::vector<CellId> cells;
};

/// Every cell, in groups ordered by cycle and then by depth of logic.
std::vector<Group> group_cells(const Circuit& circuit, const Schedule& schedule);

}  // namespace rtlgen::netlist
