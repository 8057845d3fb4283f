#include "rtlgen/verify/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "rtlgen/emit/emit.h"
#include "rtlgen/emit/vectors.h"
#include "rtlgen/verify/driver.h"
#include "rtlgen/verify/stimulus.h"

namespace rtlgen {
namespace {

namespace fs = std::filesystem;
using simulation::Driver;
using simulation::Failure;

constexpr const char* kResultsFolder = "verify";

/// What is left of one simulator's work when its workbench has gone.
struct Outcome {
  std::optional<Failure> failure;
  std::string error;  // if there is no verdict
  std::string log;
  std::string waveform;  // these two are names in `files`
  Files files;
};

std::string file_stem(Simulator simulator) {
  if (simulator == Simulator::Verilator) return "verilator";
  return simulator == Simulator::Ghdl93 ? "ghdl_93" : "ghdl_2008";
}

/// A port's value as the user would write it, and then as the waveform shows it.
std::string value_text(const std::string& hex, const Type& type) {
  if (hex.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    return fmt::format("undefined (0x{})", hex);
  }
  Integer counts("0x" + hex);
  if (counts > type.range().hi) counts -= power_of_two(type.width);
  return fmt::format("{} (0x{})", to_decimal(counts, type.fraction_bits), hex);
}

/// One design and one choice of simulators.
class Verifier {
 public:
  /// Checks what it can at once, so that nothing is written if a tool is missing.
  Verifier(const Design& design, const EmitOptions& emit_options, const VerifyOptions& options)
      : design_(design),
        options_(options),
        layout_(layout_of(design, emit_options)),
        interface_(interface_of(design, emit_options)) {
    check_options();
    for (const Simulator simulator : options.simulators) {
      for (const auto& tool : driver(simulator)->tools()) static_cast<void>(tool.locate());
    }
  }

  [[nodiscard]] Verification run(const fs::path& folder) const {
    const std::vector<Row> events = all_events();
    const std::string vectors = test_vectors(design_.graph, interface_, events);

    std::vector<std::future<Outcome>> running;
    for (const Simulator simulator : options_.simulators) {
      running.push_back(std::async(
          std::launch::async, [&, simulator] { return simulate(simulator, folder, vectors); }));
    }
    Verification result{events.size(), options_.user_events.size(), interface_.latency,
                        measure_coverage(design_.graph, events, events.size() / 2)};

    std::vector<Outcome> outcomes;
    Files files{{fs::path(layout_.vectors).filename().string(), vectors}};
    for (auto& simulation : running) files.merge(outcomes.emplace_back(simulation.get()).files);
    const fs::path results = folder / kResultsFolder;
    write_folder(results, files);

    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const Outcome& outcome = outcomes[i];
      const fs::path log = results / outcome.log;
      if (!outcome.failure && !outcome.error.empty()) {
        throw UserError({}, fmt::format("{}\n  The whole log is {}", outcome.error, log.string()));
      }
      result.simulations.push_back({options_.simulators[i], log});
      if (outcome.failure) result.simulations.back().mismatch = mismatch(outcome, results);
    }
    return result;
  }

 private:
  void check_options() const {
    if (options_.simulators.empty()) throw UserError({}, "verification needs a simulator");
    if (options_.random_events > VerifyOptions::kMaxRandomEvents) {
      throw UserError({}, fmt::format("{} random events are more than the limit of {}",
                                      options_.random_events, VerifyOptions::kMaxRandomEvents));
    }
    const auto fits = [&](const Integer& value, const Port& port) {
      return design_.graph[port.node].range.contains(value);
    };
    for (const UserEvent& event : options_.user_events) {
      if (std::ranges::equal(event.inputs, design_.graph.inputs(), fits)) continue;
      throw UserError(event.location,
                      "an event needs one value for each input and parameter, within its range");
    }
  }

  /// The user's events, then generated ones. Test vectors have a reset half way, so in a design
  /// with state each kind gets a half: neither is interrupted, and both start from the initial
  /// state.
  [[nodiscard]] std::vector<Row> all_events() const {
    std::vector<Row> events;
    for (const UserEvent& event : options_.user_events) events.push_back(event.inputs);
    const std::vector<Row> generated =
        make_full_stimulus(design_.graph, options_.random_events, options_.seed);
    const auto add_generated = [&](std::size_t total) {
      for (std::size_t i = 0; events.size() < total; ++i) {
        events.push_back(generated[i % generated.size()]);
      }
    };
    if (has_state(design_.graph)) {
      const std::size_t half = std::max(events.size(), generated.size());
      add_generated(half);
      add_generated(2 * half);
    } else {
      add_generated(events.size() + generated.size());
    }
    return events;
  }

  [[nodiscard]] std::unique_ptr<Driver> driver(Simulator simulator) const {
    if (simulator == Simulator::Verilator) {
      return simulation::verilator_driver(layout_, interface_, options_.seed);
    }
    return simulation::ghdl_driver(layout_, simulator == Simulator::Ghdl93 ? "93" : "08");
  }

  [[nodiscard]] Outcome simulate(Simulator simulator, const fs::path& folder,
                                 const std::string& vectors) const {
    const auto steps = driver(simulator);
    Files sources{{layout_.vectors, vectors}};
    for (const std::string& name : steps->sources()) sources[name] = read_file(folder / name);
    simulation::Workbench bench(sources);

    Outcome outcome{.log = file_stem(simulator) + ".log"};
    try {
      outcome.failure = steps->simulate(bench);
      if (outcome.failure) {
        const fs::path recorded = bench.folder() / steps->record(bench, *outcome.failure);
        outcome.waveform = file_stem(simulator) + recorded.extension().string();
        outcome.files[outcome.waveform] = read_file(recorded);
      }
    } catch (const simulation::StepFailed& failed) {
      outcome.error = failed.what();
    }
    outcome.files[outcome.log] = bench.log();
    return outcome;
  }

  [[nodiscard]] Mismatch mismatch(const Outcome& outcome, const fs::path& results) const {
    const Failure& failure = *outcome.failure;
    const auto port = std::ranges::find(interface_.ports, failure.port, &RtlPort::name);
    ensure(port != interface_.ports.end(), "a testbench names one of the design's ports");
    Mismatch result{.cycle = failure.clock,
                    .signal = failure.port,
                    .expected = value_text(failure.expected, port->type),
                    .actual = value_text(failure.actual, port->type)};
    if (failure.event > 0) result.event = failure.event;
    if (failure.event > 0 && failure.event <= options_.user_events.size()) {
      result.source = options_.user_events[failure.event - 1].location;
    }
    if (!outcome.waveform.empty()) result.waveform = results / outcome.waveform;
    return result;
  }

  const Design& design_;
  const VerifyOptions& options_;
  Layout layout_;
  Interface interface_;
};

}  // namespace

Verification verify(const Design& design, const EmitOptions& emit_options,
                    const VerifyOptions& options, const fs::path& folder) {
  const Verifier verifier(design, emit_options, options);
  write_design(design, folder, emit_options);
  return verifier.run(folder);
}

Verification verify_written(const Design& design, const EmitOptions& emit_options,
                            const VerifyOptions& options, const fs::path& folder) {
  return Verifier(design, emit_options, options).run(folder);
}

}  // namespace rtlgen
