#pragma once

#include <vector>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// For passes that make a new graph from an old one. Visit the old nodes in order, and `copy`,
/// `replace` or skip each. Inputs must be copied, and nothing that is kept may read a skipped node.
class Rebuilder {
 public:
  /// Both must outlive the rebuilder. `target` may have nodes already.
  Rebuilder(const Graph& source, Graph& target);

  /// The new node that stands for an old one.
  [[nodiscard]] NodeId operator[](NodeId old) const;
  [[nodiscard]] bool has(NodeId old) const;
  /// The new nodes that stand for an old node's operands.
  [[nodiscard]] std::vector<NodeId> operands(NodeId old) const;

  /// Adds the same operation on the new operands, with the old origin and no wider a range.
  NodeId copy(NodeId old);
  /// Lets a new node, which always has the same value, stand for an old one. If it has no name, it
  /// takes the old one's. Its range is narrowed to the old one's.
  void replace(NodeId old, NodeId replacement);

  /// Sets `next` on each State that was copied.
  void connect_state();
  /// Connects the state and gives the target the source's ports.
  void finish();

 private:
  const Graph& source_;
  Graph& target_;
  std::vector<NodeId> new_ids_;
  std::vector<NodeId> copied_states_;
};

}  // namespace rtlgen
