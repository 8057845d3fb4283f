#pragma once

#include <string_view>

namespace rtlgen {

/// Keywords of Verilog and SystemVerilog, and names that break the C++ that Verilator makes.
bool is_reserved_in_verilog(std::string_view name);
/// Keywords of VHDL, and the library names that the generated files rely on.
bool is_reserved_in_vhdl(std::string_view lower_case_name);

}  // namespace rtlgen
