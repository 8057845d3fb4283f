#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "rtlgen/circuit/circuit.h"

namespace rtlgen::testing {

/// Builds a small circuit cell by cell, with no mapper in between.
class Sketch {
 public:
  using Nets = std::vector<Net>;

  Sketch() { circuit.origin = {"sketch", {"sketch.cpp", 1}}; }

  /// Gives the cells that follow a name, and the next line of the file.
  Sketch& named(const std::string& name) {
    circuit.labels.push_back({name, {"sketch.cpp", static_cast<int>(circuit.labels.size()) + 2}});
    return *this;
  }

  Nets input(int width, int arrives_at = 0) { return add(cell::Input{width, arrives_at}); }
  Nets parameter(int width) { return add(cell::Input{.width = width, .is_parameter = true}); }
  Nets chain(const cell::Chain& chain) { return add(chain); }
  Net lut(const Function& function) { return add(cell::Lut{function})[0]; }
  Net lut(const Nets& inputs) { return lut(parity(inputs)); }
  /// A ROM of zeros.
  Nets rom(const Nets& address, int width) {
    const std::vector<bool> column(std::size_t{1} << address.size());
    return add(cell::Rom{address, std::vector(width, column)});
  }
  Net state(bool initial = false) { return add(cell::State{.initial = initial})[0]; }
  void set_next(Net state, Net next) {
    std::get<cell::State>(circuit.cells[circuit.driver[state]].kind).next = next;
  }

  /// `count` inverters in a row.
  Net inverters(Net net, int count) {
    for (int i = 0; i < count; ++i) net = lut(Nets{net});
    return net;
  }

  /// The sum of two words of one width.
  Nets adder(const Nets& a, const Nets& b, bool carry_in = false) {
    cell::Chain sum{.carry_in = carry_in};
    for (std::size_t i = 0; i < a.size(); ++i) {
      sum.positions.push_back({Function::of(a[i]) ^ Function::of(b[i]), Function::of(a[i])});
    }
    return add(sum);
  }

  void output(const std::string& name, const Nets& bits, std::optional<int> ready_at = {}) {
    circuit.outputs.push_back({{name, {"sketch.cpp", 99}}, bits, ready_at});
  }

  /// Even parity, which depends on every input and is never a plain wire. Repeats count once.
  static Function parity(Nets inputs) {
    std::sort(inputs.begin(), inputs.end());
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    Function function = Function::constant(true);
    for (const Net net : inputs) function = function ^ Function::of(net);
    return function;
  }

  Circuit circuit;

 private:
  Nets add(decltype(Cell::kind) kind) {
    if (circuit.labels.empty()) named("");
    Nets nets;
    const auto label = static_cast<std::uint32_t>(circuit.labels.size() - 1);
    for (Net net = circuit.add(std::move(kind), label); net < circuit.net_count(); ++net) {
      nets.push_back(net);
    }
    return nets;
  }
};

}  // namespace rtlgen::testing
