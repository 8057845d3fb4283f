#include <fmt/core.h>

#include <algorithm>

#include "rtlgen/verify/verify.h"

namespace rtlgen {
namespace {

std::string_view title(Simulator simulator) {
  if (simulator == Simulator::Verilator) return "Verilog in Verilator";
  return simulator == Simulator::Ghdl93 ? "VHDL-93 in GHDL" : "VHDL-2008 in GHDL";
}

std::string describe(const Mismatch& mismatch) {
  std::string when =
      mismatch.event ? fmt::format("at event {}", *mismatch.event) : "between events";
  if (!mismatch.source.file.empty()) when += fmt::format(" ({})", mismatch.source.text());
  std::string text =
      fmt::format("MISMATCH {}, clock {}\n    {} is {}, expected {}\n", when, mismatch.cycle,
                  mismatch.signal, mismatch.actual, mismatch.expected);
  const bool has_waveform = !mismatch.waveform.empty();
  return text + fmt::format("    waveform: {}\n",
                            has_waveform ? mismatch.waveform.string() : "not made; see the log");
}

std::string describe(const Coverage& coverage) {
  std::string text;
  if (coverage.leaves.possible > 0) {
    text +=
        fmt::format("  Leaves reached: {} of {}\n", coverage.leaves.seen, coverage.leaves.possible);
  }
  if (coverage.sides.possible > 0) {
    text += fmt::format("  Sides of thresholds taken: {} of {}, {} of them at the closest value\n",
                        coverage.sides.seen, coverage.sides.possible, coverage.edges.seen);
  }
  for (const std::string& gap : coverage.gaps) {
    text += fmt::format("    not seen, and perhaps not possible: {}\n", gap);
  }
  const std::size_t unlisted = coverage.sides.possible - coverage.sides.seen - coverage.gaps.size();
  return unlisted == 0 ? text : text + fmt::format("    and {} more\n", unlisted);
}

}  // namespace

bool Verification::passed() const {
  return !simulations.empty() && std::ranges::none_of(simulations, [](const auto& run) {
    return run.mismatch.has_value();
  });
}

std::string Verification::text() const {
  std::string text = fmt::format(
      "Verification {}: {} events{}, latency {}\n", passed() ? "passed" : "FAILED", events,
      user_events > 0 ? fmt::format(" ({} of them yours)", user_events) : "", latency);
  for (const Simulation& run : simulations) {
    text += fmt::format("  {}: ", title(run.simulator));
    text += run.mismatch ? describe(*run.mismatch) + fmt::format("    log: {}\n", run.log.string())
                         : "every output matches the software model\n";
  }
  return text + describe(coverage);
}

}  // namespace rtlgen
