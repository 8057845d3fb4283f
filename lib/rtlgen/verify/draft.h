#pragma once

#include <cstdint>
#include <vector>

#include "rtlgen/graph/graph.h"

namespace rtlgen::stimulus {

/// The values of a graph's nodes in an event that is still being chosen. After a change only what
/// depends on it is worked out again, and only when it is asked for.
class Draft {
 public:
  /// `graph` must have no Call, and must outlive the draft.
  explicit Draft(const Graph& graph);

  /// Gives a value to an Input or a State.
  void set(NodeId source, const Integer& value);
  /// The reference lasts until the next `set`.
  const Integer& operator[](NodeId id);

  /// A count of the steps taken so far, which bounds a search alike on every machine.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  void add_work(std::uint64_t steps) { work_ += steps; }

 private:
  void evaluate(NodeId id);

  const Graph& graph_;
  std::vector<std::vector<NodeId>> readers_;
  std::vector<Integer> values_;
  std::vector<bool> is_stale_;  // if a node is, so are its readers
  std::vector<NodeId> pending_;
  std::vector<Range> operands_;
  std::uint64_t work_ = 0;
};

}  // namespace rtlgen::stimulus
