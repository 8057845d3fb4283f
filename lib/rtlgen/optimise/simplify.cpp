#include "rtlgen/optimise/simplify.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "rtlgen/graph/ranges.h"
#include "rtlgen/graph/rebuilder.h"
#include "rtlgen/optimise/demand.h"
#include "rtlgen/support/division.h"

namespace rtlgen {
namespace {

using Operands = std::vector<NodeId>;

template <class... Kinds>
bool is_one_of(const Op& op) {
  return (std::holds_alternative<Kinds>(op) || ...);
}

/// What tells two nodes of one kind, with the same operands, apart.
std::vector<Integer> attributes(const Op& op) {
  if (const auto* constant = std::get_if<op::Constant>(&op)) return {constant->value};
  if (const auto* shift = std::get_if<op::ShiftRight>(&op)) return {shift->bits};
  if (const auto* wrap = std::get_if<op::Wrap>(&op)) return {wrap->width, wrap->is_signed ? 1 : 0};
  std::vector<Integer> list;
  if (const auto* sum = std::get_if<op::Sum>(&op)) {
    list = sum->weights;
    list.push_back(sum->offset);
  } else if (const auto* table = std::get_if<op::Table>(&op)) {
    list = *table->values;
    list.push_back(table->first);
  }
  return list;
}

/// Adds nodes to a graph, each in its simplest form and only once.
class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : graph_(graph) {}

  void set_location(const Location& location) { location_ = location; }

  NodeId make(Op op, Operands operands) {
    std::vector<Range> ranges;
    for (const NodeId operand : operands) ranges.push_back(range(operand));
    if (const Range result = range_of(op, ranges); result.is_constant()) return constant(result.lo);
    if (is_one_of<op::Multiply, op::Min, op::Max, op::Equal, op::And, op::Or, op::Xor>(op)) {
      std::ranges::sort(operands, {}, [&](NodeId id) { return std::pair(is_constant(id), id); });
    }
    const auto simpler = std::visit([&](const auto& kind) { return rewrite(kind, operands); }, op);
    return simpler ? *simpler : intern(std::move(op), std::move(operands));
  }

  NodeId constant(const Integer& value) { return intern(op::Constant{value}, {}); }

  /// a < b, without the saturation of whichever side nothing else needs saturated.
  NodeId less_unsaturated(NodeId a, NodeId b, bool a_is_private, bool b_is_private) {
    if (const auto limit = saturation(a); a_is_private && limit && range(b).hi <= *limit) {
      return make(op::Less{}, {operand(a, 0), b});
    }
    if (b_is_private && saturation(b) && !is_constant(a)) {
      const NodeId below_value = make(op::Less{}, {a, operand(b, 0)});
      return make(op::And{}, {below_value, make(op::Less{}, {a, operand(b, 1)})});
    }
    return make(op::Less{}, {a, b});
  }

 private:
  using Rewritten = std::optional<NodeId>;

  /// node >= threshold.
  struct Bound {
    NodeId node;
    Integer threshold;
  };

  [[nodiscard]] const Range& range(NodeId id) const { return graph_[id].range; }
  [[nodiscard]] bool is_constant(NodeId id) const { return range(id).is_constant(); }
  [[nodiscard]] NodeId operand(NodeId id, int index) const { return graph_[id].operands[index]; }

  [[nodiscard]] std::optional<Integer> saturation(NodeId id) const {
    if (graph_[id].as<op::Min>() == nullptr || !is_constant(operand(id, 1))) return std::nullopt;
    return range(operand(id, 1)).lo;
  }

  NodeId intern(Op op, Operands operands) {
    auto key = std::tuple(op.index(), operands, attributes(op));
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    return known_[std::move(key)] = graph_.add(std::move(op), std::move(operands), {"", location_});
  }

  static Rewritten rewrite(const auto& /*op*/, const Operands& /*operands*/) { return {}; }

