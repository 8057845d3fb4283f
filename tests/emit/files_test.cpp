#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "emit/designs.h"
#include "rtlgen/emit/emit.h"
#include "rtlgen/emit/vectors.h"

using namespace rtlgen;
using namespace rtlgen::testing;

namespace {

/// A file from the first place that holds `start`.
std::string from(const std::string& start, const std::string& file) {
  return file.substr(file.find(start));
}

struct Approximate : Block {
  std::string name() const override { return "forest"; }
  std::vector<Range> ranges(std::span<const Range> operands) const override {
    return {operands[0]};
  }
  std::vector<Integer> evaluate(std::span<const Integer> operands) const override {
    return {operands[0]};
  }
  std::vector<NodeId> lower(Graph&, std::span<const NodeId> operands,
                            const Origin&) const override {
    return {operands[0]};
  }
  std::optional<double> error_bound() const override { return 0.25; }
};

}  // namespace

TEST_CASE("a small sum in Verilog and in VHDL") {
  const Files files = render(three_way_sum().finish(at_mhz(200)));
  CHECK(from("module", files.at("verilog/demo.v")) == R"(module demo (
  input  wire clk,
  input  wire [3:0] a,  // cycle 0
  input  wire [3:0] b,  // cycle 0
  input  wire [3:0] c,  // cycle 0
  output wire [5:0] total  // cycle 1
);

  // ---- Cycle 0 ----------------------------------------------------------------------------------

  // For total at demo.cpp:5
  wire [7:0] total_lut0_d = {(a & (b | c)) | (b & c), a ^ b ^ c};
  wire [7:0] total_lut0;
  demo_keep #(.WIDTH(8)) total_lut0_keep (.d(total_lut0_d), .q(total_lut0));
  wire [3:0] total_sum0_a = {1'b0, total_lut0[3:1]};
  wire [3:0] total_sum0_b = total_lut0[7:4];
  wire [4:0] total_sum0;
  demo_add #(.WIDTH(4), .CARRY_IN(0)) total_sum0_add (
      .a(total_sum0_a), .b(total_sum0_b), .sum(total_sum0));
  // Registers into cycle 1
  reg total_lut0_c1;
  reg [4:0] total_sum0_c1;
  always @(posedge clk) begin
    total_lut0_c1 <= total_lut0[0];
    total_sum0_c1 <= total_sum0;
  end

  // ---- Outputs ----------------------------------------------------------------------------------

  assign total = {total_sum0_c1, total_lut0_c1};
endmodule
)");
  CHECK(from("  -- For total", files.at("vhdl/demo.vhd")) == R"(  -- For total at demo.cpp:5
  total_lut0_d <= ((a and (b or c)) or (b and c)) & (a xor b xor c);
  total_lut0_keep : entity work.demo_keep generic map (WIDTH => 8)
    port map (d => total_lut0_d, q => total_lut0);
  total_sum0_a <= '0' & total_lut0(3 downto 1);
  total_sum0_b <= total_lut0(7 downto 4);
  total_sum0_add : entity work.demo_add generic map (WIDTH => 4, CARRY_IN => 0)
    port map (a => total_sum0_a, b => total_sum0_b, sum => total_sum0);
  -- Registers into cycle 1
  process (clk) begin
    if rising_edge(clk) then
      total_lut0_c1(0) <= total_lut0(0);
      total_sum0_c1 <= total_sum0;
    end if;
  end process;

  -- ---- Outputs ----------------------------------------------------------------------------------

  total <= total_sum0_c1 & total_lut0_c1(0);
end architecture;
)");
}

TEST_CASE("without keep_mapping there are no barriers") {
  for (const auto& [path, text] :
       render(three_way_sum().finish(at_mhz(200)), {.keep_mapping = false})) {
    CHECK(path.find("_keep") == std::string::npos);
    CHECK(text.find("_keep") == std::string::npos);
  }
}

TEST_CASE("the same design gives the same bytes, in short lines") {
  const Files files = render(random_design(1, true));
  CHECK((files == render(random_design(1, true))));
  for (const std::string path : {"verilog/tangle.v", "vhdl/tangle.vhd"}) {
    std::istringstream lines(files.at(path));
    std::size_t longest = 0;
    for (std::string line; std::getline(lines, line);) longest = std::max(longest, line.size());
    CHECK(longest == 100);
  }
}

