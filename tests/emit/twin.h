#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rtlgen/compile/compile.h"

namespace rtlgen::testing {

/// Builds a circuit cell by cell, beside a graph that means the same. It gives the emitters
/// exactly the cells that a test wants, whatever the mapper would choose.
class Twin {
 public:
  using Nets = std::vector<Net>;

  explicit Twin(const std::string& name, const std::string& file = "demo.cpp")
      : file_(file), graph_({name, {file, 1}}) {
    circuit_.origin = graph_.origin();
    nodes_ = {node(op::Constant{0}), node(op::Constant{1})};
  }

  /// Names the cells that follow.
  void label(const std::string& name) {
    circuit_.labels.push_back({name, {file_, static_cast<int>(circuit_.labels.size()) + 2}});
  }

  /// Inputs come before any other cell. `port` gives the rest of the declaration.
  Nets input(const std::string& name, const Type& type, Port port = {}) {
    label(name);
    port.origin = circuit_.labels.back();
    port.type = type;
    port.node = node(op::Input{type.range()});
    graph_.add_input(port);
    return add(cell::Input{type.width, port.cycle.value_or(0), port.is_parameter}, port.node);
  }

  Net lut(const Function& function) { return add(cell::Lut{function}, node_of(function)).front(); }

  Nets chain(const cell::Chain& chain) {
    std::vector<NodeId> a;
    std::vector<NodeId> b;
    for (const auto& position : chain.positions) {
      a.push_back(node_of(position.generate));
      b.push_back(node_of(position.generate ^ position.propagate));
    }
    return add(chain, node(op::Sum{{1, 1}, chain.carry_in ? 1 : 0}, {word(a), word(b)}));
  }

  Nets sum(const Nets& a, const Nets& b) {
    cell::Chain adder;
    for (std::size_t i = 0; i < a.size(); ++i) {
      adder.positions.push_back({Function::of(a[i]) ^ Function::of(b[i]), Function::of(a[i])});
    }
    return chain(adder);
  }

  Nets rom(const cell::Rom& rom) {
    auto words = std::make_shared<std::vector<Integer>>(rom.columns.front().size());
    for (std::size_t row = 0; row < words->size(); ++row) {
      for (int i = 0; i < rom.width(); ++i) {
        if (rom.columns[i][row]) (*words)[row] += power_of_two(i);
      }
    }
    return add(rom, node(op::Table{0, words}, {word(nodes_of(rom.address))}));
  }

  Net state(bool initial) {
    states_.emplace_back(circuit_.net_count(), node(op::State{{0, 1}, initial ? 1 : 0}));
    return add(cell::State{kZero, initial}, states_.back().second).front();
  }

  void set_next(Net state, Net next) {
    std::get<cell::State>(circuit_.cells[circuit_.driver[state]].kind).next = next;
    for (const auto& [net, id] : states_) {
      if (net == state) graph_.set_next(id, nodes_[next]);
    }
  }

  /// The type's width is that of `bits`.
  void output(const std::string& name, const Nets& bits, Port port = {}) {
    port.origin = {name, {file_, 99}};
    port.type.width = static_cast<int>(bits.size());
    port.node = node(op::Wrap{port.type.width, port.type.is_signed}, {word(nodes_of(bits))});
    graph_.add_output(port);
    circuit_.outputs.push_back({port.origin, bits, port.cycle});
  }

  [[nodiscard]] Design finish(const Target& target) const {
    return {graph_, target, circuit_, schedule(circuit_, target)};
  }

 private:
  NodeId node(Op op, std::vector<NodeId> operands = {}) {
    return graph_.add(std::move(op), std::move(operands), {});
  }

  /// Adds a cell whose outputs are the bits of `value`.
  Nets add(decltype(Cell::kind) kind, NodeId value) {
    const auto label = static_cast<std::uint32_t>(circuit_.labels.size() - 1);
    const Net first = circuit_.add(std::move(kind), label);
    Nets nets;
    for (Net net = first; net < circuit_.net_count(); ++net) {
      const NodeId shifted = node(op::ShiftRight{static_cast<int>(net - first)}, {value});
      nodes_.push_back(node(op::Wrap{1, false}, {shifted}));
      nets.push_back(net);
    }
    return nets;
  }

  [[nodiscard]] std::vector<NodeId> nodes_of(std::span<const Net> nets) const {
    std::vector<NodeId> bits;
    for (const Net net : nets) bits.push_back(nodes_[net]);
    return bits;
  }

  NodeId word(const std::vector<NodeId>& bits) {
    op::Sum sum;
    for (int i = 0; i < std::ssize(bits); ++i) sum.weights.push_back(power_of_two(i));
    return node(sum, bits);
  }

  NodeId node_of(const Function& function) {
    if (function.is_constant()) return nodes_[function.at(0) ? kOne : kZero];
    auto values = std::make_shared<std::vector<Integer>>();
    for (unsigned row = 0; row < 1U << function.size(); ++row) {
      values->emplace_back(function.at(row) ? 1 : 0);
    }
    return node(op::Table{0, values}, {word(nodes_of(view(function.inputs)))});
  }

  std::string file_;
  Graph graph_;
  Circuit circuit_;
  std::vector<NodeId> nodes_;  // for each net
  std::vector<std::pair<Net, NodeId>> states_;
};

}  // namespace rtlgen::testing