  Rewritten rewrite(const op::Sum& sum, const Operands& operands) {
    std::map<NodeId, Integer> terms;
    op::Sum tidy{{}, sum.offset};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Node& node = graph_[operands[i]];
      const auto* inner = node.as<op::Sum>();
      if (node.range.is_constant()) {
        tidy.offset += sum.weights[i] * node.range.lo;
      } else if (inner != nullptr && node.operands.size() == 1) {
        tidy.offset += sum.weights[i] * inner->offset;
        terms[node.operands[0]] += sum.weights[i] * inner->weights[0];
      } else {
        terms[operands[i]] += sum.weights[i];
      }
    }
    Operands kept;
    for (const auto& [id, weight] : terms) {
      if (weight == 0) continue;
      kept.push_back(id);
      tidy.weights.push_back(weight);
    }
    if (kept.empty()) return constant(tidy.offset);
    if (kept.size() == 1 && tidy.weights[0] == 1 && tidy.offset == 0) return kept[0];
    return intern(std::move(tidy), std::move(kept));
  }

  Rewritten rewrite(const op::Multiply& /*op*/, const Operands& operands) {
    if (!is_constant(operands[1])) return {};
    return make(op::Sum{{range(operands[1]).lo}, 0}, {operands[0]});
  }

  static Rewritten rewrite(const op::ShiftRight& shift, const Operands& operands) {
    return shift.bits == 0 ? Rewritten(operands[0]) : std::nullopt;
  }

  Rewritten rewrite(const op::Wrap& wrap, const Operands& operands) {
    const bool fits = Range::of_bits(wrap.width, wrap.is_signed).contains(range(operands[0]));
    return fits ? Rewritten(operands[0]) : std::nullopt;
  }

  /// The lesser of two nodes or, with `greater`, the other one, if the ranges say which it is.
  [[nodiscard]] Rewritten decided(const Operands& pair, bool greater) const {
    for (const int low : {0, 1}) {
      if (pair[0] == pair[1] || range(pair[low]).hi <= range(pair[1 - low]).lo) {
        return pair[greater ? 1 - low : low];
      }
    }
    return {};
  }
  Rewritten rewrite(const op::Min& /*op*/, const Operands& pair) { return decided(pair, false); }
  Rewritten rewrite(const op::Max& /*op*/, const Operands& pair) { return decided(pair, true); }

  Rewritten rewrite(const op::Abs& /*op*/, const Operands& operands) {
    if (range(operands[0]).lo < 0 && range(operands[0]).hi > 0) return {};
    return make(op::Sum{{range(operands[0]).is_signed() ? -1 : 1}, 0}, operands);
  }

  Rewritten rewrite(const op::Select& /*op*/, const Operands& operands) {
    if (is_constant(operands[0])) return operands[range(operands[0]).lo == 0 ? 2 : 1];
    return operands[1] == operands[2] ? Rewritten(operands[1]) : std::nullopt;
  }

  Rewritten rewrite(const op::Less& /*op*/, const Operands& pair) {
    if (pair[0] == pair[1]) return constant(0);
    if (is_constant(pair[1])) {
      const Bound bound = earliest({pair[0], range(pair[1]).lo});
      if (bound.node != pair[0]) return make(op::Less{}, {bound.node, constant(bound.threshold)});
    } else if (is_constant(pair[0])) {
      const Bound bound = earliest({pair[1], range(pair[0]).lo + 1});
      if (bound.node != pair[1])
        return make(op::Less{}, {constant(bound.threshold - 1), bound.node});
    }
    return {};
  }

  /// The same test, ahead of any saturation and scaling. It must be able to go both ways.
  [[nodiscard]] Bound earliest(Bound bound) const {
    while (true) {
      const Node& node = graph_[bound.node];
      const auto* sum = node.as<op::Sum>();
      if (const auto* shift = node.as<op::ShiftRight>()) {
        bound.threshold *= power_of_two(shift->bits);
      } else if (sum != nullptr && sum->weights.size() == 1 && sum->weights[0] > 0) {
        bound.threshold = divide_up(bound.threshold - sum->offset, sum->weights[0]);
      } else if (!is_one_of<op::Min, op::Max>(node.op) || !is_constant(node.operands[1])) {
        return bound;
      }
      bound.node = node.operands[0];
    }
  }

