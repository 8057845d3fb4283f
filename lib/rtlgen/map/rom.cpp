#include "rtlgen/map/rom.h"

#include <algorithm>
#include <utility>

namespace rtlgen::map {
namespace {

constexpr int kManyReaders = 16;

using Column = std::vector<bool>;

/// An address, as the different nets that it is made of.
struct Pins {
  std::vector<Net> nets;
  std::vector<std::size_t> entries;  // for each value of the nets, the address that they spell
};

Pins pins_of(Logic& logic, std::span<const Bit> address) {
  Pins pins{.entries = {0}};
  for (std::size_t i = 0; i < address.size(); ++i) {
    const Bit bit = logic.settle(address[i]);
    std::size_t pin = 0;
    if (!bit.is_constant()) {
      pin = std::ranges::find(pins.nets, bit.inputs[0]) - pins.nets.begin();
      if (pin == pins.nets.size()) {
        pins.nets.push_back(bit.inputs[0]);
        const std::size_t half = pins.entries.size();
        pins.entries.resize(2 * half);
        std::copy_n(pins.entries.data(), half, pins.entries.data() + half);
      }
    }
    for (std::size_t row = 0; row < pins.entries.size(); ++row) {
      if (bit.at((row >> pin) & 1)) pins.entries[row] |= std::size_t{1} << i;
    }
  }
  return pins;
}

bool is_constant(const Column& column) {
  return std::ranges::find(column, !column.front()) == column.end();
}

/// One ROM, which holds each different column once.
std::vector<Bit> read_columns(Logic& logic, std::vector<Net> address,
                              const std::vector<Column>& columns) {
  cell::Rom rom{std::move(address)};
  std::vector<std::size_t> places;
  for (const Column& column : columns) {
    places.push_back(std::ranges::find(rom.columns, column) - rom.columns.begin());
    if (places.back() == rom.columns.size() && !is_constant(column)) rom.columns.push_back(column);
  }
  const std::vector<Bit> data = rom.width() > 0 ? logic.add(std::move(rom)) : std::vector<Bit>();
  std::vector<Bit> bits;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    bits.push_back(is_constant(columns[i]) ? Bit::constant(columns[i].front()) : data[places[i]]);
  }
  return bits;
}

}  // namespace

int block_rams_for(const Device& device, int address_bits, int width) {
  const int within_block = std::min(address_bits, device.block_ram.most_address_bits());
  return device.block_ram.blocks(within_block, width) << (address_bits - within_block);
}

bool can_read_rom(const Logic& logic, std::span<const Bit> address) {
  const Clock& clock = logic.clock();
  const Device& device = clock.device();
  // The data must be able to reach a register, and the scheduler charges it for all its readers.
  const Time needed = device.block_ram.clock_to_q + device.route(kManyReaders);
  return clock.has_registers() && needed <= clock.end(0) &&
         std::ranges::none_of(address, [&](const Bit& bit) { return logic.follows_state(bit); });
}

std::vector<Bit> read_rom(Logic& logic, std::span<const Bit> address,
                          std::span<const Integer> contents, int width) {
  ensure(contents.size() == std::size_t{1} << address.size(),
         "a ROM has an entry for each address");
  if (std::ssize(address) > logic.clock().device().block_ram.most_address_bits()) {
    const auto rest = address.first(address.size() - 1);
    std::vector<Bit> bits = read_rom(logic, rest, contents.first(contents.size() / 2), width);
    const std::vector<Bit> high = read_rom(logic, rest, contents.last(contents.size() / 2), width);
    const Bit top = logic.settle(address.back());
    for (int i = 0; i < width; ++i) bits[i] = logic.select(top, high[i], bits[i]);
    return bits;
  }

  Pins pins = pins_of(logic, address);
  std::vector<Column> columns(width);
  for (const std::size_t entry : pins.entries) {
    for (int i = 0; i < width; ++i) columns[i].push_back(bit_at(contents[entry], i));
  }
  return read_columns(logic, std::move(pins.nets), columns);
}

}  // namespace rtlgen::map
