#pragma once

#include <optional>
#include <vector>

#include "rtlgen/verify/draft.h"
#include "rtlgen/verify/probed_graph.h"

namespace rtlgen::stimulus {

/// Changes a draft's inputs so that nodes take wanted values, by working backwards through each
/// operation. It is a local search: it can miss a solution, but never claims a false one.
class Solver {
 public:
  Solver(const ProbedGraph& probed, Draft& draft, Random& random);

  /// Whether all of the goal now holds.
  bool solve(const Goal& goal, bool may_change_parameters);
  /// After a failure: what the previous event could have done to help, through a register.
  [[nodiscard]] const std::optional<Condition>& wish() const { return wish_; }

 private:
  /// What a node depends on.
  struct Sources {
    bool events = false;  // this one's data, or earlier ones' through state
    bool parameters = false;
  };

  /// Whether the node's value now lies in `wanted`.
  bool steer(NodeId id, const Range& wanted);
  bool steer(NodeId id, const std::optional<Range>& wanted) { return wanted && steer(id, *wanted); }
  bool steer_to(NodeId id, const Integer& value) { return steer(id, Range{value, value}); }
  /// Brings weight * node into `wanted`, or as near to it as can be.
  void steer_term(NodeId id, const Integer& weight, const Range& wanted);
  [[nodiscard]] bool can_move(NodeId id) const;
  /// A node's two operands, either way round.
  std::pair<NodeId, NodeId> shuffled_operands(NodeId id);
  /// A value of `wanted`, more often than not close to the node's present one.
  Integer pick(NodeId id, const Range& wanted) { return random_.near(wanted, draft_[id]); }

  // Each is given an attainable range that does not hold the node's present value.
  void invert(const op::Input& op, NodeId id, const Range& wanted);
  void invert(const op::Sum& op, NodeId id, const Range& wanted);
  void invert(const op::Multiply& op, NodeId id, const Range& wanted);
  void invert(const op::ShiftRight& op, NodeId id, const Range& wanted);
  void invert(const op::Wrap& op, NodeId id, const Range& wanted);
  void invert(const op::Min& op, NodeId id, const Range& wanted);
  void invert(const op::Max& op, NodeId id, const Range& wanted);
  void invert(const op::Abs& op, NodeId id, const Range& wanted);
  void invert(const op::Less& op, NodeId id, const Range& wanted);
  void invert(const op::Equal& op, NodeId id, const Range& wanted);
  void invert(const op::Select& op, NodeId id, const Range& wanted);
  void invert(const op::And& op, NodeId id, const Range& wanted);
  void invert(const op::Or& op, NodeId id, const Range& wanted);
  void invert(const op::Xor& op, NodeId id, const Range& wanted);
  void invert(const op::Table& op, NodeId id, const Range& wanted);
  void invert(const op::Trees& op, NodeId id, const Range& wanted);
  void invert(const op::State& op, NodeId id, const Range& wanted);
  void invert(const op::Constant& /*op*/, NodeId /*id*/, const Range& /*wanted*/) {}
  void invert(const op::Call& /*op*/, NodeId /*id*/, const Range& /*wanted*/) {}
  void invert(const op::Result& /*op*/, NodeId /*id*/, const Range& /*wanted*/) {}
  void invert_extreme(NodeId id, const Range& wanted, bool is_min);

  const ProbedGraph& probed_;
  const Graph& graph_;
  Draft& draft_;
  Random& random_;
  std::vector<Sources> sources_;
  std::uint64_t work_per_goal_ = 0;

  bool may_change_parameters_ = false;
  std::uint64_t work_limit_ = 0;
  int depth_ = 0;
  std::optional<Condition> wish_;
};

}  // namespace rtlgen::stimulus
