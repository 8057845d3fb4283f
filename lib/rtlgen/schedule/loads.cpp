#include "rtlgen/schedule/loads.h"

#include <algorithm>
#include <functional>

namespace rtlgen {

std::vector<MergedLoad> merged_loads(const Circuit& circuit) {
  // Few LUTs read only what chains read, which keeps the search small.
  std::vector<bool> feeds_chain(circuit.net_count());
  for (const Cell& cell : circuit.cells) {
    if (cell.as<cell::Chain>() == nullptr) continue;
    cell.for_each_input([&](Net net) { feeds_chain[net] = true; });
  }
  struct Candidate {
    const Function* function;
    Net output;
  };
  const auto function_of = [](const Candidate& lut) -> const Function& { return *lut.function; };
  std::vector<Candidate> luts;
  for (const Cell& cell : circuit.cells) {
    const auto* lut = cell.as<cell::Lut>();
    if (lut == nullptr) continue;
    if (std::ranges::all_of(lut->function.inputs, [&](Net net) { return feeds_chain[net]; })) {
      luts.push_back({&lut->function, cell.first_output});
    }
  }
  std::ranges::stable_sort(luts, std::less(), function_of);

  std::vector<MergedLoad> merged;
  for (CellId id = 0; id < circuit.cells.size(); ++id) {
    const auto* chain = circuit.cells[id].as<cell::Chain>();
    if (chain == nullptr) continue;
    const auto merge = [&](const Function& function, int loads) {
      if (function.is_constant() || function.is_wire()) return;
      const auto lut = std::ranges::lower_bound(luts, function, std::less(), function_of);
      if (lut != luts.end() && *lut->function == function)
        merged.push_back({lut->output, id, loads});
    };
    for (const auto& position : chain->positions) {
      merge(position.propagate, 2);
      merge(position.generate, 1);
    }
  }
  return merged;
}

}  // namespace rtlgen
