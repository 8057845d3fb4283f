#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rtlgen/emit/layout.h"
#include "rtlgen/netlist/interface.h"
#include "rtlgen/verify/workbench.h"

namespace rtlgen::simulation {

/// How one simulator is run on a design whose files and vectors are on a workbench.
class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual std::vector<Tool> tools() const = 0;
  /// The files of the output folder that it reads, besides the vectors.
  [[nodiscard]] virtual std::vector<std::string> sources() const = 0;
  virtual std::optional<Failure> simulate(Workbench& bench) const = 0;
  /// Repeats a simulation that failed with its signals recorded, and returns the waveform's name.
  virtual std::string record(Workbench& bench, const Failure& failure) const = 0;
};

// The arguments must outlive the driver.

/// `seed` chooses the values with which uninitialised registers start.
std::unique_ptr<Driver> verilator_driver(const Layout& layout, const Interface& interface,
                                         std::uint64_t seed);
/// `standard` is "93" or "08".
std::unique_ptr<Driver> ghdl_driver(const Layout& layout, std::string_view standard);

}  // namespace rtlgen::simulation
