#include "rtlgen/circuit/simulate.h"

namespace rtlgen {

CircuitSimulator::CircuitSimulator(const Circuit& circuit, const Graph& graph)
    : circuit_(circuit), values_(circuit.net_count()), stored_(circuit.cells.size()) {
  ensure(graph.outputs().size() == circuit.outputs.size(), "a circuit has its graph's outputs");
  for (const Port& port : graph.outputs()) output_is_signed_.push_back(port.type.is_signed);
  values_[kOne] = 1;
  reset();
}

void CircuitSimulator::reset() {
  for (CellId id = 0; id < circuit_.cells.size(); ++id) {
    if (const auto* state = circuit_.cells[id].as<cell::State>()) stored_[id] = state->initial;
  }
}

Row CircuitSimulator::step(const Row& inputs) {
  for (CellId id = 0; id < circuit_.cells.size(); ++id) settle(id, inputs);
  for (CellId id = 0; id < circuit_.cells.size(); ++id) {
    if (const auto* state = circuit_.cells[id].as<cell::State>()) stored_[id] = value(state->next);
  }
  return read_outputs();
}

bool CircuitSimulator::evaluate(const Function& function) const {
  unsigned row = 0;
  for (int i = 0; i < function.size(); ++i) row |= unsigned{values_[function.inputs[i]]} << i;
  return function.at(row);
}

void CircuitSimulator::settle(CellId id, const Row& inputs) {
  const Cell& cell = circuit_.cells[id];
  Net output = cell.first_output;
  const auto drive = [&](bool level) { values_[output++] = level ? 1 : 0; };
  if (const auto* input = cell.as<cell::Input>()) {
    ensure(id < inputs.size(), "a row has a value for each input");
    for (int bit = 0; bit < input->width; ++bit) drive(bit_at(inputs[id], bit));
  } else if (const auto* lut = cell.as<cell::Lut>()) {
    drive(evaluate(lut->function));
  } else if (const auto* chain = cell.as<cell::Chain>()) {
    bool carry = chain->carry_in;
    for (const auto& position : chain->positions) {
      const bool propagate = evaluate(position.propagate);
      drive(propagate != carry);
      if (!propagate) carry = evaluate(position.generate);
    }
    drive(carry);
  } else if (const auto* rom = cell.as<cell::Rom>()) {
    std::size_t row = 0;
    for (int i = 0; i < rom->address_bits(); ++i) row |= std::size_t{values_[rom->address[i]]} << i;
    for (const auto& column : rom->columns) drive(column[row]);
  } else {
    drive(stored_[id]);
  }
}

Row CircuitSimulator::read_outputs() const {
  Row row;
  for (std::size_t port = 0; port < circuit_.outputs.size(); ++port) {
    const std::vector<Net>& bits = circuit_.outputs[port].bits;
    Integer counts = output_is_signed_[port] && !bits.empty() && value(bits.back()) ? -1 : 0;
    for (std::size_t i = bits.size(); i-- > 0;) counts = 2 * counts + values_[bits[i]];
    row.push_back(std::move(counts));
  }
  return row;
}

}  // namespace rtlgen
