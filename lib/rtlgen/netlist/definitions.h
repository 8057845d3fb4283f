#pragma once

#include "rtlgen/netlist/names.h"
#include "rtlgen/netlist/netlist.h"

namespace rtlgen::netlist {

/// Defines the tallies that a module calls, with names that hide none of its signals.
void define_tallies(Module& module, NameTable& names, FormulaCache& formulas);

}  // namespace rtlgen::netlist
