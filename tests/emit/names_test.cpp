#include <nlohmann/json.hpp>

#include "emit/designs.h"
#include "emit/tools.h"

using namespace rtlgen;
using namespace rtlgen::testing;

namespace {

/// Each name is an input, and the name of some logic that reads it.
Design design_with(const std::vector<std::string>& names, const std::string& top = "demo",
                   const std::string& file = "demo.cpp") {
  Twin twin(top, file);
  std::vector<Twin::Nets> inputs;
  for (const std::string& name : names) inputs.push_back(twin.input(name, {2}));
  Twin::Nets bits;
  for (std::size_t i = 0; i < names.size(); ++i) {
    twin.label(names[i]);
    const Net both = twin.lut(Function::of(inputs[i][0]) & Function::of(inputs[i][1]));
    bits.push_back(twin.sum(inputs[i], {both, both})[1]);
  }
  twin.output("out", bits);
  return twin.finish(at_mhz(200, 2));
}

std::string port_names(const std::vector<std::string>& names, const EmitOptions& options = {}) {
  std::string text;
  for (const RtlPort& port : top_ports(design_with(names).graph, options)) text += port.name + " ";
  return text;
}

}  // namespace

TEST_CASE("ports keep the user's names wherever they are legal") {
  CHECK(port_names({"pt", "Eta_2", "Input"}) == "clk pt Eta_2 Input out_1 ");
  CHECK(port_names({"time", "TYPE", "double", "eval", "demo"}) ==
        "clk time_1 TYPE_1 double_1 eval_1 demo_1 out_1 ");
  CHECK(port_names({"jet pT [GeV]", "_a__b_", "2nd", "", "η"}) ==
        "clk jet_pT_GeV a_b n2nd x3 x4 out_1 ");
}

TEST_CASE("a name that must change never takes one that need not") {
  CHECK(port_names({"a.b", "a_b", "et", "ET", "et_1"}) == "clk a_b_1 a_b et ET_2 et_1 out_1 ");
  CHECK(port_names({"clk", "RST", "valid_in"}, {.valid = true, .reset = true}) ==
        "clk_1 rst_1 valid_in_1 clk RST valid_in valid_out out_1 ");
}

TEST_CASE("awkward names pass every tool") {
  const std::string long_name(300, 'w');
  const Design design = design_with({"time",       "type",
                                     "Signal",     "logic",
                                     "std_logic",  "rising_edge",
                                     "work",       "switch",
                                     "list",       "process",
                                     "clk",        "unused",
                                     "a",          "A",
                                     "a_c1",       "a_lut0",
                                     "valid_c1",   "demo",
                                     "demo_keep",  "demo_add",
                                     "demo_pkg",   "demo_wrapper",
                                     "inputs",     "core",
                                     "rtl",        "WIDTH",
                                     "clock",      "dut",
                                     "natural",    "",
                                     "\xff\xfe",   "x\ny",
                                     "*/ `define", "verilator lint_off",
                                     "synopsys",   "back\\",
                                     long_name,    long_name + "2"},
                                    "demo", "verilator \"$x\" [exit]\nendmodule\\");
  for (const Wrapper wrapper : {Wrapper::Array, Wrapper::Packed}) {
    const Written written(design, {.valid = true, .wrapper = wrapper, .vectors = 10});
    written.lint();
    written.quietly("ghdl", {"-a", "-Wno-hide"}, written.layout.vhdl_files);
    written.quietly("ghdl", {"-a", "-Wno-hide", written.layout.vhdl_wrapper});
  }
  const Written written(design, {.valid = true, .reset = true, .vectors = 10});
  written.check_all();
  const auto port = nlohmann::json::parse(written.read("report.json"))["ports"][3];
  CHECK(port["name"] == "time_1");
  CHECK(port["user_name"] == "time");
}

TEST_CASE("a design may have any name") {
  for (const std::string name : {"module", "../my design", "sum", "d", "keep", "clock"}) {
    CAPTURE(name);
    const Written written(design_with({"x"}, name), {.vectors = 4});
    written.check_all();
  }
  CHECK(top_name(Graph({"../my design"})) == "my_design");
}
