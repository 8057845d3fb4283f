#pragma once

#include <string>

#include "rtlgen/netlist/roms.h"

namespace rtlgen::emit {

/// A ROM in the form from which synthesis infers block RAM. With `keep_mapping` it is a barrier
/// too, so that no register of the pipeline moves into the block.
std::string verilog_rom(const netlist::RomModule& module, bool keep_mapping);
std::string vhdl_rom(const netlist::RomModule& module, bool keep_mapping);

}  // namespace rtlgen::emit
