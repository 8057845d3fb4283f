#include "harness/random_graph.h"

#include <algorithm>
#include <string>
#include <utility>

#include "rtlgen/graph/check.h"
#include "rtlgen/graph/ranges.h"
#include "rtlgen/verify/random.h"

// No expression here draws twice unless the language fixes the order, as it does within braces.

namespace rtlgen {
namespace {

using stimulus::Random;

Integer draw_value(const Range& range, Random& random) {
  switch (random.below(8)) {
    case 0:
      return range.lo;
    case 1:
      return range.hi;
    case 2:
      return random.near(range, range.lo);
    case 3:
      return random.near(range, range.hi);
    case 4:
    case 5:
      return random.near(range, 0);
    default:
      return random.within(range, 0, range.width());
  }
}

// Gives a + b and the smaller of the two.
class SumAndLeast : public Block {
 public:
  [[nodiscard]] std::string name() const override { return "sum_and_least"; }
  [[nodiscard]] std::vector<Range> ranges(std::span<const Range> operands) const override {
    return {range_of(op::Sum{{1, 1}, 0}, operands), range_of(op::Min{}, operands)};
  }
  [[nodiscard]] std::vector<Integer> evaluate(std::span<const Integer> operands) const override {
    return {operands[0] + operands[1], std::min(operands[0], operands[1])};
  }
  std::vector<NodeId> lower(Graph& graph, std::span<const NodeId> operands,
                            const Origin& origin) const override {
    return {graph.add(op::Sum{{1, 1}, 0}, {operands[0], operands[1]}, origin),
            graph.add(op::Min{}, {operands[0], operands[1]}, origin)};
  }
};

class Generator {
 public:
  Generator(std::uint64_t seed, const RandomGraphOptions& options)
      : options_(options), random_(seed), graph_({"random_" + std::to_string(seed), {"random"}}) {}

  Graph run() && {
    for (int i = 0; i < options_.inputs; ++i) add_input(i);
    for (int i = 0; i < options_.operations; ++i) {
      const NodeId id = narrowed(any_operation(), options_.max_width);
      if (random_.one_in(3) && graph_[id].origin.name.empty()) {
        graph_.set_origin(id, {"v" + std::to_string(i), graph_[id].origin.location});
      }
      values_.push_back(id);
    }
    for (int i = 0; i < options_.outputs; ++i) add_output(i);
    check(graph_);
    return std::move(graph_);
  }

 private:
  int between(int least, int most) { return least + random_.below(most - least + 1); }
  [[nodiscard]] Range range(NodeId id) const { return graph_[id].range; }
  Integer value_like(NodeId id) { return draw_value(range(id), random_); }
  Integer small_number() { return between(-20, 20); }

  NodeId add(Op op, std::vector<NodeId> operands = {}) {
    const Location place{"random", static_cast<int>(graph_.size()) + 1};
    return graph_.add(std::move(op), std::move(operands), {"", place});
  }
  NodeId constant(Integer value) { return add(op::Constant{std::move(value)}); }

  // Half the time a recent value, which makes the graph deep.
  NodeId pick() {
    const std::size_t reach = random_.one_in(2) ? 3 : values_.size();
    return values_[values_.size() - 1 - random_.below(std::min(reach, values_.size()))];
  }
  NodeId narrowed(NodeId id, int width) {
    return range(id).width() <= width ? id : add(op::Wrap{width, random_.one_in(2)}, {id});
  }
  NodeId binary(Op op) {
    const NodeId a = pick();
    const NodeId b = random_.one_in(3) ? constant(value_like(a)) : pick();
    return add(std::move(op), random_.one_in(2) ? std::vector{a, b} : std::vector{b, a});
  }
  NodeId flag() { return random_.one_in(4) ? binary(op::Equal{}) : binary(op::Less{}); }

  int any_width() {
    if (random_.one_in(8)) return 1;
    if (random_.one_in(12)) return between((options_.max_width * 3 + 3) / 4, options_.max_width);
    return between(1, std::min(12, options_.max_width));
  }

  void add_input(int number) {
    Port port{.origin = {"x" + std::to_string(number), {"random"}}};
    port.type = {any_width(), random_.one_in(2), random_.one_in(4) ? between(-2, 6) : 0};
    Range values = port.type.range();
    if (port.type.fraction_bits == 0 && random_.one_in(4)) {
      const auto [lo, hi] = std::minmax({draw_value(values, random_), draw_value(values, random_)});
      values = {lo, hi};
    }
    port.node = graph_.add(op::Input{values}, {}, port.origin);
    port.is_parameter = options_.parameters && number > 0 && random_.one_in(5);
    if (options_.arrival_cycles && !port.is_parameter && random_.one_in(5)) {
      port.cycle = between(0, 3);
    }
    if (number == 0 || !random_.one_in(10)) values_.push_back(port.node);  // the rest stay unused
    graph_.add_input(std::move(port));
  }

  void add_output(int number) {
    NodeId id = values_[values_.size() - 1 - number % values_.size()];
    if (number > 0 && random_.one_in(2)) id = pick();
    if (number > 0 && random_.one_in(12)) id = constant(small_number());
    Type type{range(id).width(), range(id).is_signed(), random_.one_in(4) ? between(-2, 6) : 0};
    if (random_.one_in(5)) type = {type.width + between(1, 3), true, type.fraction_bits};
    graph_.add_output({{"y" + std::to_string(number), {"random"}}, id, type});
  }

