#pragma once

#include <memory>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// The software model: runs a graph as it was built, one event after another.
class Evaluator {
 public:
  /// `graph` must outlive the evaluator.
  explicit Evaluator(const Graph& graph);
  ~Evaluator();

  /// The outputs of the next event. Every input must lie in its node's range.
  Row step(const Row& inputs);
  /// What a node was in the latest event.
  [[nodiscard]] Integer value(NodeId id) const;
  /// Returns all state to its initial value.
  void reset();

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace rtlgen
