#include "emit/designs.h"
#include "emit/tools.h"

using namespace rtlgen;
using namespace rtlgen::testing;

namespace {

cell::Rom random_rom(const Twin::Nets& address, int width) {
  std::mt19937 engine(width);
  cell::Rom rom{address, std::vector<std::vector<bool>>(width)};
  for (auto& column : rom.columns) {
    while (column.size() < std::size_t{1} << address.size()) column.push_back(engine() % 2 == 0);
  }
  return rom;
}

/// ROMs that are wide, deep and tiny, that read one another, a parameter and state.
Design tables(std::optional<int> latency) {
  Twin twin("tables");
  const auto x = twin.input("x", {11});
  const auto mode = twin.input("mode", {2}, {.is_parameter = true});
  const auto late = twin.input("late", {1}, {.cycle = 2});
  twin.label("deep");
  const auto deep = twin.rom(random_rom(x, 19));
  twin.label("setting");
  const Net either = twin.lut(Function::of(mode[0]) | Function::of(mode[1]));
  const auto setting = twin.rom(random_rom({either, mode[0]}, 3));
  twin.label("last");
  const Net last = twin.state(true);
  twin.set_next(last, deep[1]);
  twin.label("wide");
  const auto wide = twin.rom(random_rom({deep[0], setting[0], late[0], kOne, last, x[3]}, 70));
  twin.label("tiny");
  twin.output("tiny", twin.rom({{wide[69]}, {{true, false}}}));
  twin.output("wide", wide);
  twin.output("total", twin.sum(deep, {wide.begin(), wide.begin() + 19}));
  twin.output("setting", {setting[0], setting[1]});
  return twin.finish({.clock_mhz = 320, .latency = latency, .max_block_rams = 5});
}

}  // namespace

TEST_CASE("ROMs match the software model in both languages") {
  Written(tables(std::nullopt), {.vectors = 300}).check_all();
  Written(tables(9), {.keep_mapping = false, .vectors = 300}).check_all();
}

TEST_CASE("each ROM is a module, and the report counts its blocks") {
  const Written design(tables(std::nullopt));
  CHECK(std::ranges::count(design.layout.vhdl_files, "vhdl/tables_rom3.vhd") == 1);
  CHECK(design.read("verilog/tables_rom3.v").find("words[0] = 1'b1; words[1] = 1'b0;") !=
        std::string::npos);
  CHECK(design.read("report.json").find("\"block_rams\": 5,") != std::string::npos);
}
