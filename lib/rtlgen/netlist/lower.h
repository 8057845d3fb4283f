#pragma once

#include "rtlgen/netlist/interface.h"
#include "rtlgen/netlist/netlist.h"

namespace rtlgen::netlist {

/// The declaration of one port of the top module.
Signal port_signal(const Interface& interface, std::size_t port);

/// The top module: the circuit's cells as vectors, with the registers that the schedule implies.
/// With `keep_mapping`, every LUT's output goes through a barrier.
Module lower(const Design& design, const Interface& interface, bool keep_mapping);

}  // namespace rtlgen::netlist
