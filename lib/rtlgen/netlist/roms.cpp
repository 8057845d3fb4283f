#include "rtlgen/netlist/roms.h"

namespace rtlgen::netlist {

std::string RomModule::digits(std::size_t address) const {
  std::string word;
  for (int bit = rom->width() - 1; bit >= 0; --bit) word += rom->columns[bit][address] ? '1' : '0';
  return word;
}

std::map<CellId, RomModule> rom_modules(const Circuit& circuit, const std::string& design) {
  std::map<CellId, RomModule> modules;
  for (CellId id = 0; id < circuit.cells.size(); ++id) {
    if (const auto* rom = circuit.cells[id].as<cell::Rom>()) {
      modules.emplace(id, RomModule{design + "_rom" + std::to_string(modules.size()), rom});
    }
  }
  return modules;
}

}  // namespace rtlgen::netlist
