#pragma once

#include "rtlgen/netlist/names.h"
#include "rtlgen/netlist/netlist.h"

namespace rtlgen::netlist {

/// Feeds every bit that nothing reads into a wire called "unused", the name by which linters know
/// that this is meant. The module has no array ports.
void gather_unused_bits(Module& module, NameTable& names);

}  // namespace rtlgen::netlist