  /// Copies the part of a tree that can be reached within `bounds`, and returns its root.
  int prune(const DecisionTree& tree, int index, const Operands& operands,
            std::map<NodeId, Range>& bounds, DecisionTree& pruned) const {
    const DecisionTree::Node& node = tree.nodes[index];
    const int copy = static_cast<int>(pruned.nodes.size());
    if (node.is_leaf()) {
      pruned.nodes.push_back(node);
      return copy;
    }
    Bound test{operands[node.operand], node.threshold};
    const auto decides = [&](const Range& known) {
      return test.threshold <= known.lo || test.threshold > known.hi;
    };
    if (!decides(range(test.node))) test = earliest(test);
    Range& bound = bounds.try_emplace(test.node, range(test.node)).first->second;
    if (decides(bound)) {
      return prune(tree, test.threshold <= bound.lo ? node.above : node.below, operands, bounds,
                   pruned);
    }
    pruned.nodes.push_back({static_cast<int>(test.node), test.threshold});
    const Range whole = bound;
    bound = {whole.lo, test.threshold - 1};
    const int below = prune(tree, node.below, operands, bounds, pruned);
    bound = {test.threshold, whole.hi};
    const int above = prune(tree, node.above, operands, bounds, pruned);
    bound = whole;
    pruned.nodes[copy].below = below;
    pruned.nodes[copy].above = above;
    return copy;
  }

  Rewritten rewrite(const op::Trees& forest, const Operands& operands) {
    auto trees = std::make_shared<std::vector<DecisionTree>>();
    std::map<NodeId, Range> bounds;
    std::map<NodeId, int> places;
    Operands tested;
    for (const DecisionTree& tree : *forest.trees) {
      prune(tree, 0, operands, bounds, trees->emplace_back());
      for (auto& node : trees->back().nodes) {
        if (node.is_leaf()) continue;
        const auto [place, is_new] = places.emplace(node.operand, tested.size());
        if (is_new) tested.push_back(node.operand);
        node.operand = place->second;
      }
    }
    return graph_.add(op::Trees{std::move(trees), forest.architecture}, std::move(tested),
                      {"", location_});
  }

  Graph& graph_;
  Location location_;
  std::map<std::tuple<std::size_t, Operands, std::vector<Integer>>, NodeId> known_;
};

Graph without_dead_nodes(const Graph& graph) {
  const std::vector<int> readers = live_readers(graph);
  Graph result(graph.origin());
  Rebuilder rebuilder(graph, result);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (readers[id] > 0 || graph[id].as<op::Input>() != nullptr) rebuilder.copy(id);
  }
  rebuilder.finish();
  return result;
}

}  // namespace

Graph simplify(const Graph& graph) {
  const std::vector<int> readers = live_readers(graph);
  Graph result(graph.origin());
  Rebuilder rebuilder(graph, result);
  Simplifier simplifier(result);
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    simplifier.set_location(node.origin.location);
    if (is_one_of<op::Input, op::State>(node.op)) {
      if (readers[id] > 0 || node.as<op::Input>() != nullptr) rebuilder.copy(id);
    } else if (readers[id] == 0) {
      continue;
    } else if (node.range.is_constant()) {
      rebuilder.replace(id, simplifier.constant(node.range.lo));
    } else if (node.as<op::Less>() != nullptr) {
      const NodeId a = node.operands[0];
      const NodeId b = node.operands[1];
      rebuilder.replace(id, simplifier.less_unsaturated(rebuilder[a], rebuilder[b], readers[a] == 1,
                                                        readers[b] == 1));
    } else {
      rebuilder.replace(id, simplifier.make(node.op, rebuilder.operands(id)));
    }
  }
  rebuilder.finish();
  return without_dead_nodes(result);
}

}  // namespace rtlgen
