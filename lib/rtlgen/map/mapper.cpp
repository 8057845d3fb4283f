#include "rtlgen/map/mapper.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "rtlgen/map/sweep.h"
#include "rtlgen/map/thresholds.h"
#include "rtlgen/map/trees/trees.h"
#include "rtlgen/optimise/demand.h"

namespace rtlgen::map {

/// What is the same each time a graph is mapped.
struct Memory {
  Graph graph;
  Clock clock;
  HeapPlanner heaps{clock};
  std::vector<Demand> demand = demands(graph);
  std::vector<NodeId> order;
  std::vector<bool> joins_reader;  // a sum whose bits go straight into its one reader's heap
  std::map<NodeId, std::vector<Integer>> compared_with;
  std::map<std::tuple<NodeId, int, bool>, Thresholds> thresholds;
  std::map<NodeId, ForestPlanner> forests;
};

namespace {

bool makes_heap(const Node& node) {
  return node.as<op::Sum>() != nullptr || node.as<op::Multiply>() != nullptr ||
         node.as<op::Trees>() != nullptr;
}

/// A node that compares an operand with a constant: the operand, and the least value that passes.
std::optional<std::pair<NodeId, Integer>> threshold_of(const Graph& graph, const Node& node) {
  const bool is_less = node.as<op::Less>() != nullptr;
  if (!is_less && node.as<op::Min>() == nullptr && node.as<op::Max>() == nullptr) return {};
  const Range& a = graph[node.operands[0]].range;
  const Range& b = graph[node.operands[1]].range;
  // At the limit itself, Min and Max may go either way, and an even threshold is cheaper.
  if (b.is_constant()) return {{node.operands[0], b.lo + (!is_less && bit_at(b.lo, 0) ? 1 : 0)}};
  if (a.is_constant() && is_less) return {{node.operands[1], a.lo + 1}};
  return {};
}

void survey(Memory& memory) {
  const Graph& graph = memory.graph;
  const std::vector<int> readers = live_readers(graph);
  std::vector<int> depth(graph.size());
  memory.joins_reader.resize(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const auto* sum = node.as<op::Sum>();
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const NodeId operand = node.operands[i];
      depth[id] = std::max(depth[id], depth[operand] + 1);
      const bool takes_heap =
          sum != nullptr ? is_shift(sum->weights[i]) : node.as<op::Less>() != nullptr;
      memory.joins_reader[operand] =
          takes_heap && readers[operand] == 1 && makes_heap(graph[operand]);
    }
    if (const auto test = threshold_of(graph, node)) {
      memory.compared_with[test->first].push_back(test->second);
    } else if (const auto* forest = node.as<op::Trees>()) {
      for (const Test& tree_test : tests_of(*forest->trees)) {
        memory.compared_with[node.operands[tree_test.operand]].push_back(tree_test.threshold);
      }
    }
  }
  // Going level by level, a net has most of its loads by the time an adder is timed against it.
  memory.order.resize(graph.size());
  std::iota(memory.order.begin(), memory.order.end(), 0);
  std::ranges::stable_sort(memory.order, {}, [&](NodeId id) { return depth[id]; });
}

/// One mapping of the graph.
class Lowering {
 public:
  Lowering(Memory& memory, std::span<const Price> prices)
      : memory_(memory),
        graph_(memory.graph),
        prices_(prices),
        logic_(memory.clock),
        words_(graph_.size()) {}

  Circuit run() {
    Circuit& circuit = logic_.circuit();
    circuit.origin = graph_.origin();
    for (NodeId id = 0; id < graph_.size(); ++id) circuit.labels.push_back(graph_[id].origin);
    for (const Port& port : graph_.inputs()) {
      enter(port.node);
      const cell::Input input{port.type.width, port.cycle.value_or(0), port.is_parameter};
      keep({logic_.add(input), port.type.is_signed});
    }
    for (const NodeId id : memory_.order) {
      enter(id);
      if (demand().is_live()) std::visit([&](const auto& op) { lower(op); }, node().op);
    }
    for (const auto& [state, first_cell] : states_) {
      const NodeId next = graph_[state].next.value();
      const std::vector<Net> nets = nets_of(next, graph_[state].range.width());
      for (std::size_t i = 0; i < nets.size(); ++i) {
        std::get<cell::State>(circuit.cells[first_cell + i].kind).next = nets[i];
      }
    }
    for (const Port& port : graph_.outputs()) {
      circuit.outputs.push_back({port.origin, nets_of(port.node, port.type.width), port.cycle});
    }
    return sweep(circuit);
  }

