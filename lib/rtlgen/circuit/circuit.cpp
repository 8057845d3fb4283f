#include "rtlgen/circuit/circuit.h"

#include <utility>

namespace rtlgen {

int Cell::output_count() const {
  if (const auto* input = as<cell::Input>()) return input->width;
  if (const auto* chain = as<cell::Chain>()) return static_cast<int>(chain->positions.size()) + 1;
  if (const auto* rom = as<cell::Rom>()) return rom->width();
  return 1;
}

Net Circuit::add(decltype(Cell::kind) kind, std::uint32_t label) {
  const Net first = net_count();
  cells.push_back({std::move(kind), first, label});
  driver.resize(first + cells.back().output_count(), static_cast<CellId>(cells.size() - 1));
  return first;
}

}  // namespace rtlgen
