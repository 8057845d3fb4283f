#pragma once

#include <span>
#include <vector>

#include "rtlgen/map/logic.h"
#include "rtlgen/support/integer.h"

namespace rtlgen::map {

/// The most block RAMs that `read_rom` takes for a table of this size.
int block_rams_for(const Device& device, int address_bits, int width);

/// Whether block RAM may be used at this address: the design has registers, its clock is slow
/// enough, and the address does not depend on state, which could put the ROM in a feedback loop.
bool can_read_rom(const Logic& logic, std::span<const Bit> address);

/// The low `width` bits of `contents[address]`, from block RAM and so a cycle after the address.
/// `contents` has an entry, not negative, for every address. Bits that are constant or repeat
/// another, in the address or in the data, take no room.
std::vector<Bit> read_rom(Logic& logic, std::span<const Bit> address,
                          std::span<const Integer> contents, int width);

}  // namespace rtlgen::map
