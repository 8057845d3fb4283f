#include "rtlgen/schedule/loops.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <utility>

namespace rtlgen {

std::vector<std::uint32_t> number_loops(const Circuit& circuit) {
  std::vector<std::pair<std::size_t, std::size_t>> reader_to_driver;
  for (CellId id = 0; id < circuit.cells.size(); ++id) {
    circuit.cells[id].for_each_input(
        [&](Net net) { reader_to_driver.emplace_back(id, circuit.driver[net]); });
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted,
                                                   reader_to_driver.begin(), reader_to_driver.end(),
                                                   circuit.cells.size());
  // Tarjan's method numbers a component after all those that it reaches.
  std::vector<std::uint32_t> numbers(circuit.cells.size());
  boost::strong_components(
      graph, boost::make_iterator_property_map(numbers.begin(), get(boost::vertex_index, graph)));
  return numbers;
}

}  // namespace rtlgen
