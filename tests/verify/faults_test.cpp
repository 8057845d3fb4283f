// Shows that verification fails when it should, and says where.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>

#include "harness/scratch.h"
#include "rtlgen/builder/builder.h"
#include "rtlgen/emit/emit.h"
#include "rtlgen/emit/layout.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/verify/stimulus.h"
#include "rtlgen/verify/verify.h"

namespace rtlgen {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

/// What a variant of the design below gets wrong.
struct Flaw {
  int threshold = 777'777;
  bool top_bit_stuck = false;
  bool or_for_xor = false;
  int latency = 3;
};

Design alarm(const Flaw& flaw = {}) {
  Builder b("alarm");
  const Signal left = b.input("left", "u20");
  const Signal right = b.input("right", "u20");
  const Signal tag = b.input("tag", "s70");
  const Signal sum = left + right;
  const Signal low = bits(left, 3, 0);
  const Signal high = bits(right, 3, 0);
  b.output("echo", tag);
  b.output("sum", flaw.top_bit_stuck ? bits(sum, 19, 0) : sum, {.type = "u21"});
  b.output("fire", sum > flaw.threshold);
  b.output("mixed", flaw.or_for_xor ? low | high : low ^ high);
  return compile(b.finish(), {.clock_mhz = 200, .latency = flaw.latency});
}

const VerifyOptions kOptions{
    .user_events = {{{1, 2, -5}, {"events.csv", 2}}, {{0xfffff, 0x10, 6}, {"events.csv", 4}}},
    .random_events = 50};

/// The first event, counted from 1, on which the software models of two designs differ.
std::size_t first_difference(const Design& good, const Design& bad) {
  std::vector<Row> events = make_full_stimulus(good.graph, kOptions.random_events, kOptions.seed);
  events.insert(events.begin(), {kOptions.user_events[0].inputs, kOptions.user_events[1].inputs});
  Evaluator expected(good.graph);
  Evaluator actual(bad.graph);
  std::size_t event = 0;
  while (expected.step(events.at(event)) == actual.step(events.at(event))) ++event;
  return event + 1;
}

/// An output folder with an awkward name.
class Output {
 public:
  Output(Design design) : design_(std::move(design)) { write_design(design_, folder()); }

  [[nodiscard]] fs::path folder() const { return scratch_ / "my firmware; it's $new"; }

  /// Puts another design's logic under the original's testbench.
  void swap_in(const Design& other) const {
    for (const auto& [name, text] : render(other)) {
      if (name.starts_with("verilog/") || name.starts_with("vhdl/")) {
        write_file(folder() / name, text);
      }
    }
  }

  /// Changes the first `from` that follows `after`.
  void edit(const std::string& name, const std::string& after, const std::string& from,
            const std::string& to) const {
    std::string text = read_file(folder() / name);
    const std::size_t place = text.find(from, text.find(after));
    REQUIRE(place != std::string::npos);
    write_file(folder() / name, text.replace(place, from.size(), to));
  }

  [[nodiscard]] Verification check(const VerifyOptions& options = kOptions) const {
    return verify_written(design_, {}, options, folder());
  }

  /// What checking throws.
  [[nodiscard]] std::string error(const VerifyOptions& options) const {
    try {
      static_cast<void>(check(options));
    } catch (const UserError& error) {
      return error.what();
    }
    return "no error";
  }

