#pragma once

#include <optional>
#include <string>

#include "rtlgen/emit/layout.h"
#include "rtlgen/netlist/interface.h"
#include "rtlgen/netlist/wrapper.h"

namespace rtlgen::emit {

/// The text of report.json.
std::string report(const Design& design, const Interface& interface, const Layout& layout,
                   const std::optional<netlist::WrapperModule>& wrapper);

}  // namespace rtlgen::emit
