#pragma once

#include <optional>
#include <vector>

#include "rtlgen/netlist/interface.h"
#include "rtlgen/netlist/netlist.h"

namespace rtlgen::netlist {

inline constexpr const char* kPackageSuffix = "_pkg";

/// A module of nothing but wires around the top one.
struct WrapperModule {
  Wrapper style = Wrapper::None;
  Module module;
  std::vector<Slice> places;  // for each port of the top module, its bits in the wrapper's ports
};

/// Nothing if `style` is None.
std::optional<WrapperModule> wrap(const Graph& graph, const Interface& interface, Wrapper style);

}  // namespace rtlgen::netlist
