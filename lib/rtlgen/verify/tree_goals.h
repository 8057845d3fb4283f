#pragma once

#include <map>
#include <vector>

#include "rtlgen/graph/evaluator.h"
#include "rtlgen/verify/coverage.h"
#include "rtlgen/verify/probed_graph.h"

namespace rtlgen::stimulus {

/// Which branches of a design's decision trees have been taken, and how to take the rest.
/// A branch is one side of a test, so taking every branch reaches every leaf.
class TreeGoals {
 public:
  struct BranchId {
    std::size_t tree = 0;
    int node = 0;  // the one that the branch leads to
  };

  explicit TreeGoals(const ProbedGraph& probed);

  /// Notes the paths of the evaluator's latest event.
  void record(const Evaluator& evaluator);
  void add_to(Coverage& coverage) const;

  /// Lets `pack` offer each branch that no event has taken or, if asked, taken at its edge.
  void start_packing(bool at_edge);
  /// One goal that takes as many branches as fit together, of those that are still missed and that
  /// no earlier call has offered. It is empty when there are none.
  Goal pack(Random& random);

  [[nodiscard]] std::size_t tree_count() const { return trees_.size(); }
  /// The branches that no event has taken at their edge.
  [[nodiscard]] std::vector<BranchId> missed() const;
  [[nodiscard]] bool was_seen(BranchId id, bool at_edge) const;
  /// The path to a branch, and the branch itself.
  [[nodiscard]] Goal goal(BranchId id, bool at_edge) const;

 private:
  struct Branch {
    int parent = 0;
    Range range;  // of the parent's operand, given the whole path
    bool is_below = false;
    bool is_reachable = false;
    bool is_choice = false;  // the other side of the test is reachable too
    bool seen = false;
    bool seen_at_edge = false;
    bool is_open = false;  // `pack` may offer it
    int open_count = 0;    // here and further down

    [[nodiscard]] const Integer& edge() const { return is_below ? range.hi : range.lo; }
  };
  struct Tree {
    const Node* forest = nullptr;
    const DecisionTree* tests = nullptr;
    std::vector<Branch> branches;  // one for each node; the root's is always taken

    [[nodiscard]] NodeId tested(int node) const {
      return forest->operands[tests->nodes[node].operand];
    }
    void set_open(int node, bool is_open);
  };
  using Box = std::map<NodeId, Range>;

  void add_tree(const Node& forest, const DecisionTree& tests);
  void pack_tree(std::size_t index, Box& box);

  const ProbedGraph& probed_;
  std::vector<Tree> trees_;
  bool packs_edges_ = false;
};

}  // namespace rtlgen::stimulus