 private:
  testing::Scratch scratch_;
  Design design_;
};

void check_caught(const Verification& result, std::size_t event, const std::string& signal) {
  INFO(result.text());
  CHECK_FALSE(result.passed());
  REQUIRE(result.simulations.size() == 3);
  for (const Simulation& run : result.simulations) {
    REQUIRE(run.mismatch);
    CHECK(run.mismatch->event == event);
    CHECK(run.mismatch->signal == signal);
    CHECK(run.mismatch->actual != run.mismatch->expected);
    CHECK(fs::file_size(run.mismatch->waveform) > 200);
    CHECK(read_file(run.log).find("FAIL: ") != std::string::npos);
    CHECK(result.text().find(run.mismatch->waveform.string()) != std::string::npos);
  }
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Changes an environment variable for a while.
class Setting {
 public:
  Setting(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~Setting() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

TEST_CASE("a flipped operator is caught, and once it is mended the design passes") {
  const Output output(alarm());
  output.edit("verilog/alarm.v", "For mixed", " ^ ", " | ");
  output.edit("vhdl/alarm.vhd", "For mixed", " xor ", " or ");
  const Verification broken = output.check();
  check_caught(broken, first_difference(alarm(), alarm({.or_for_xor = true})), "mixed");

  fs::create_directory(output.folder() / "temporary files");
  const Setting temporary("TMPDIR", output.folder() / "temporary files");
  const Verification mended = verify(alarm(), {}, kOptions, output.folder());
  INFO(mended.text());
  CHECK(mended.passed());
  CHECK(mended.simulations.size() == 3);
  CHECK(mended.coverage.edges.is_complete());
  CHECK(has(mended.text(), fmt::format("passed: {} events (2 of them yours)", mended.events)));
  for (const Simulation& run : mended.simulations) {
    CHECK(has(read_file(run.log), fmt::format("PASS: {} events", mended.events)));
  }
  for (const Simulation& run : broken.simulations) CHECK_FALSE(fs::exists(run.mismatch->waveform));
}

TEST_CASE("a stuck top bit is caught, at the user's row") {
  const Output output(alarm());
  output.swap_in(alarm({.top_bit_stuck = true}));
  const Verification result = output.check();
  check_caught(result, 2, "sum");
  for (const Simulation& run : result.simulations) {
    CHECK(run.mismatch->source.text() == "events.csv:4");
    CHECK(run.mismatch->expected == "1048591 (0x10000f)");
    CHECK(run.mismatch->actual == "15 (0x00000f)");
  }
  CHECK(has(result.text(), "at event 2 (events.csv:4)"));
  const std::string waveform = read_file(result.simulations[0].mismatch->waveform);
  CHECK(has(waveform, " sum [20:0] "));
  CHECK(has(waveform, "b000000000000000001111 "));
}

TEST_CASE("a threshold that is off by one is caught") {
  const Output output(alarm());
  const Design off_by_one = alarm({.threshold = 777'778});
  output.swap_in(off_by_one);
  const Verification result = output.check();
  check_caught(result, first_difference(alarm(), off_by_one), "fire");
  CHECK(result.simulations[0].mismatch->source.file.empty());
}

TEST_CASE("an extra or a missing register stage is caught") {
  for (const int latency : {2, 4}) {
    CAPTURE(latency);
    const Output output(alarm());
    output.swap_in(alarm({.latency = latency}));
    const Verification result = output.check();
    check_caught(result, 1, "echo");
    CHECK(result.simulations[0].mismatch->expected == "-5 (0x3ffffffffffffffffb)");
  }
}

TEST_CASE("state without its initial value is caught") {
  Builder b("delay");
  b.output("late", previous(b.input("x", "u32")));
  const Output output(compile(b.finish(), {.clock_mhz = 200}));
  const std::string zeros(32, '0');
  output.edit("verilog/delay.v", "reg ", " = 32'b" + zeros, "");
  output.edit("vhdl/delay.vhd", "signal ", " := \"" + zeros + "\"", "");
  const Verification result = output.check({.random_events = 10});
  check_caught(result, 1, "late");
  CHECK(result.simulations[1].mismatch->actual.starts_with("undefined"));
}

TEST_CASE("RTL that a tool rejects gives the tool's name, its complaint and its log") {
  const Output output(alarm());
  output.edit("verilog/alarm.v", "", "endmodule", "");
  output.edit("vhdl/alarm.vhd", "", "end entity", "");
  const std::string verilator = output.error({.simulators = {Simulator::Verilator}});
  CHECK(has(verilator, "verilator failed with status"));
  CHECK(has(verilator, "syntax error"));
  CHECK(has(verilator, output.folder() / "verify/verilator.log"));
  CHECK(has(read_file(output.folder() / "verify/verilator.log"), "syntax error"));
  const std::string ghdl = output.error({.simulators = {Simulator::Ghdl93}});
  CHECK(has(ghdl, "ghdl failed with status"));
  CHECK(has(ghdl, "vhdl/alarm.vhd:"));
}

TEST_CASE("a missing tool is named before anything is written") {
  const testing::Scratch scratch;
  const Setting path("PATH", scratch.path());
  CHECK_THROWS_WITH_AS(verify(alarm(), {}, {}, scratch / "out"),
                       Contains("sudo apt-get install verilator"), UserError);
  CHECK_THROWS_WITH_AS(verify(alarm(), {}, {.simulators = {Simulator::Ghdl2008}}, scratch / "out"),
                       Contains("needs ghdl, which is not on the PATH"), UserError);
  CHECK_FALSE(fs::exists(scratch / "out"));
}

TEST_CASE("a simulator that ends without a verdict is no pass") {
  const Output output(alarm());
  testing::Scratch tools;
  fs::permissions(tools.write("ghdl", "#!/bin/sh\nexit 0\n"), fs::perms::owner_all);
  const Setting path("PATH", tools.path());
  CHECK(has(output.error({.simulators = {Simulator::Ghdl93}}), "status 0 and no verdict"));
}

TEST_CASE("options that cannot work are refused") {
  const Output output(alarm());
  CHECK(has(output.error({.user_events = {{{1, -1, 0}, {"events.csv", 7}}}}), "events.csv:7"));
  CHECK(has(output.error({.user_events = {{{1, 2}}}}), "one value for each input"));
  CHECK(has(output.error({.random_events = 1'000'001}), "limit of 1000000"));
  CHECK(has(output.error({.simulators = {}}), "needs a simulator"));
}

}  // namespace
}  // namespace rtlgen
