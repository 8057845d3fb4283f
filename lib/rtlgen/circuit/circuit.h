#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "rtlgen/circuit/function.h"
#include "rtlgen/support/error.h"

namespace rtlgen {

/// Cells are numbered in an order that puts drivers before their readers.
using CellId = std::uint32_t;

namespace cell {

/// The bits of one input port, lowest first.
struct Input {
  int width = 0;
  int arrives_at = 0;
  bool is_parameter = false;
};

/// One LUT with one output.
struct Lut {
  Function function;
};

/// A carry chain. Output i is propagate[i] ^ carry[i], and the last output is the final carry.
/// carry[i + 1] is carry[i] where propagate[i] holds, and generate[i] elsewhere. So the outputs are
/// the sum a + b + carry_in, with a = generate and b = generate ^ propagate.
struct Chain {
  struct Position {
    Function propagate;  // the LUT in front of the position
    Function generate;   // with `propagate`, it has at most kMaxLutInputs inputs
  };
  std::vector<Position> positions;
  bool carry_in = false;
};

/// One bit of state: what `next` was in the previous valid event.
struct State {
  Net next = kZero;  // the only net that a cell may read before it is driven
  bool initial = false;
};

/// A table in block RAM. It takes its address at the end of one cycle and gives the data in the
/// next, which counts as the cell's own. So it cannot lie in a feedback loop.
struct Rom {
  std::vector<Net> address;                // lowest first
  std::vector<std::vector<bool>> columns;  // for each output, its value at every address

  [[nodiscard]] int address_bits() const { return static_cast<int>(address.size()); }
  [[nodiscard]] int width() const { return static_cast<int>(columns.size()); }
};

}  // namespace cell

struct Cell {
  std::variant<cell::Input, cell::Lut, cell::Chain, cell::State, cell::Rom> kind;
  Net first_output = 0;     // outputs are consecutive nets
  std::uint32_t label = 0;  // an index into Circuit::labels

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&kind);
  }
  [[nodiscard]] int output_count() const;
  /// How many cycles before its own the cell reads its inputs.
  [[nodiscard]] int lag() const { return as<cell::Rom>() != nullptr ? 1 : 0; }
  /// Calls `visit(net)` once for each pin that is not tied to a constant.
  template <class Visitor>
  void for_each_input(Visitor visit) const {
    const auto visit_all = [&](const Function& function) {
      for (const Net net : function.inputs) visit(net);
    };
    if (const auto* lut = as<cell::Lut>()) {
      visit_all(lut->function);
    } else if (const auto* chain = as<cell::Chain>()) {
      for (const auto& position : chain->positions) {
        visit_all(position.propagate);
        visit_all(position.generate);
      }
    } else if (const auto* rom = as<cell::Rom>()) {
      for (const Net net : rom->address) {
        if (net > kOne) visit(net);
      }
    } else if (const auto* state = as<cell::State>(); state != nullptr && state->next > kOne) {
      visit(state->next);
    }
  }
};

/// A design mapped to LUTs, carry chains and block RAM, before it has any pipeline registers.
struct Circuit {
  struct Output {
    Origin origin;
    std::vector<Net> bits;  // lowest first; constants and repeats may occur
    std::optional<int> ready_at;
  };

  Origin origin;
  std::vector<Cell> cells;           // cell i is input port i of the graph, for as many as it has
  std::vector<Output> outputs;       // in the order of the graph's
  std::vector<Origin> labels;        // the user's signals, to which cells belong
  std::vector<CellId> driver{0, 0};  // for each net; the first two, the constants, have none

  /// Appends a cell and returns its first output.
  Net add(decltype(Cell::kind) kind, std::uint32_t label);
  [[nodiscard]] Net net_count() const { return static_cast<Net>(driver.size()); }
};

}  // namespace rtlgen
