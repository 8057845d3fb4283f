#pragma once

#include <vector>

#include "rtlgen/graph/evaluator.h"
#include "rtlgen/verify/coverage.h"
#include "rtlgen/verify/probed_graph.h"
#include "rtlgen/verify/tree_goals.h"

namespace rtlgen::stimulus {

/// Runs events through the software model, and ticks off the sides of thresholds that they take.
class Checklist {
 public:
  explicit Checklist(const ProbedGraph& probed);

  void record(const Row& event);
  void reset_state();
  /// What a State node will be in the next event.
  [[nodiscard]] Integer next_state(NodeId state) const;
  /// `side` is an index into ProbedGraph::sides.
  [[nodiscard]] bool was_seen(std::size_t side) const { return ticks_[side].seen; }
  [[nodiscard]] TreeGoals& trees() { return trees_; }
  [[nodiscard]] Coverage coverage() const;

 private:
  struct Tick {
    bool seen = false;
    bool seen_at_edge = false;
  };

  const ProbedGraph& probed_;
  Evaluator evaluator_;
  bool has_started_ = false;
  std::vector<Tick> ticks_;
  TreeGoals trees_;
};

}  // namespace rtlgen::stimulus
