#include "rtlgen/emit/constraints.h"

#include <fmt/core.h>

namespace rtlgen::emit {

std::string timing_constraints(const Interface& interface, const Target& target,
                               ConstraintFormat format) {
  const RtlPort* const port = interface.find(Role::Clock);
  if (port == nullptr) {
    return fmt::format("# Nothing to constrain: {} has no registers and no clock.\n",
                       interface.name);
  }
  const std::string clock = interface.name + "_clock";
  std::string text = fmt::format(
      "# For building {} on its own. Inside larger firmware, that firmware's clock applies.\n"
      "create_clock -name {} -period {:.3f} [get_ports {{{}}}]\n",
      interface.name, clock, 1000 / target.clock_mhz, port->name);
  if (target.clock_uncertainty_ns == 0) return text;

  // Vivado takes a single clock's uncertainty by itself; Quartus wants both ends of a transfer.
  const std::string clocks = fmt::format("[get_clocks {{{}}}]", clock);
  if (format == ConstraintFormat::Xdc) {
    return text + fmt::format("set_clock_uncertainty -setup {:.3f} {}\n",
                              target.clock_uncertainty_ns, clocks);
  }
  return text + fmt::format("set_clock_uncertainty -setup -from {1} -to {1} {0:.3f}\n",
                            target.clock_uncertainty_ns, clocks);
}

}  // namespace rtlgen::emit
