#include "rtlgen/graph/evaluator.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace rtlgen {
namespace {

// Machine words do whenever every node's range fits this many bits. Partial sums and products need
// not fit: they are taken modulo 2^64, which leaves a result that does fit exact.
constexpr int kWordWidth = 62;

struct WordArithmetic {
  using Value = std::int64_t;

  static Value from(const Integer& value) {
    if (bit_length(value) < 63) return static_cast<Value>(value);
    return static_cast<Value>(static_cast<std::uint64_t>(low_bits(value, 64)));
  }
  static Value multiply(Value a, Value b) { return static_cast<std::uint64_t>(a) * b; }
  static void add(Value& total, Value term) { total = static_cast<std::uint64_t>(total) + term; }
  static Value shift(Value a, int bits) { return a >> std::min(bits, 63); }
  static Value wrap(Value a, const op::Wrap& to) {
    const int spare = 64 - std::min(to.width, 64);
    const auto top = static_cast<std::uint64_t>(a) << spare;
    return to.is_signed ? static_cast<Value>(top) >> spare : static_cast<Value>(top >> spare);
  }
};

struct ExactArithmetic {
  using Value = Integer;

  static Value from(const Integer& value) { return value; }
  static Value multiply(const Value& a, const Value& b) { return a * b; }
  static void add(Value& total, const Value& term) { total += term; }
  static Value shift(const Value& a, int bits) { return shift_right(a, bits); }
  static Value wrap(const Value& a, const op::Wrap& to) {
    const Integer low = low_bits(a, to.width);
    return to.is_signed && bit_at(low, to.width - 1) ? low - power_of_two(to.width) : low;
  }
};

template <class Arithmetic>
class Machine {
  using Value = typename Arithmetic::Value;

 public:
  explicit Machine(const Graph& graph) : graph_(graph), values_(graph.size()) {
    for (NodeId id = 0; id < graph.size(); ++id) {
      const Node& node = graph[id];
      if (const auto* constant = node.as<op::Constant>()) {
        values_[id] = Arithmetic::from(constant->value);
      } else if (node.as<op::State>() != nullptr) {
        ensure(node.next.has_value(), "every State has a next value");
        states_.push_back({id, *node.next, {}});
      } else if (node.as<op::Input>() == nullptr) {
        steps_.push_back({id, &node, convert_numbers(node)});
      }
    }
    reset();
  }

  void reset() {
    for (State& state : states_) {
      state.held = Arithmetic::from(std::get<op::State>(graph_[state.id].op).initial);
    }
  }

  Row step(const Row& inputs) {
    const std::vector<Port>& ports = graph_.inputs();
    ensure(inputs.size() == ports.size(), "an event has a value for each input");
    for (std::size_t i = 0; i < ports.size(); ++i) {
      ensure(graph_[ports[i].node].range.contains(inputs[i]), "an input lies in its range");
      values_[ports[i].node] = Arithmetic::from(inputs[i]);
    }
    for (const State& state : states_) values_[state.id] = state.held;
    for (const Step& step : steps_) {
      values_[step.id] = std::visit([&](const auto& op) { return apply(op, step); }, step.node->op);
    }
    for (State& state : states_) state.held = values_[state.next];

    Row outputs;
    outputs.reserve(graph_.outputs().size());
    for (const Port& port : graph_.outputs()) outputs.emplace_back(values_[port.node]);
    return outputs;
  }

  [[nodiscard]] Integer value(NodeId id) const { return values_.at(id); }

 private:
  struct Step {
    NodeId id;
    const Node* node;
    // A Sum's offset and weights; a Table's first index; for each node of each tree, its threshold
    // or its leaf's value; a Call's latest results.
    mutable std::vector<Value> numbers;
  };
  struct State {
    NodeId id;
    NodeId next;
    Value held;
  };

  [[nodiscard]] std::vector<Value> convert_numbers(const Node& node) const {
    std::vector<Value> numbers;
    const auto keep = [&](const Integer& number) { numbers.push_back(Arithmetic::from(number)); };
    if (const auto* sum = node.as<op::Sum>()) {
      keep(sum->offset);
      for (const Integer& weight : sum->weights) keep(weight);
    } else if (const auto* table = node.as<op::Table>()) {
      keep(table->first);
    } else if (const auto* forest = node.as<op::Trees>()) {
      for (const DecisionTree& tree : *forest->trees) {
        for (const DecisionTree::Node& test : tree.nodes) {
          if (test.is_leaf()) {
            keep(test.value);
          } else {
            const Range& range = graph_[node.operands.at(test.operand)].range;
            keep(std::clamp(test.threshold, range.lo, range.hi + 1));
          }
        }
      }
    }
    return numbers;
  }

