#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "rtlgen/support/resources.h"
#include "rtlgen/verify/driver.h"

namespace rtlgen::simulation {
namespace {

constexpr Tool kVerilator{"verilator"};
constexpr Tool kMake{"make"};
constexpr Tool kCompiler{"g++"};

/// What joins sim/verilator_testbench.cpp to one design. The joint is in Verilog so that no name of
/// the user's becomes a C++ name, where it could meet a macro or one of Verilator's members.
Files binding_files(const Interface& interface) {
  constexpr int word_bits = 32;
  std::string wires;
  std::string connections;
  std::string table;
  int input_words = 0;
  int output_words = 0;
  for (const RtlPort& port : interface.ports) {
    const bool is_output = port.direction == Direction::Out;
    int& word = is_output ? output_words : input_words;
    const int words = (port.type.width + word_bits - 1) / word_bits;
    std::string signal = "clock";
    if (is_output) {
      signal = fmt::format("output_{}", word);
      wires +=
          fmt::format("  wire [{}:0] {};\n  assign outputs[{} +: {}] = {};\n", port.type.width - 1,
                      signal, word * word_bits, words * word_bits, signal);
    } else if (port.role != Role::Clock) {
      signal = fmt::format("inputs[{} +: {}]", word * word_bits, port.type.width);
    }
    connections +=
        fmt::format("{}\n    .{}({})", connections.empty() ? "" : ",", port.name, signal);
    if (port.role == Role::Clock) continue;
    table += fmt::format("{{\"{}\", {}, {}}},\n", port.name, is_output, word);
    word += words;
  }
  // Verilator makes a port an array of words only if it is wider than 64 bits.
  const auto top_bit = [&](int words) { return std::max(words, 3) * word_bits - 1; };
  return {{"binding.v", fmt::format("module {0}__binding(input clock, input [{1}:0] inputs, "
                                    "output [{2}:0] outputs);\n{3}  {0} dut({4});\nendmodule\n",
                                    interface.name, top_bit(input_words), top_bit(output_words),
                                    wires, connections)},
          {"ports.inc", table}};
}

class VerilatorDriver : public Driver {
 public:
  VerilatorDriver(const Layout& layout, const Interface& interface, std::uint64_t seed)
      : layout_(layout),
        interface_(interface),
        // It must be a positive int: Verilator takes 0 as a request for a new seed in each run.
        seed_(std::to_string(1 + seed % 1'000'000'000)) {}

  [[nodiscard]] std::vector<Tool> tools() const override { return {kVerilator, kMake, kCompiler}; }

  [[nodiscard]] std::vector<std::string> sources() const override { return layout_.verilog_files; }

  std::optional<Failure> simulate(Workbench& bench) const override {
    for (const auto& [name, text] : binding_files(interface_)) {
      write_file(bench.folder() / name, text);
    }
    write_file(bench.folder() / "testbench.cpp", resources().at("sim/verilator_testbench.cpp"));
    return bench.run_testbench(build(bench, false), {layout_.vectors, seed_});
  }

  std::string record(Workbench& bench, const Failure& failure) const override {
    const std::size_t history = 32 + interface_.last_cycle;
    const std::size_t first_clock = failure.clock - std::min(failure.clock, history);
    std::string waveform = "waveform.vcd";
    bench.run_testbench(build(bench, true),
                        {layout_.vectors, seed_, waveform, std::to_string(first_clock)});
    return waveform;
  }

 private:
  /// Returns the program. Tracing slows a build, so it is left out until there is a mismatch.
  std::filesystem::path build(Workbench& bench, bool with_tracing) const {
    const std::string folder = with_tracing ? "traced" : "plain";
    // clang-format off
    std::vector<std::string> arguments{
        "--cc", "--exe", "--Mdir", folder, "--prefix", "Vbinding", "-o", "testbench",
        "--top-module", interface_.name + "__binding",
        "--x-initial", "unique", "--x-assign", "unique",
        "-Wno-fatal", "-Wno-lint", "-Wno-style",
        "testbench.cpp", "binding.v"};
    // clang-format on
    arguments.insert(arguments.end(), layout_.verilog_files.begin(), layout_.verilog_files.end());
    if (with_tracing) arguments.insert(arguments.end(), {"--trace", "--trace-max-width", "65536"});
    bench.run(kVerilator, arguments);

    // The run is short, so optimising it would cost more time than it saves.
    const unsigned jobs = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    arguments = {"-s",          "-C",           folder,           "-f",
                 "Vbinding.mk", "OPT_FAST=-O0", "OPT_GLOBAL=-O0", fmt::format("-j{}", jobs)};
    if (find_program("ccache")) arguments.emplace_back("OBJCACHE=ccache");
    bench.run(kMake, arguments);
    return bench.folder() / folder / "testbench";
  }

  const Layout& layout_;
  const Interface& interface_;
  std::string seed_;
};

}  // namespace

std::unique_ptr<Driver> verilator_driver(const Layout& layout, const Interface& interface,
                                         std::uint64_t seed) {
  return std::make_unique<VerilatorDriver>(layout, interface, seed);
}

}  // namespace rtlgen::simulation
