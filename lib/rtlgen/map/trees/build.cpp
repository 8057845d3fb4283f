#include "rtlgen/map/trees/build.h"

#include <algorithm>
#include <optional>

namespace rtlgen::map {
namespace {

class NetworkBuilder {
 public:
  NetworkBuilder(Logic& logic, const TreeNetwork& network, const Tester& test)
      : logic_(logic),
        network_(network),
        test_(test),
        readers_(network.signal_count()),
        bits_(network.signal_count()) {
    for (const Function& gate : network.gates) {
      for (const Net signal : gate.inputs) ++readers_[signal];
    }
    for (const Lookup& lookup : network.lookups) {
      for (const Net signal : lookup.inputs) ++readers_[signal];
    }
  }

  Heap build() {
    Heap heap;
    for (const Lookup& lookup : network_.lookups) {
      const Lookup::Columns columns = lookup.columns();
      const bool pairs_up = lookup.inputs.size() < kMaxLutInputs && columns.size() > 1;
      const std::vector<Bit> address =
          operands(lookup.inputs, pairs_up ? logic_.shared_inputs() : kMaxLutInputs);
      const Support rows_of{kRowInputs.begin(), kRowInputs.begin() + lookup.inputs.size()};
      for (int i = 0; i < static_cast<int>(columns.size()); ++i) {
        const Function bit = simplest_function(view(rows_of), columns[i], lookup.care);
        heap.add(logic_.apply(bit.truth_over(view(rows_of)), address), i);
      }
      heap.add(Integer(lookup.least()));
    }
    return heap;
  }

 private:
  static constexpr std::array<Net, kMaxLutInputs> kRowInputs{2, 3, 4, 5, 6, 7};

  const Bit& bit(Net signal) {
    if (!bits_[signal]) {
      if (network_.is_test(signal)) {
        bits_[signal] = test_(network_.tests[signal - TreeNetwork::kFirstTest]);
      } else {
        const Function& gate = network_.gates[signal - network_.first_gate()];
        bits_[signal] = logic_.apply(gate.truth, operands(gate.inputs, kMaxLutInputs));
      }
    }
    return *bits_[signal];
  }

  /// A signal with one reader is folded into that reader's LUT, if there is room.
  std::vector<Bit> operands(const Support& signals, int room) {
    std::vector<Bit> bits;
    for (const Net signal : signals) {
      bits.push_back(readers_[signal] > 1 ? logic_.settle(bit(signal)) : bit(signal));
    }
    logic_.fit(bits, room);
    return bits;
  }

  Logic& logic_;
  const TreeNetwork& network_;
  const Tester& test_;
  std::vector<int> readers_;
  std::vector<std::optional<Bit>> bits_;
};

}  // namespace

Heap build_network(Logic& logic, const TreeNetwork& network, const Tester& test) {
  return NetworkBuilder(logic, network, test).build();
}

}  // namespace rtlgen::map
