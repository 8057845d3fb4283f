#pragma once

#include <cstdint>
#include <vector>

namespace rtlgen {

/// Chooses the cheapest set of nodes, as a minimum cut. Rules may be added after a solution, and
/// the next one starts from its flow.
class MinCut {
 public:
  using Node = std::uint32_t;
  using Cost = std::int64_t;

  Node add_node();
  /// Choosing `node` costs this much; a negative cost is a gain.
  void charge(Node node, Cost cost) { costs_[node] += cost; }
  /// Choosing just one of the two costs this much.
  void charge_parting(Node a, Node b, Cost cost) { links_.push_back({a, b, cost, cost}); }
  /// Whoever chooses `node` must choose `follower` too.
  void require(Node node, Node follower) { links_.push_back({node, follower, kForbidden, 0}); }

  /// For each node, whether it is in the smallest of the cheapest sets.
  std::vector<bool> solve();
  /// How much work one `solve` is, roughly.
  [[nodiscard]] std::size_t size() const { return costs_.size() + links_.size(); }

 private:
  static constexpr Cost kForbidden = Cost{1} << 61;

  /// Both directions of an edge, with the capacity that the flow so far has left.
  struct Link {
    Node from;
    Node to;
    Cost forwards;
    Cost backwards;
  };
  std::vector<Cost> costs_;
  std::vector<Link> links_;
};

}  // namespace rtlgen
