#pragma once

#include <string>
#include <vector>

#include "rtlgen/compile/compile.h"
#include "rtlgen/netlist/ports.h"

namespace rtlgen {

/// Where `render` puts a design's files, relative to the output folder.
struct Layout {
  std::vector<std::string> verilog_files;  // the design alone; the top module comes last
  std::vector<std::string> vhdl_files;     // the same in compile order, after the package
  std::string verilog_header;
  std::string verilog_wrapper;  // both are empty if there is no wrapper
  std::string vhdl_wrapper;

  /// The top module and entity of the testbenches. They run from the output folder, stop at the
  /// first mismatch with a line that holds "FAIL: " and a non-zero status, and otherwise print a
  /// line that holds "PASS: ".
  std::string testbench;
  std::string verilog_testbench;
  std::string vhdl_testbench;
  std::string vectors;  // in the format of `test_vectors`

  std::string xdc;
  std::string sdc;
};

Layout layout_of(const Design& design, const EmitOptions& options);

/// The file of one module, entity or package.
std::string verilog_path(const std::string& module);
std::string vhdl_path(const std::string& unit);

}  // namespace rtlgen
