#pragma once

#include <cstdint>
#include <vector>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// Runs a circuit that has no pipeline registers yet, one event after another.
class CircuitSimulator {
 public:
  /// `circuit` must outlive the simulator. `graph` says which outputs are signed.
  CircuitSimulator(const Circuit& circuit, const Graph& graph);

  /// The outputs of the next event. Rows are in counts, as the Evaluator's are.
  Row step(const Row& inputs);
  /// What a net was in the latest event.
  [[nodiscard]] bool value(Net net) const { return values_[net] != 0; }
  /// Returns all state to its initial value.
  void reset();

 private:
  [[nodiscard]] bool evaluate(const Function& function) const;
  void settle(CellId id, const Row& inputs);
  [[nodiscard]] Row read_outputs() const;

  const Circuit& circuit_;
  std::vector<bool> output_is_signed_;
  std::vector<std::uint8_t> values_;  // for each net
  std::vector<bool> stored_;          // for each cell that is a State
};

}  // namespace rtlgen
