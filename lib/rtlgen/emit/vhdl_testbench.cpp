#include <fmt/core.h>

#include "rtlgen/emit/testbench.h"
#include "rtlgen/emit/text.h"
#include "rtlgen/emit/vectors.h"

namespace rtlgen::emit {
namespace {

// VHDL-93 has no hread and no to_hstring, so the testbench brings its own.
constexpr const char* kTestbench =
    R"(-- Drives {design} from a vector file, one line a clock, and stops at the first wrong output.
-- Run it from the output folder, or set the generic VECTORS.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use std.textio.all;

entity {testbench} is
  generic (VECTORS : string := "{vectors}");
end entity;

architecture test of {testbench} is
  constant DIGITS : string(1 to 16) := "0123456789abcdef";

  function hex(value : std_logic_vector) return string is
    variable result : string(1 to (value'length + 3) / 4);
    variable bits : std_logic_vector(4 * result'length - 1 downto 0) := (others => '0');
  begin
    bits(value'length - 1 downto 0) := value;
    for i in result'reverse_range loop
      result(i) := 'x';
      if not is_x(bits(3 downto 0)) then
        result(i) := DIGITS(1 + to_integer(unsigned(bits(3 downto 0))));
      end if;
      bits := std_logic_vector(shift_right(unsigned(bits), 4));
    end loop;
    return result;
  end function;

  signal clock : std_logic := '0';
{signals}begin
{instance}
  process
    file source : text;
    variable status : file_open_status;
    variable row : line;
    variable tag : string(1 to 14);
    variable version, clocks, events, tick : integer := 0;
    variable good : boolean;

    procedure require(condition : boolean) is
    begin
      assert condition
        report "FAIL: " & VECTORS & " is cut short or damaged at clock " & integer'image(tick)
        severity failure;
    end procedure;

    procedure read_row is
    begin
      require(not endfile(source));
      readline(source, row);
    end procedure;

    procedure read_number(number : out integer) is
    begin
      read(row, number, good);
      require(good);
    end procedure;

    procedure read_field(value : out std_logic_vector) is
      constant COUNT : natural := (value'length + 3) / 4;
      variable bits : unsigned(value'length + 3 downto 0) := (others => '0');
      variable digit : character := ' ';
      variable position : natural;
    begin
      for i in 1 to COUNT loop
        loop
          read(row, digit, good);
          require(good);
          exit when i > 1 or digit /= ' ';
        end loop;
        position := 1;
        while DIGITS(position) /= digit loop
          position := position + 1;
          require(position <= DIGITS'high);
        end loop;
        bits := bits(bits'high - 4 downto 0) & to_unsigned(position - 1, 4);
      end loop;
      value := std_logic_vector(bits(value'length - 1 downto 0));
    end procedure;

    procedure drive(signal target : out std_logic_vector) is
      variable value : std_logic_vector(target'range);
    begin
      read_field(value);
      target <= value;
    end procedure;

    procedure check(name : string; got : std_logic_vector) is
      variable number : integer;
      variable expected : std_logic_vector(got'range);
    begin
      read_number(number);
      read_field(expected);
      assert number < 0 or got = expected
        report "FAIL: event " & integer'image(number) & ", signal " & name & ", clock " &
          integer'image(tick) & ": expected " & hex(expected) & ", got " & hex(got)
        severity failure;
    end procedure;
  begin
    file_open(status, source, VECTORS, read_mode);
    assert status = open_ok report "FAIL: cannot open " & VECTORS severity failure;
    read_row;
    read(row, tag, good);
    if good and tag = "rtlgen-vectors" then
      read_number(version);
    end if;
    assert version = {version}
      report "FAIL: " & VECTORS & " is not a vector file of version {version}" severity failure;
    read_number(clocks);
    read_number(events);
    read_row;  -- the ports' names

    while tick < clocks loop
      read_row;
{drives}      wait for 1 ns;
{checks}      clock <= '1';
      wait for 1 ns;
      clock <= '0';
      tick := tick + 1;
    end loop;

    read_row;
    read(row, tag(1 to 3), good);
    require(good and tag(1 to 3) = "end");
    report "PASS: " & integer'image(events) & " events in " & integer'image(clocks) & " clocks";
    wait;
  end process;
end architecture;
)";

}  // namespace

std::string vhdl_testbench(const Interface& interface, const Layout& layout) {
  std::string signals;
  std::string drives;
  std::string checks;
  std::vector<std::string> connections;
  for (const RtlPort& port : interface.ports) {
    if (port.role == Role::Clock) {
      connections.push_back(port.name + " => clock");
      continue;
    }
    connections.push_back(
        fmt::format("{0} => dut_{0}{1}", port.name, port.is_control() ? "(0)" : ""));
    signals += fmt::format("  signal dut_{} : std_logic_vector({} downto 0);\n", port.name,
                           port.type.width - 1);
    if (port.direction == Direction::In) {
      drives += fmt::format("      drive(dut_{});\n", port.name);
    } else {
      checks += fmt::format("      check(\"{0}\", dut_{0});\n", port.name);
    }
  }
  Text instance;
  instance.list(2, "dut : entity work." + interface.name + " port map (", connections, ",", ");");

  return fmt::format(fmt::runtime(kTestbench), fmt::arg("design", interface.name),
                     fmt::arg("testbench", layout.testbench), fmt::arg("vectors", layout.vectors),
                     fmt::arg("version", kVectorFormatVersion), fmt::arg("signals", signals),
                     fmt::arg("instance", std::move(instance).take()), fmt::arg("drives", drives),
                     fmt::arg("checks", checks));
}

}  // namespace rtlgen::emit