TEST_CASE("the constraints give the clock and its uncertainty") {
  const Files files =
      render(three_way_sum().finish({.clock_mhz = 320, .clock_uncertainty_ns = 0.25}));
  const std::string clock = "create_clock -name demo_clock -period 3.125 [get_ports {clk}]\n";
  CHECK(from("create_clock", files.at("constraints/demo.xdc")) ==
        clock + "set_clock_uncertainty -setup 0.250 [get_clocks {demo_clock}]\n");
  CHECK(from("create_clock", files.at("constraints/demo.sdc")) ==
        clock +
            "set_clock_uncertainty -setup -from [get_clocks {demo_clock}] -to [get_clocks "
            "{demo_clock}] 0.250\n");
}

TEST_CASE("the report, the header and the package describe the interface") {
  Design design = random_design(2, false);
  const auto model = std::make_shared<Approximate>();
  for (int call = 0; call < 2; ++call) design.graph.add(op::Call{model}, {0}, {});
  const Files files = render(design, {.valid = true});
  const auto report = nlohmann::json::parse(files.at("report.json"));
  CHECK(report["format_version"] == 1);
  CHECK(report["latency_cycles"] == design.schedule.latency);
  CHECK(report["models"].dump() == R"([{"error_bound":0.25,"name":"forest"}])");
  CHECK(report["ports"][4] == nlohmann::json::parse(R"({"name": "level", "user_name": "level",
      "direction": "in", "role": "data", "width": 6, "signed": true, "step": 0.25,
      "fraction_bits": 2, "cycle": 0})"));
  CHECK(report["ports"][5]["cycle"] == 2);
  CHECK(report["ports"][6]["role"] == "parameter");
  CHECK(report["ports"].back()["cycle"] == 20);
  CHECK(report["vhdl_files"].size() == 4);
  for (const std::string list : {"verilog_files", "vhdl_files"}) {
    for (const auto& path : report[list]) CHECK(files.contains(path));
  }
  int luts = 0;
  for (const auto& share : report["estimates"]["luts_by_name"]) luts += share.get<int>();
  CHECK(luts > 0);
  CHECK(report["estimates"]["luts"] == luts);

  CHECK(from("`define TANGLE_DUE_CYCLE", files.at("verilog/tangle.vh")) ==
        "`define TANGLE_DUE_CYCLE 20\n");
  CHECK(from("constant TANGLE_LEVEL_FRACTION_BITS", files.at("vhdl/tangle_pkg.vhd"))
            .starts_with("constant TANGLE_LEVEL_FRACTION_BITS : integer := 2;"));
}

TEST_CASE("vectors follow arrival cycles and drain around a change of parameters") {
  Twin twin("demo");
  const auto a = twin.input("a", {4, true});
  const auto b = twin.input("b", {4}, {.cycle = 1});
  twin.input("p", {5}, {.is_parameter = true});
  twin.output("y", twin.sum(a, b));
  const Design design = twin.finish(at_mhz(200));
  const std::vector<Row> events{{-1, 2, 0}, {3, 4, 0}, {5, 6, 17}};
  CHECK(test_vectors(design.graph, interface_of(design, {}), events) == R"(rtlgen-vectors 1 12 3
# a b p event y
3 2 00 -1 00
f 4 00 -1 00
f 2 00 -1 00
3 2 00 -1 00
f 4 00 1 11
5 2 00 2 07
3 6 11 -1 00
f 4 11 -1 00
5 2 11 -1 00
3 6 11 -1 00
f 4 11 3 0b
5 2 11 -1 00
end
)");
}

TEST_CASE("the number of vectors has limits") {
  const Design design = three_way_sum().finish(at_mhz(200));
  CHECK_THROWS_WITH_AS(
      render(design, {.vectors = 0}),
      "demo.cpp:1: error: the test vectors can hold from 1 to 100000 events, not 0", UserError);
  CHECK_THROWS_AS(render(design, {.vectors = 100'001}), UserError);
}