 private:
  void enter(NodeId id) {
    id_ = id;
    logic_.set_label(id);
  }
  [[nodiscard]] const Node& node() const { return graph_[id_]; }
  [[nodiscard]] Demand demand() const { return memory_.demand[id_]; }
  [[nodiscard]] int width() const {
    return demand().overflow ? node().range.width() : demand().low_bits;
  }
  [[nodiscard]] const Word& operand(int index) const { return words_[node().operands[index]]; }
  AdderShop shop() { return {logic_, memory_.heaps, prices_[id_]}; }

  std::vector<Net> nets_of(NodeId id, int count) {
    enter(id);
    std::vector<Net> nets;
    nets.reserve(count);
    for (int i = 0; i < count; ++i) nets.push_back(logic_.net(words_[id][i]));
    return nets;
  }

  /// Makes `word` the value of the current node, less any bits that are not needed.
  void keep(Word word) {
    const bool is_signed = node().range.is_signed() && width() == node().range.width();
    const bool cut = word.width() > width() || (word.is_signed && !is_signed);
    words_[id_] = cut ? word.slice(0, width(), is_signed) : std::move(word);
  }
  void keep(const Bit& bit) { keep(Word{{bit}}); }

  void keep(Heap heap) {
    const bool clips = demand().overflow && !heap.range().is_signed();
    if (memory_.joins_reader[id_]) {
      if (clips) heap.clip(logic_, demand().low_bits);
      heaps_[id_] = std::move(heap);
    } else if (clips) {
      keep(Word{heap.sum_with_overflow(shop(), demand().low_bits)});
    } else {
      const bool is_whole = width() == node().range.width();
      keep(Word{heap.sum(shop(), width()), is_whole && node().range.is_signed()});
    }
  }

  void add_operand(Heap& heap, int index, const Integer& weight) {
    if (auto joined = heaps_.extract(node().operands[index])) {
      heap.add(std::move(joined.mapped()), weight);
      // The adders in a comparison of a sum are the sum's, as the user sees it.
      if (node().as<op::Less>() != nullptr) {
        logic_.circuit().labels[id_] = graph_[joined.key()].origin;
      }
    } else {
      heap.add(is_shift(weight) ? operand(index) : operand(index).settled(logic_), weight);
    }
  }

  Bit at_least(NodeId id, const Integer& value) {
    Word& word = words_[id];
    word = word.settled(logic_);
    const auto known =
        memory_.thresholds.try_emplace({id, word.width(), word.is_signed}, word.width(),
                                       word.is_signed, memory_.compared_with[id]);
    return known.first->second.at_least(logic_, word, value);
  }

  Bit first_is_less() {
    const auto test = threshold_of(graph_, node());
    if (test && !memory_.joins_reader[test->first]) {
      const Bit passes = at_least(test->first, test->second);
      return test->first == node().operands[0] ? ~passes : passes;
    }
    Heap difference;
    add_operand(difference, 0, 1);
    add_operand(difference, 1, -1);
    return difference.is_negative(shop());
  }

  void select(Bit condition, const Word& if_true, const Word& if_false) {
    // Folded into every bit's LUT, a large condition would stop those LUTs from sharing sites.
    if (width() > 2 && condition.size() > 2) condition = logic_.settle(condition);
    bitwise([&](int i) { return logic_.select(condition, if_true[i], if_false[i]); });
  }

  void bitwise(const auto& bit_at_index) {
    Word word{{}, node().range.is_signed()};
    for (int i = 0; i < width(); ++i) word.bits.push_back(bit_at_index(i));
    keep(std::move(word));
  }

  void bitwise_table(std::uint64_t truth) {
    bitwise([&](int i) { return logic_.apply(truth, {operand(0)[i], operand(1)[i]}); });
  }

