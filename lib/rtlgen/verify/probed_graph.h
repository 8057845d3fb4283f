#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rtlgen/graph/graph.h"
#include "rtlgen/verify/random.h"

namespace rtlgen::stimulus {

/// Holds when a node's value lies in a range.
struct Condition {
  NodeId node = 0;
  Range range;
};
/// Conditions that should hold in one event.
using Goal = std::vector<Condition>;

/// One side of a threshold outside the trees.
struct Side {
  NodeId subject = 0;  // the comparison, limit or wrap that has the threshold
  Condition condition;
  Integer edge;              // the condition's value that lies closest to the threshold
  std::string_view meaning;  // such as "below"
};

/// A design's expanded graph with a node for a - b beside each comparison, minimum and maximum, so
/// that every side of every threshold is a range of one node.
class ProbedGraph {
 public:
  explicit ProbedGraph(const Graph& design);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const std::vector<Side>& sides() const { return sides_; }
  /// Whether an output depends on the node.
  [[nodiscard]] bool is_live(NodeId id) const { return facts_[id].is_live; }
  /// The node for a - b of a Less, Equal, Min or Max.
  [[nodiscard]] NodeId difference(NodeId id) const { return facts_[id].difference; }

  /// Shrinks `wanted` to values that the node's range and stride allow; nothing if there are none.
  [[nodiscard]] std::optional<Range> attainable(NodeId id, const Range& wanted) const;
  [[nodiscard]] std::optional<Range> at_most(NodeId id, const Integer& limit) const;
  [[nodiscard]] std::optional<Range> at_least(NodeId id, const Integer& limit) const;

  /// Conditions that keep selections and masks, along some path, from hiding a node from the
  /// outputs. A fault is only found if it shows there.
  [[nodiscard]] Goal exposure(NodeId id, Random& random) const;

 private:
  struct Facts {
    bool is_live = false;
    bool is_output = false;
    NodeId difference = 0;
    Integer stride = 1;  // the node is always `residue` plus a multiple of this, as 4 * x + 1 is
    Integer residue;
  };

  void find_live_nodes();
  void find_stride(NodeId id);
  void add_difference(NodeId id);
  void add_sides(NodeId id);
  void add_threshold(NodeId subject, NodeId node, const Integer& threshold, bool has_tie);
  [[nodiscard]] std::optional<Condition> passage(NodeId operand, NodeId user) const;

  Graph graph_;
  std::vector<Facts> facts_;
  std::vector<Side> sides_;
};

}  // namespace rtlgen::stimulus