  NodeId weighted_sum() {
    op::Sum sum{{}, random_.one_in(2) ? small_number() : 0};
    std::vector<NodeId> terms;
    for (int count = between(1, 5); count > 0; --count) {
      sum.weights.push_back(random_.one_in(2) ? small_number() : random_.one_in(3) ? -1 : 1);
      terms.push_back(pick());
    }
    return add(std::move(sum), std::move(terms));
  }

  // Most of the terms of the last such sum, and some more.
  NodeId overlapping_sum() {
    std::vector<NodeId> terms;
    for (const NodeId term : last_terms_) {
      if (!random_.one_in(4)) terms.push_back(term);
    }
    for (int count = between(terms.empty() ? 3 : 1, 3); count > 0; --count) terms.push_back(pick());
    last_terms_ = terms;
    return add(op::Sum{std::vector<Integer>(terms.size(), 1), 0}, terms);
  }

  NodeId saturated_sum() {
    const NodeId total = overlapping_sum();
    const int width = std::max(1, range(total).width() - between(1, 3));
    const Range ends = Range::of_bits(width, range(total).is_signed());
    NodeId result = add(op::Min{}, {total, constant(ends.hi)});
    if (ends.is_signed()) result = add(op::Max{}, {result, constant(ends.lo)});
    if (random_.one_in(2)) return result;
    values_.push_back(narrowed(result, options_.max_width));
    return add(op::Less{}, {result, constant(value_like(result))});
  }

  NodeId table() {
    const NodeId index = narrowed(pick(), between(1, 8));
    const Range entries = Range::of_bits(any_width(), random_.one_in(2));
    const Integer first = range(index).lo - between(0, 1);
    auto values = std::make_shared<std::vector<Integer>>();
    for (Integer at = first; at <= range(index).hi; ++at) {
      values->push_back(draw_value(entries, random_));
    }
    return add(op::Table{first, values}, {index});
  }

  int grow(DecisionTree& tree, const std::vector<NodeId>& features, int depth) {
    const int index = static_cast<int>(tree.nodes.size());
    tree.nodes.push_back({.value = between(-100, 200)});
    if (depth == 0 || random_.one_in(6)) return index;
    const int operand = static_cast<int>(random_.below(features.size()));
    const Integer threshold = value_like(features[operand]);
    const DecisionTree::Node test{operand, threshold + between(0, 1),
                                  grow(tree, features, depth - 1), grow(tree, features, depth - 1)};
    tree.nodes[index] = test;
    return index;
  }

  NodeId trees() {
    std::vector<NodeId> features;
    for (int count = between(1, 4); count > 0; --count) {
      features.push_back(random_.one_in(4) ? saturated_sum() : pick());
    }
    auto forest = std::make_shared<std::vector<DecisionTree>>(between(1, 6));
    for (DecisionTree& tree : *forest) grow(tree, features, between(1, 4));
    return add(op::Trees{forest}, features);
  }

  NodeId delay() {
    const NodeId source = pick();
    const Range start = hull(range(source), {0, 0});
    const NodeId state = add(op::State{start, draw_value(start, random_)});
    graph_.set_next(state, source);
    return state;
  }

  NodeId accumulator() {
    const op::Wrap bits{between(1, 6), random_.one_in(2)};
    const Range held = Range::of_bits(bits.width, bits.is_signed);
    const NodeId state = add(op::State{held, draw_value(held, random_)});
    const NodeId next = add(bits, {add(op::Sum{{1, 1}, 0}, {state, pick()})});
    graph_.set_next(state, next);
    return random_.one_in(2) ? state : next;
  }

  NodeId call() {
    const NodeId applied = add(op::Call{std::make_shared<SumAndLeast>()}, {pick(), pick()});
    values_.push_back(add(op::Result{1}, {applied}));
    return add(op::Result{0}, {applied});
  }

  NodeId any_operation() {
    // clang-format off
    switch (random_.below(23)) {
      case 0: return add(op::Multiply{}, {pick(), narrowed(pick(), 10)});
      case 1: { const NodeId a = pick(); return add(op::ShiftRight{between(0, range(a).width())}, {a}); }
      case 2: { const NodeId a = pick(); return add(op::Wrap{any_width(), random_.one_in(2)}, {a}); }
      case 3: return binary(op::Min{});
      case 4: return binary(op::Max{});
      case 5: return add(op::Abs{}, {pick()});
      case 6: return flag();
      case 7: return add(op::Select{}, {flag(), pick(), pick()});
      case 8: return add(op::Select{}, {flag(), constant(small_number()), pick()});
      case 9: return binary(op::And{});
      case 10: return binary(op::Or{});
      case 11: return binary(op::Xor{});
      case 12: return add(op::And{}, {flag(), add(op::Sum{{-1}, 1}, {flag()})});
      case 13: return table();
      case 14: return trees();
      case 15: return saturated_sum();
      case 16: return options_.state ? delay() : saturated_sum();
      case 17: return options_.state ? accumulator() : trees();
      case 18: return options_.calls ? call() : weighted_sum();
      case 19: case 20: return overlapping_sum();
      default: return weighted_sum();
    }
    // clang-format on
  }

  RandomGraphOptions options_;
  Random random_;
  Graph graph_;
  std::vector<NodeId> values_;
  std::vector<NodeId> last_terms_;
};

}  // namespace

Graph random_graph(std::uint64_t seed, const RandomGraphOptions& options) {
  return Generator(seed, options).run();
}

Integer random_value(const Range& range, std::mt19937_64& rng) {
  Random random(rng());
  return draw_value(range, random);
}

Row random_row(const Graph& graph, std::mt19937_64& rng) {
  Random random(rng());
  Row row;
  for (const Port& port : graph.inputs()) row.push_back(draw_value(graph[port.node].range, random));
  return row;
}

}  // namespace rtlgen