  void lower(const op::Input& /*op*/) {}
  void lower(const op::Constant& constant) { keep(Word::constant(constant.value)); }
  void lower(const op::ShiftRight& shift) {
    keep(operand(0).slice(shift.bits, std::max(1, operand(0).width() - shift.bits),
                          operand(0).is_signed));
  }
  void lower(const op::Wrap& wrap) { keep(operand(0).slice(0, wrap.width, wrap.is_signed)); }
  void lower(const op::Less& /*op*/) { keep(first_is_less()); }
  void lower(const op::Min& /*op*/) { select(first_is_less(), operand(0), operand(1)); }
  void lower(const op::Max& /*op*/) { select(first_is_less(), operand(1), operand(0)); }
  void lower(const op::Select& /*op*/) { select(operand(0)[0], operand(1), operand(2)); }
  void lower(const op::And& /*op*/) { bitwise_table(input_truth(0) & input_truth(1)); }
  void lower(const op::Or& /*op*/) { bitwise_table(input_truth(0) | input_truth(1)); }
  void lower(const op::Xor& /*op*/) { bitwise_table(input_truth(0) ^ input_truth(1)); }
  void lower(const op::Table& table) {
    keep(look_up(logic_, operand(0), table.first, *table.values, node().range));
  }

  void lower(const op::Sum& sum) {
    Heap heap;
    for (int i = 0; i < static_cast<int>(sum.weights.size()); ++i) {
      add_operand(heap, i, sum.weights[i]);
    }
    heap.add(sum.offset);
    keep(std::move(heap));
  }

  void lower(const op::Multiply& /*op*/) {
    Heap heap;
    const Word a = operand(0).settled(logic_);
    heap.add_product(a, operand(1).settled(logic_));
    keep(std::move(heap));
  }

  void lower(const op::Abs& /*op*/) {
    const Word value = operand(0).settled(logic_);
    const Bit sign = value[value.width()];
    Heap heap;
    for (int i = 0; i < value.width(); ++i) heap.add(value[i] ^ sign, i);
    heap.add(sign, 0);
    keep(Word{heap.sum(shop(), width())});
  }

  void lower(const op::Equal& /*op*/) {
    std::vector<Bit> matches;
    for (int i = 0; i <= std::max(operand(0).width(), operand(1).width()); ++i) {
      matches.push_back(
          logic_.apply(~(input_truth(0) ^ input_truth(1)), {operand(0)[i], operand(1)[i]}));
    }
    keep(logic_.all(std::move(matches)));
  }

  void lower(const op::Trees& forest) {
    const ForestPlanner& planner = memory_.forests.try_emplace(id_, forest, 0).first->second;
    const double level_price = cost_of(0, logic_.clock().lut(4), prices_[id_]);
    keep(build_trees(logic_, planner.plan(level_price), [&](const Test& test) {
      return at_least(node().operands[test.operand], test.threshold);
    }));
  }

  void lower(const op::State& state) {
    states_.emplace_back(id_, logic_.circuit().cells.size());
    Word word{{}, node().range.is_signed()};
    for (int i = 0; i < node().range.width(); ++i) {
      word.bits.push_back(logic_.add(cell::State{kZero, bit_at(state.initial, i)})[0]);
    }
    keep(std::move(word));
  }

  static void lower(const op::Call& /*op*/) { ensure(false, "calls are expanded before mapping"); }
  static void lower(const op::Result& /*op*/) { lower(op::Call{}); }

  Memory& memory_;
  const Graph& graph_;
  std::span<const Price> prices_;
  Logic logic_;
  std::vector<Word> words_;
  std::map<NodeId, Heap> heaps_;
  std::vector<std::pair<NodeId, std::size_t>> states_;
  NodeId id_ = 0;
};

}  // namespace

Mapper::Mapper(Graph graph, const Target& target)
    : memory_(std::make_unique<Memory>(Memory{std::move(graph), Clock(target)})) {
  ensure(target.device.lut_inputs == kMaxLutInputs, "the device has six-input LUTs");
  survey(*memory_);
}

Mapper::~Mapper() = default;

const Graph& Mapper::graph() const {
  return memory_->graph;
}

Circuit Mapper::map(std::span<const Price> prices) {
  return Lowering(*memory_, prices).run();
}

}  // namespace rtlgen::map
