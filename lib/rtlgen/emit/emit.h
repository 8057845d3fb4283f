#pragma once

#include <filesystem>
#include <span>

#include "rtlgen/compile/compile.h"
#include "rtlgen/netlist/ports.h"
#include "rtlgen/support/files.h"

namespace rtlgen {

/// The text of every file of a design, keyed by its path in the output folder: Verilog, VHDL,
/// testbenches, vectors, constraints and report.json. The same design gives the same bytes.
Files render(const Design& design, const EmitOptions& options = {});

/// The same, with the caller's events in the test vectors in place of generated ones.
Files render(const Design& design, const EmitOptions& options, std::span<const Row> events);

/// Renders a design into `folder`. A failure leaves the folder as it was.
void write_design(const Design& design, const std::filesystem::path& folder,
                  const EmitOptions& options = {});

}  // namespace rtlgen
