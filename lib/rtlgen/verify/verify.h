#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rtlgen/compile/compile.h"
#include "rtlgen/netlist/ports.h"
#include "rtlgen/verify/coverage.h"

namespace rtlgen {

enum class Simulator { Verilator, Ghdl93, Ghdl2008 };

/// One of the user's own events.
struct UserEvent {
  Row inputs;
  Location location;  // the CSV file and line that it came from
};

struct VerifyOptions {
  static constexpr std::size_t kMaxRandomEvents = 1'000'000;

  std::vector<UserEvent> user_events;  // simulated first, in this order
  std::size_t random_events = 1000;
  std::uint64_t seed = 1;
  std::vector<Simulator> simulators{Simulator::Verilator, Simulator::Ghdl93, Simulator::Ghdl2008};
};

/// The first output at which a simulation left the software model.
struct Mismatch {
  std::size_t cycle = 0;             // clock edges since the simulation began
  std::optional<std::size_t> event;  // counted from 1; none if no event was due in that cycle
  Location source;                   // of the event, if it is the user's
  std::string signal;                // the port
  std::string expected;
  std::string actual;
  std::filesystem::path waveform;
};

struct Simulation {
  Simulator simulator = Simulator::Verilator;
  std::filesystem::path log;
  std::optional<Mismatch> mismatch;
};

struct Verification {
  std::size_t events = 0;
  std::size_t user_events = 0;  // how many of them
  int latency = 0;
  Coverage coverage;
  std::vector<Simulation> simulations;

  [[nodiscard]] bool passed() const;
  /// A few lines for the user, with each mismatch in full.
  [[nodiscard]] std::string text() const;
};

/// Writes the design to `folder` and simulates it against the software model, one event per clock.
/// Logs and waveforms go to the subfolder `verify`. A simulator that is missing, or that cannot run
/// the design, gives a UserError.
Verification verify(const Design& design, const EmitOptions& emit_options,
                    const VerifyOptions& options, const std::filesystem::path& folder);

/// The same for the files that `folder` already holds, which may have been edited.
Verification verify_written(const Design& design, const EmitOptions& emit_options,
                            const VerifyOptions& options, const std::filesystem::path& folder);

}  // namespace rtlgen
