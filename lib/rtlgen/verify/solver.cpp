#include "rtlgen/verify/solver.h"

#include <algorithm>

#include "rtlgen/support/division.h"

namespace rtlgen::stimulus {
namespace {

constexpr int kMaxDepth = 200;  // keeps the stack small however long a chain of nodes is
constexpr int kRounds = 3;      // meeting one condition can undo another that shares an input
constexpr int kTreeMoves = 24;

Integer distance(const Integer& value, const Range& range) {
  return abs(value - std::clamp(value, range.lo, range.hi));
}

Range moved(const Range& range, const Integer& by) {
  return {range.lo + by, range.hi + by};
}

Range negated(const Range& range) {
  return {-range.hi, -range.lo};
}

}  // namespace

Solver::Solver(const ProbedGraph& probed, Draft& draft, Random& random)
    : probed_(probed),
      graph_(probed.graph()),
      draft_(draft),
      random_(random),
      sources_(graph_.size()),
      work_per_goal_(1000) {
  for (const Port& port : graph_.inputs()) {
    sources_[port.node] = {!port.is_parameter, port.is_parameter};
  }
  for (NodeId id = 0; id < graph_.size(); ++id) {
    const Node& node = graph_[id];
    if (node.as<op::State>()) sources_[id].events = true;
    for (const NodeId operand : node.operands) {
      sources_[id].events |= sources_[operand].events;
      sources_[id].parameters |= sources_[operand].parameters;
    }
    // Enough to evaluate everything a few times, and each forest for each of its moves.
    work_per_goal_ += 8 * (1 + node.operands.size());
    if (const auto* forest = node.as<op::Trees>()) {
      work_per_goal_ += kTreeMoves * forest->trees->size();
    }
  }
}

bool Solver::solve(const Goal& goal, bool may_change_parameters) {
  may_change_parameters_ = may_change_parameters;
  work_limit_ = draft_.work() + work_per_goal_;
  wish_.reset();
  const auto holds = [&](const Condition& wanted) {
    return wanted.range.contains(draft_[wanted.node]);
  };
  for (int round = 0; round < kRounds; ++round) {
    for (const Condition& condition : goal) steer(condition.node, condition.range);
    if (std::ranges::all_of(goal, holds)) return true;
  }
  return false;
}

bool Solver::can_move(NodeId id) const {
  return sources_[id].events || (may_change_parameters_ && sources_[id].parameters);
}

bool Solver::steer(NodeId id, const Range& wanted) {
  draft_.add_work(1);
  if (wanted.contains(draft_[id])) return true;
  if (!can_move(id) || depth_ == kMaxDepth || draft_.work() > work_limit_) return false;
  const auto possible = probed_.attainable(id, wanted);
  if (!possible) return false;
  ++depth_;
  std::visit([&](const auto& op) { invert(op, id, *possible); }, graph_[id].op);
  --depth_;
  return wanted.contains(draft_[id]);
}

void Solver::steer_term(NodeId id, const Integer& weight, const Range& wanted) {
  if (weight == 0) return;
  if (weight < 0) return steer_term(id, -weight, negated(wanted));
  const Range& range = graph_[id].range;
  const Integer lo = std::clamp(divide_up(wanted.lo, weight), range.lo, range.hi);
  const Integer hi = std::clamp(divide_down(wanted.hi, weight), range.lo, range.hi);
  // The ends cross when no multiple of the weight is wanted; either neighbour will then do.
  steer(id, Range{std::min(lo, hi), std::max(lo, hi)});
}

std::pair<NodeId, NodeId> Solver::shuffled_operands(NodeId id) {
  const std::size_t first = random_.below(2);
  return {graph_[id].operands[first], graph_[id].operands[1 - first]};
}

void Solver::invert(const op::Input& /*op*/, NodeId id, const Range& wanted) {
  draft_.set(id, pick(id, wanted));
}

void Solver::invert(const op::Sum& op, NodeId id, const Range& wanted) {
  Integer total = draft_[id];
  for (const std::size_t term : random_.order(op.weights.size())) {
    const NodeId operand = graph_[id].operands[term];
    if (!can_move(operand)) continue;
    const Integer others = total - op.weights[term] * draft_[operand];
    steer_term(operand, op.weights[term], moved(wanted, -others));
    total = others + op.weights[term] * draft_[operand];
    // Terms that share an input move together, so the running total is only a guide.
    if (wanted.contains(total)) total = draft_[id];
    if (wanted.contains(total)) return;
  }
}

void Solver::invert(const op::Multiply& /*op*/, NodeId id, const Range& wanted) {
  auto [a, b] = shuffled_operands(id);
  if (a == b) {
    const Integer root = sqrt(std::max(wanted.lo - 1, Integer(0))) + (wanted.lo > 0 ? 1 : 0);
    const Range roots{root, std::max(root, sqrt(std::max(wanted.hi, Integer(0))))};
    if (!steer(a, roots)) steer(a, negated(roots));
    return;
  }
  for (int turn = 0; turn < 2 && !wanted.contains(draft_[id]); ++turn, std::swap(a, b)) {
    if (draft_[b] == 0 && !steer(b, probed_.at_least(b, 1))) steer(b, probed_.at_most(b, -1));
    steer_term(a, Integer(draft_[b]), wanted);
  }
}

void Solver::invert(const op::ShiftRight& op, NodeId id, const Range& wanted) {
  const Integer scale = power_of_two(op.bits);
  steer(graph_[id].operands[0], Range{wanted.lo * scale, (wanted.hi + 1) * scale - 1});
}

void Solver::invert(const op::Wrap& op, NodeId id, const Range& wanted) {
  const NodeId operand = graph_[id].operands[0];
  const Integer period = power_of_two(op.width);
  const Integer dropped = draft_[operand] - draft_[id];
  for (const int laps : {0, -1, 1}) {
    if (steer(operand, moved(wanted, dropped + laps * period))) return;
  }
}

void Solver::invert(const op::Min& /*op*/, NodeId id, const Range& wanted) {
  invert_extreme(id, wanted, true);
}

void Solver::invert(const op::Max& /*op*/, NodeId id, const Range& wanted) {
  invert_extreme(id, wanted, false);
}

/// One operand must lie in the range, and the other must not pass it.
void Solver::invert_extreme(NodeId id, const Range& wanted, bool is_min) {
  const auto [a, b] = shuffled_operands(id);
  for (const NodeId operand : {a, b}) {
    steer(operand,
          is_min ? probed_.at_least(operand, wanted.lo) : probed_.at_most(operand, wanted.hi));
  }
  if (!wanted.contains(draft_[id]) && !steer(a, wanted)) steer(b, wanted);
}

void Solver::invert(const op::Abs& /*op*/, NodeId id, const Range& wanted) {
  const NodeId operand = graph_[id].operands[0];
  const Range first = random_.one_in(2) ? wanted : negated(wanted);
  if (!steer(operand, first)) steer(operand, negated(first));
}

void Solver::invert(const op::Less& /*op*/, NodeId id, const Range& wanted) {
  const NodeId gap = probed_.difference(id);
  steer(gap, wanted.lo == 1 ? probed_.at_most(gap, -1) : probed_.at_least(gap, 0));
}

void Solver::invert(const op::Equal& /*op*/, NodeId id, const Range& wanted) {
  const NodeId gap = probed_.difference(id);
  if (wanted.lo == 1) {
    steer_to(gap, 0);
  } else if (!steer(gap, probed_.at_least(gap, 1))) {
    steer(gap, probed_.at_most(gap, -1));
  }
}

void Solver::invert(const op::Select& /*op*/, NodeId id, const Range& wanted) {
  const std::vector<NodeId>& operands = graph_[id].operands;
  const bool first = (draft_[operands[0]] == 1) != random_.one_in(4);
  for (const bool choice : {first, !first}) {
    const NodeId chosen = operands[choice ? 1 : 2];
    if (!probed_.attainable(chosen, wanted) || !steer_to(operands[0], choice ? 1 : 0)) continue;
    if (steer(chosen, wanted) && wanted.contains(draft_[id])) return;
  }
}

void Solver::invert(const op::And& /*op*/, NodeId id, const Range& wanted) {
  const Integer bits = pick(id, wanted);
  const auto [a, b] = shuffled_operands(id);
  for (const NodeId operand : {a, b}) steer_to(operand, draft_[operand] | bits);
  for (const NodeId operand : {a, b}) steer_to(operand, draft_[operand] ^ draft_[id] ^ bits);
}

void Solver::invert(const op::Or& /*op*/, NodeId id, const Range& wanted) {
  const Integer bits = pick(id, wanted);
  const auto [a, b] = shuffled_operands(id);
  for (const NodeId operand : {a, b}) steer_to(operand, draft_[operand] & bits);
  for (const NodeId operand : {a, b}) steer_to(operand, draft_[operand] ^ draft_[id] ^ bits);
}

void Solver::invert(const op::Xor& /*op*/, NodeId id, const Range& wanted) {
  const Integer bits = pick(id, wanted);
  const auto [a, b] = shuffled_operands(id);
  for (const NodeId operand : {a, b}) steer_to(operand, draft_[operand] ^ draft_[id] ^ bits);
}

void Solver::invert(const op::Table& op, NodeId id, const Range& wanted) {
  const NodeId index = graph_[id].operands[0];
  const std::size_t size = op.values->size();
  const std::size_t start = random_.below(size);
  for (std::size_t step = 0; step < size; ++step) {
    const std::size_t entry = (start + step) % size;
    if (!wanted.contains((*op.values)[entry]) || !graph_[index].range.contains(op.first + entry)) {
      continue;
    }
    draft_.add_work(step);
    steer_to(index, op.first + entry);
    return;
  }
  draft_.add_work(size);
}

/// Climbs towards the wanted sum: crosses one test at a time, and goes back if that was worse.
void Solver::invert(const op::Trees& op, NodeId id, const Range& wanted) {
  for (int move = 0; move < kTreeMoves && draft_.work() <= work_limit_; ++move) {
    const Integer before = distance(draft_[id], wanted);
    if (before == 0) return;
    const DecisionTree& tree = (*op.trees)[random_.below(op.trees->size())];
    const DecisionTree::Node& test = tree.nodes[random_.below((tree.nodes.size() + 1) / 2)];
    if (test.is_leaf()) continue;
    const NodeId feature = graph_[id].operands[test.operand];
    const Integer old = draft_[feature];
    steer(feature, old < test.threshold ? probed_.at_least(feature, test.threshold)
                                        : probed_.at_most(feature, test.threshold - 1));
    if (distance(draft_[id], wanted) > before) steer_to(feature, old);
  }
}

void Solver::invert(const op::State& /*op*/, NodeId id, const Range& wanted) {
  if (!wish_) wish_ = {*graph_[id].next, wanted};
}

}  // namespace rtlgen::stimulus
