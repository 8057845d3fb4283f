#include <nlohmann/json.hpp>

#include "emit/designs.h"
#include "emit/tools.h"

using namespace rtlgen;
using namespace rtlgen::testing;

namespace {

/// sums[i] = grid[i][0] + grid[i][2], and echo = gain, with no registers.
Design grid_design() {
  Twin twin("demo");
  std::vector<Twin::Nets> cells;
  for (const std::string index : {"0_0", "0_1", "0_2", "1_0", "1_1", "1_2"}) {
    cells.push_back(twin.input("grid_" + index, {4}, {.array = "grid", .shape = {2, 3}}));
  }
  const auto gain = twin.input("gain", {1}, {.is_parameter = true});
  twin.output("sums_0", twin.sum(cells[0], cells[2]), {.array = "sums", .shape = {2}});
  twin.output("sums_1", twin.sum(cells[3], cells[5]), {.array = "sums", .shape = {2}});
  twin.output("echo", gain);
  return twin.finish(at_mhz(100, 0));
}

/// Runs a hand-written user of the wrapper in each language. Each prints "right" if all is well.
void check_users(Written& design, const std::string& standard, const std::string& verilog,
                 const std::string& vhdl) {
  design.lint();
  design.write("user.v", "`include \"demo.vh\"\nmodule demo_tb;\n" + verilog + "endmodule\n");
  design.write("user.vhd",
               "library ieee; use ieee.std_logic_1164.all; use work.demo_pkg.all;\n"
               "entity demo_tb is end;\narchitecture test of demo_tb is\n" +
                   vhdl + "end;\n");
  CHECK(design.icarus(standard, {"user.v", design.layout.verilog_wrapper}).output == "right\n");
  for (const std::string year : {"93", "08"}) {
    const ProcessResult result = design.ghdl(year, {design.layout.vhdl_wrapper, "user.vhd"});
    CHECK_MESSAGE(result.output.ends_with(": right\n"), result.output);
  }
}

nlohmann::json place_of(const Written& design, std::size_t port) {
  return nlohmann::json::parse(design.read("report.json"))["ports"][port]["wrapper"];
}

}  // namespace

TEST_CASE("the array wrapper has one port for each array") {
  Written design(grid_design(), {.valid = true, .wrapper = Wrapper::Array});
  CHECK(place_of(design, 6).dump() == R"({"index":[1,2],"low_bit":0,"port":"grid"})");
  check_users(design, "2012", R"(
    wire [1:0][2:0][`DEMO_GRID_0_0_WIDTH-1:0] grid;
    wire [1:0][4:0] sums;
    wire echo, valid;
    assign grid[0] = {4'd3, 4'd2, 4'd1};
    assign grid[1] = {4'd15, 4'd5, 4'd9};
    demo_wrapper dut (.valid_in(1'b1), .grid(grid), .gain(1'b1), .valid_out(valid), .sums(sums), .echo(echo));
    initial #1 if (sums[0] === 4 && sums[1] === 24 && echo && valid) $display("right");
  )",
              R"(
    signal grid : demo_grid_t := ((x"1", x"2", x"3"), (x"9", x"5", x"f"));
    signal sums : demo_sums_t;
    signal echo : std_logic_vector(DEMO_ECHO_WIDTH - 1 downto 0);
    signal valid : std_logic;
  begin
    dut : entity work.demo_wrapper port map (
      valid_in => '1', grid => grid, gain => "1", valid_out => valid, sums => sums, echo => echo);
    process begin
      wait for 1 ns;
      if sums(0) = "00100" and sums(1) = "11000" and echo = "1" and valid = '1' then report "right"; end if;
      wait;
    end process;
  )");
}

TEST_CASE("the packed wrapper has the first port in the low bits") {
  Written design(grid_design(), {.wrapper = Wrapper::Packed});
  CHECK(place_of(design, 5).dump() == R"({"index":[],"low_bit":20,"port":"inputs"})");
  check_users(design, "2005", R"(
    wire [`DEMO_OUTPUTS_LENGTH-1:0] outputs;
    demo_wrapper dut (.inputs(24'hf59321), .parameters(1'b1), .outputs(outputs));
    initial #1 if (outputs === 11'b1_11000_00100 && `DEMO_SUMS_1_OFFSET == 5) $display("right");
  )",
              R"(
    signal outputs : std_logic_vector(DEMO_OUTPUTS_LENGTH - 1 downto 0);
  begin
    dut : entity work.demo_wrapper port map (inputs => x"f59321", parameters => "1", outputs => outputs);
    process begin
      wait for 1 ns;
      if outputs = "11100000100" and DEMO_SUMS_1_OFFSET = 5 then report "right"; end if;
      wait;
    end process;
  )");
}
