#pragma once

#include <string>

#include "rtlgen/emit/layout.h"
#include "rtlgen/netlist/interface.h"

/// Testbenches that drive the top module from a file of `test_vectors` and check its outputs.
namespace rtlgen::emit {

std::string verilog_testbench(const Interface& interface, const Layout& layout);
std::string vhdl_testbench(const Interface& interface, const Layout& layout);

}  // namespace rtlgen::emit