  [[nodiscard]] const Value& operand(const Step& step, std::size_t index) const {
    return values_[step.node->operands[index]];
  }
  [[nodiscard]] const Value& a(const Step& step) const { return operand(step, 0); }
  [[nodiscard]] const Value& b(const Step& step) const { return operand(step, 1); }

  // Inputs, constants and state get their values elsewhere.
  template <class Source>
  Value apply(const Source&, const Step&) const {
    static_assert(std::is_same_v<Source, op::Input> || std::is_same_v<Source, op::Constant> ||
                  std::is_same_v<Source, op::State>);
    throw InternalError("internal error: a source was computed");
  }

  Value apply(const op::Multiply&, const Step& s) const { return Arithmetic::multiply(a(s), b(s)); }
  Value apply(const op::ShiftRight& by, const Step& s) const {
    return Arithmetic::shift(a(s), by.bits);
  }
  Value apply(const op::Wrap& to, const Step& s) const { return Arithmetic::wrap(a(s), to); }
  Value apply(const op::Min&, const Step& s) const { return std::min(a(s), b(s)); }
  Value apply(const op::Max&, const Step& s) const { return std::max(a(s), b(s)); }
  Value apply(const op::Abs&, const Step& s) const { return a(s) < 0 ? -a(s) : a(s); }
  Value apply(const op::Less&, const Step& s) const { return a(s) < b(s) ? 1 : 0; }
  Value apply(const op::Equal&, const Step& s) const { return a(s) == b(s) ? 1 : 0; }
  Value apply(const op::Select&, const Step& s) const { return a(s) != 0 ? b(s) : operand(s, 2); }
  Value apply(const op::And&, const Step& s) const { return a(s) & b(s); }
  Value apply(const op::Or&, const Step& s) const { return a(s) | b(s); }
  Value apply(const op::Xor&, const Step& s) const { return a(s) ^ b(s); }

  Value apply(const op::Sum& sum, const Step& step) const {
    Value total = step.numbers[0];
    for (std::size_t i = 0; i < sum.weights.size(); ++i) {
      Arithmetic::add(total, Arithmetic::multiply(step.numbers[i + 1], operand(step, i)));
    }
    return total;
  }

  Value apply(const op::Table& table, const Step& step) const {
    return Arithmetic::from(table.values->at(static_cast<std::size_t>(a(step) - step.numbers[0])));
  }

  Value apply(const op::Trees& forest, const Step& step) const {
    Value total = 0;
    const Value* numbers = step.numbers.data();
    for (const DecisionTree& tree : *forest.trees) {
      int at = 0;
      while (!tree.nodes[at].is_leaf()) {
        const DecisionTree::Node& test = tree.nodes[at];
        at = operand(step, test.operand) >= numbers[at] ? test.above : test.below;
      }
      Arithmetic::add(total, numbers[at]);
      numbers += tree.nodes.size();
    }
    return total;
  }

  Value apply(const op::Call& call, const Step& step) const {
    std::vector<Integer> operands;
    operands.reserve(step.node->operands.size());
    for (const NodeId id : step.node->operands) operands.emplace_back(values_[id]);
    step.numbers.clear();
    for (const Integer& result : call.block->evaluate(operands)) {
      step.numbers.push_back(Arithmetic::from(result));
    }
    return 0;
  }

  Value apply(const op::Result& result, const Step& step) const {
    const auto call = std::partition_point(steps_.begin(), steps_.end(), [&](const Step& earlier) {
      return earlier.id < step.node->operands[0];
    });
    return call->numbers.at(result.index);
  }

  const Graph& graph_;
  std::vector<Value> values_;
  std::vector<Step> steps_;
  std::vector<State> states_;
};

using AnyMachine = std::variant<Machine<WordArithmetic>, Machine<ExactArithmetic>>;

AnyMachine machine_for(const Graph& graph) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].range.width() > kWordWidth) return Machine<ExactArithmetic>(graph);
  }
  return Machine<WordArithmetic>(graph);
}

}  // namespace

struct Evaluator::Engine {
  AnyMachine machine;
};

Evaluator::Evaluator(const Graph& graph)
    : engine_(std::make_unique<Engine>(Engine{machine_for(graph)})) {}

Evaluator::~Evaluator() = default;

Row Evaluator::step(const Row& inputs) {
  return std::visit([&](auto& machine) { return machine.step(inputs); }, engine_->machine);
}

Integer Evaluator::value(NodeId id) const {
  return std::visit([id](const auto& machine) { return machine.value(id); }, engine_->machine);
}

void Evaluator::reset() {
  std::visit([](auto& machine) { machine.reset(); }, engine_->machine);
}

}  // namespace rtlgen
