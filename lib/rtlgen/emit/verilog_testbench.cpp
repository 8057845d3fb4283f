#include <fmt/core.h>

#include <algorithm>

#include "rtlgen/emit/testbench.h"
#include "rtlgen/emit/text.h"
#include "rtlgen/emit/vectors.h"

namespace rtlgen::emit {
namespace {

constexpr const char* kTestbench =
    R"(// Drives {design} from a vector file, one line a clock, and stops at the first wrong output.
// Run it from the output folder, or give +vectors=PATH.
module {testbench};
  localparam WIDEST = {widest};

  reg clock = 1'b0;
{signals}
{instance}
  reg [8*1024-1:0] path;
  reg [8*128-1:0] word;
  reg [WIDEST-1:0] field;
  integer file, version, clocks, events, tick, number;

  task require(input condition);
    if (!condition) $fatal(1, "FAIL: %0s is cut short or damaged at clock %0d", path, tick);
  endtask

  task read_word;
    require($fscanf(file, "%s", word) == 1);
  endtask

  task read_field;
    begin
      require($fscanf(file, "%h", field) == 1);
      require(^field !== 1'bx);
    end
  endtask

  task check(input [8*128-1:0] port, input [WIDEST-1:0] got);
    begin
      require($fscanf(file, "%d", number) == 1);
      require(^number !== 1'bx);
      read_field;
      if (number >= 0 && got !== field)
        $fatal(1, "FAIL: event %0d, signal %0s, clock %0d: expected %0h, got %0h",
               number, port, tick, field, got);
    end
  endtask

  initial begin
    if (!$value$plusargs("vectors=%s", path)) path = "{vectors}";
    file = $fopen(path, "r");
    if (file == 0) $fatal(1, "FAIL: cannot open %0s", path);
    tick = 0;
    number = $fscanf(file, "rtlgen-vectors %d %d %d #", version, clocks, events);
    if (number != 3 || version !== {version})
      $fatal(1, "FAIL: %0s is not a vector file of version {version}", path);
    repeat ({columns}) read_word;  // the columns' names

    while (tick < clocks) begin
{drives}      #1;
{checks}      clock = 1'b1;
      #1 clock = 1'b0;
      tick = tick + 1;
    end

    read_word;
    require(word == "end");
    $display("PASS: %0d events in %0d clocks", events, clocks);
    $finish;
  end
endmodule
)";

}  // namespace

std::string verilog_testbench(const Interface& interface, const Layout& layout) {
  int widest = 1;
  for (const RtlPort& port : interface.ports) widest = std::max(widest, port.type.width);

  int columns = 0;
  std::string signals;
  std::string drives;
  std::string checks;
  std::vector<std::string> connections;
  for (const RtlPort& port : interface.ports) {
    const std::string signal = port.role == Role::Clock ? "clock" : "dut_" + port.name;
    connections.push_back(fmt::format(".{}({})", port.name, signal));
    if (port.role == Role::Clock) continue;
    columns += port.direction == Direction::In ? 1 : 2;
    const int width = port.type.width;
    if (port.direction == Direction::In) {
      signals += fmt::format("  reg [{}:0] {};\n", width - 1, signal);
      drives += fmt::format("      read_field; {} = field[{}:0];\n", signal, width - 1);
    } else {
      signals += fmt::format("  wire [{}:0] {};\n", width - 1, signal);
      const std::string padded =
          width == widest ? signal : fmt::format("{{{}'b0, {}}}", widest - width, signal);
      checks += fmt::format("      check(\"{}\", {});\n", port.name, padded);
    }
  }
  Text instance;
  instance.list(2, interface.name + " dut (", connections, ",", ");");

  return fmt::format(fmt::runtime(kTestbench), fmt::arg("design", interface.name),
                     fmt::arg("testbench", layout.testbench), fmt::arg("vectors", layout.vectors),
                     fmt::arg("version", kVectorFormatVersion), fmt::arg("widest", widest),
                     fmt::arg("columns", columns), fmt::arg("signals", signals),
                     fmt::arg("instance", std::move(instance).take()), fmt::arg("drives", drives),
                     fmt::arg("checks", checks));
}

}  // namespace rtlgen::emit
