#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/device/target.h"

namespace rtlgen {

/// A place where a time is kept. The nets come first, under their own numbers; the carries inside
/// chains and the pins of state registers and ROMs follow.
using Point = std::uint32_t;
/// Groups are numbered in an order that puts drivers before their readers.
using GroupId = std::uint32_t;

/// A circuit's delays, with a fan-out for each net that no placing of registers can exceed.
struct TimingGraph {
  struct Arc {
    Point from;
    Point to;
    Picoseconds delay;  // routing included
  };

  /// What must lie in one cycle: a cell, or all the cells of a feedback loop. A ROM is two groups,
  /// its address and then its data, and `cell_group` gives the second.
  struct Group {
    CellId cell = 0;  // the first, if there are several
    std::uint32_t first_arc = 0;
    std::uint32_t end_arc = 0;
    int release = 0;  // the first cycle in which it can lie
    int lag = 0;      // 1 for a ROM's data, which lies just so many cycles after its address
    bool is_input = false;
    bool is_loop = false;
    /// 1 for the register that an output port needs after it; 0 if it needs none or has it already.
    int cycles_to_port = 1;
  };

  TimingGraph(const Circuit& circuit, const Target& target);

  /// The arcs that end in a group. Those into a point come before those out of it.
  [[nodiscard]] std::span<const Arc> arcs_of(GroupId group) const {
    return {arcs.data() + groups[group].first_arc, arcs.data() + groups[group].end_arc};
  }
  [[nodiscard]] GroupId group_count() const { return static_cast<GroupId>(groups.size()); }
  /// The period that registers need with no logic between them.
  [[nodiscard]] Picoseconds shortest_period(int latency) const;

  std::vector<Arc> arcs;
  std::vector<Group> groups;
  std::vector<GroupId> owner;       // for each point
  std::vector<GroupId> cell_group;  // for each cell

  Picoseconds period;
  Picoseconds clock_to_q;
  Picoseconds setup;

 private:
  Device device_;
  int state_bits_;
};

}  // namespace rtlgen
