#pragma once

#include "rtlgen/circuit/circuit.h"

namespace rtlgen::map {

/// The circuit without the cells, and the top ends of chains and ROMs, that no output depends on.
Circuit sweep(const Circuit& circuit);

}  // namespace rtlgen::map
