#include "rtlgen/emit/rom.h"

#include <fmt/core.h>

#include <algorithm>

#include "rtlgen/emit/text.h"

namespace rtlgen::emit {
namespace {

/// Yosys takes time that grows with the square of the length of one `initial` block.
constexpr std::size_t kWordsPerInitial = 64;

std::string summary(const netlist::RomModule& module) {
  return fmt::format("A {} x {} table for block RAM. The data comes one clock after its address.",
                     module.depth(), module.rom->width());
}

}  // namespace

std::string verilog_rom(const netlist::RomModule& module, bool keep_mapping) {
  const int width = module.rom->width();
  Text text;
  text.raw(fmt::format(R"(// {0}
{1}module {2} (
  input  wire clk,
  input  wire [{3}:0] address,
  output reg  [{4}:0] data
);
  (* rom_style = "block" *) reg [{4}:0] words [0:{5}];
  always @(posedge clk) data <= words[address];

)",
                       summary(module), keep_mapping ? "(* keep_hierarchy = \"yes\" *)\n" : "",
                       module.name, module.rom->address_bits() - 1, width - 1, module.depth() - 1));
  for (std::size_t address = 0; address < module.depth();) {
    const std::size_t end = std::min(address + kWordsPerInitial, module.depth());
    std::vector<std::string> words;
    for (; address < end; ++address) {
      words.push_back(fmt::format("words[{}] = {}'b{}", address, width, module.digits(address)));
    }
    text.line(2, "initial begin");
    text.rows(4, words, ";", ";");
    text.line(2, "end");
  }
  text.raw("endmodule\n");
  return std::move(text).take();
}

std::string vhdl_rom(const netlist::RomModule& module, bool keep_mapping) {
  std::vector<std::string> words;
  for (std::size_t address = 0; address < module.depth(); ++address) {
    words.push_back('"' + module.digits(address) + '"');
  }
  Text text;
  text.raw(fmt::format(R"(-- {0}
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity {1} is
  port (
    clk : in std_logic;
    address : in std_logic_vector({2} downto 0);
    data : out std_logic_vector({3} downto 0)
  );
end entity;

architecture rtl of {1} is
  type words_t is array (0 to {4}) of std_logic_vector({3} downto 0);
  signal words : words_t := (
)",
                       summary(module), module.name, module.rom->address_bits() - 1,
                       module.rom->width() - 1, module.depth() - 1));
  text.rows(4, words, ",", ");");
  text.raw(
      "  attribute rom_style : string;\n"
      "  attribute rom_style of words : signal is \"block\";\n");
  if (keep_mapping) {
    text.raw(
        "  attribute keep_hierarchy : string;\n"
        "  attribute keep_hierarchy of rtl : architecture is \"yes\";\n");
  }
  text.raw(R"(begin
  process (clk) begin
    if rising_edge(clk) then
      -- pragma translate_off
      if is_x(address) then
        data <= (others => 'X');  -- as the pipeline fills, with no warning from to_integer
      else
        -- pragma translate_on
        data <= words(to_integer(unsigned(address)));
        -- pragma translate_off
      end if;
      -- pragma translate_on
    end if;
  end process;
end architecture;
)");
  return std::move(text).take();
}

}  // namespace rtlgen::emit
