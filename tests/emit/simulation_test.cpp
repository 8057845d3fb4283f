#include <boost/algorithm/string/replace.hpp>

#include "emit/designs.h"
#include "emit/tools.h"
#include "rtlgen/netlist/tallies.h"

using namespace rtlgen;
using namespace rtlgen::testing;

TEST_CASE("random circuits match the software model in both languages") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const EmitOptions options{
        .valid = seed % 3 != 0, .reset = seed % 4 == 2, .keep_mapping = seed != 3, .vectors = 80};
    Written(random_design(seed, seed % 2 == 1), options).check_all();
  }
}

TEST_CASE("every tally is defined once, with names that hide no port") {
  Twin twin("tallies");
  const auto x = twin.input("i0", {6});
  twin.label("votes");
  Twin::Nets votes;
  for (const netlist::Tally& tally : netlist::tallies()) {
    const Function vote = Function::from_table(std::span(x).first(tally.inputs), tally.truth);
    votes.push_back(twin.lut(vote));
    votes.push_back(twin.lut(~vote));
  }
  twin.output("at_least_2_of_3", votes);
  const Written design(twin.finish(at_mhz(200)), {.vectors = 400});
  const std::string verilog = design.read("verilog/tallies.v");
  CHECK(verilog.find("function at_least_2_of_3_1(input i0_1, i1, i2);") != std::string::npos);
  CHECK(verilog.find("at_least_3_of_4(i0[0], i0[1], i0[2], i0[3])") != std::string::npos);
  design.check_all();
}

TEST_CASE("a design of no latency has no clock") {
  const Written design(three_way_sum().finish(at_mhz(100, 0)), {.valid = true, .reset = true});
  CHECK(design.read("verilog/demo.v").find("clk") == std::string::npos);
  CHECK(design.read(design.layout.xdc).find("create_clock") == std::string::npos);
  design.check_all();
}

TEST_CASE("a design of wires alone has no helper modules") {
  Twin twin("wires");
  twin.output("y", twin.input("x", {3}));
  twin.output("one", {kOne});
  const Written design(twin.finish(at_mhz(100)));
  CHECK(design.layout.verilog_files == Written::Words{"verilog/wires.v"});
  design.check_all();
}

TEST_CASE("the testbenches fail on a fault in the data path") {
  Written design(three_way_sum().finish(at_mhz(200)));
  SUBCASE("a wrong gate") {
    design.edit("verilog/demo.v", "a ^ b ^ c", "a ^ b ^ ~c");
    design.edit("vhdl/demo.vhd", "a xor b xor c", "a xor b xor not c");
    design.check_fails("FAIL: event 1, signal total, clock 2: expected ");
  }
  SUBCASE("an undefined bit") {
    design.edit("verilog/demo.v", ", total_lut0_c1}", ", 1'bx}");
    design.edit("vhdl/demo.vhd", "& total_lut0_c1(0)", "& 'X'");
    design.check_fails("FAIL: event 1, signal total");
  }
  SUBCASE("a missing register") {
    design.edit("verilog/demo.v", "{total_sum0_c1,", "{total_sum0,");
    design.edit("vhdl/demo.vhd", "total <= total_sum0_c1", "total <= total_sum0");
    design.check_fails("signal total");
  }
}

TEST_CASE("the testbenches fail on a fault in the control of state") {
  Written design(accumulator().finish(at_mhz(200, 3)));
  SUBCASE("state that advances without valid") {
    design.edit("verilog/counter.v", "else if (valid_", "else if (1 | valid_");
    design.edit("vhdl/counter.vhd", "elsif valid_", "elsif true or valid_");
    design.check_fails("signal y");
  }
  SUBCASE("state that resets to the wrong value") {
    design.edit("verilog/counter.v", "<= 4'b0101", "<= 4'b0100");
    design.edit("vhdl/counter.vhd", "<= \"0101\"", "<= \"0100\"");
    design.check_fails("FAIL: event 21, signal y");
  }
  SUBCASE("a valid bit that survives a reset") {
    design.edit("verilog/counter.v", "valid_c2 <= 1'b0", "valid_c2 <= valid_c1");
    design.edit("vhdl/counter.vhd", "valid_c2 <= '0'", "valid_c2 <= valid_c1");
    design.check_fails("FAIL: event 0, signal valid_out");
  }
}

TEST_CASE("the testbenches fail on a bad vector file") {
  Written design(three_way_sum().finish(at_mhz(200)));
  const std::string& file = design.layout.vectors;
  const std::string vectors = design.read(file);
  SUBCASE("missing") {
    std::filesystem::remove(design / file);
    design.check_fails("FAIL: cannot open " + file);
  }
  SUBCASE("empty") {
    design.write(file, "");
    design.check_fails("FAIL: " + file);
  }
  SUBCASE("cut in the middle") {
    design.write(file, vectors.substr(0, vectors.size() / 2));
    design.check_fails("is cut short or damaged");
  }
  SUBCASE("cut before its last line") {
    design.edit(file, "\nend\n", "\n");
    design.check_fails("is cut short or damaged");
  }
  SUBCASE("of another version") {
    design.edit(file, "rtlgen-vectors 1", "rtlgen-vectors 2");
    design.check_fails("is not a vector file of version 1");
  }
}

TEST_CASE("the testbenches read vectors that were checked out with CRLF line ends") {
  Written design(three_way_sum().finish(at_mhz(200)));
  design.write(design.layout.vectors,
               boost::replace_all_copy(design.read(design.layout.vectors), "\n", "\r\n"));
  design.check_all();
}
