#include "rtlgen/netlist/grouping.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "rtlgen/schedule/loads.h"

namespace rtlgen::netlist {
namespace {

/// How many cells of its own cycle lie on the longest path to each cell's output.
std::vector<int> logic_levels(const Circuit& circuit, const Schedule& schedule) {
  std::vector<int> levels(circuit.cells.size());
  for (CellId id = 0; id < circuit.cells.size(); ++id) {
    const Cell& cell = circuit.cells[id];
    if (!is_logic(cell)) continue;
    cell.for_each_input([&](Net net) {
      const CellId driver = circuit.driver[net];
      if (schedule.cell_cycle[driver] != schedule.cell_cycle[id]) return;
      levels[id] = std::max(levels[id], levels[driver]);
    });
    ++levels[id];
  }
  return levels;
}

/// Brings together the LUTs of any function that recurs, such as the sums and the carries of a row
/// of full adders, so that each makes one vector expression. The others keep their order.
void gather_like_functions(const Circuit& circuit, std::vector<CellId>& luts) {
  constexpr int kShortestRun = 3;
  struct Uses {
    CellId first = 0;
    int count = 0;
  };
  std::unordered_map<std::uint64_t, Uses> uses;
  const auto truth = [&](CellId id) { return circuit.cells[id].as<cell::Lut>()->function.truth; };
  for (const CellId id : luts) ++uses.try_emplace(truth(id), Uses{id}).first->second.count;
  std::ranges::stable_sort(luts, {}, [&](CellId id) {
    const Uses& like = uses.at(truth(id));
    return like.count >= kShortestRun ? like.first : id;
  });
}

}  // namespace

std::vector<Group> group_cells(const Circuit& circuit, const Schedule& schedule) {
  const std::vector<int> levels = logic_levels(circuit, schedule);
  std::map<std::tuple<int, int, std::uint32_t, std::size_t>, std::vector<CellId>> alike;
  for (CellId id = 0; id < circuit.cells.size(); ++id) {
    const Cell& cell = circuit.cells[id];
    alike[{schedule.cell_cycle[id], levels[id], cell.label, cell.kind.index()}].push_back(id);
  }

  std::vector<Group> groups;
  for (auto& [key, cells] : alike) {
    const Cell& first = circuit.cells[cells.front()];
    if (first.as<cell::Lut>() != nullptr) gather_like_functions(circuit, cells);
    const bool is_one_bit = first.as<cell::Lut>() != nullptr || first.as<cell::State>() != nullptr;
    const std::size_t limit = is_one_bit ? kMaxGroupSize : 1;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i % limit == 0) groups.push_back({std::get<0>(key)});
      groups.back().cells.push_back(cells[i]);
    }
  }
  return groups;
}

}  // namespace rtlgen::netlist
