#include <algorithm>
#include <cmath>
#include <optional>

#include "rtlgen/map/trees/encode.h"
#include "rtlgen/map/trees/merge.h"
#include "rtlgen/map/trees/trees.h"

namespace rtlgen::map {
namespace {

Tree shape_of(const TreeNetwork& network, const DecisionTree& tree, int limb, bool is_top) {
  std::vector<Tree> subtrees(tree.nodes.size());
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    const auto& node = tree.nodes[i];
    if (node.is_leaf()) {
      const Integer upper = shift_right(node.value, limb * kLimbBits);
      subtrees[i] = leaf(static_cast<std::int64_t>(is_top ? upper : low_bits(upper, kLimbBits)));
      continue;
    }
    const auto place = std::lower_bound(network.tests.begin(), network.tests.end(),
                                        Test{node.operand, node.threshold});
    const Net test = TreeNetwork::kFirstTest + static_cast<Net>(place - network.tests.begin());
    subtrees[i] = fork({{test, true}}, subtrees[node.above], subtrees[node.below]);
  }
  return subtrees[0];
}

/// Chooses how to cut, rebalance and encode one tree.
class TreePlanner {
 public:
  TreePlanner(const TreeNetwork& network, double level_price)
      : network_(network), level_price_(level_price) {}

  [[nodiscard]] std::vector<Encoding> plan(const Tree& tree) const {
    std::vector<Encoding> best;
    for (const int most_leaves : {64, 44, 24, 13}) {
      if (!best.empty() && tree->leaves <= most_leaves + most_leaves / 4) continue;
      std::vector<Encoding> pieces;
      add_pieces(tree, most_leaves, pieces);
      if (best.empty() || cost(pieces) < cost(best)) best = std::move(pieces);
    }
    return best;
  }

 private:
  /// Each doubling of the rows to add takes about as long as a level of gates.
  [[nodiscard]] double cost(std::span<const Encoding> pieces) const {
    double sites = 0;
    double rows = 0;
    for (const Encoding& piece : pieces) {
      sites += piece.sites;
      rows += std::exp2(piece.levels);
    }
    return sites + level_price_ * std::log2(rows);
  }

  void add_pieces(const Tree& tree, int most_leaves, std::vector<Encoding>& pieces) const {
    for (const Tree& piece : cut_into_pieces(network_, tree, most_leaves)) {
      if (auto whole = encode_whole(piece)) {
        pieces.push_back(*std::move(whole));
      } else {
        add_pieces(piece, piece->leaves * 2 / 3, pieces);
      }
    }
  }

  [[nodiscard]] std::optional<Encoding> encode_whole(const Tree& tree) const {
    std::optional<Encoding> best;
    for (int depth = std::min(tree->depth, kMaxLutInputs); depth >= 0;) {
      const Tree balanced = rebalance(network_, tree, depth);
      if (!balanced) break;
      Encoding encoding = encode(network_, balanced, level_price_);
      if (!best || cost({&encoding, 1}) < cost({&*best, 1})) best = std::move(encoding);
      depth = balanced->depth > 3 ? balanced->depth - 1 : -1;
    }
    return best;
  }

  const TreeNetwork& network_;
  double level_price_;
};

/// Moves encodings into a network, where equal gates become one.
class Assembler {
 public:
  explicit Assembler(TreeNetwork& network) : network_(network) {}

  void add(const Encoding& encoding) {
    std::vector<Net> signals;
    const auto renumber = [&](Support inputs) {
      for (Net& input : inputs) {
        if (!network_.is_test(input)) input = signals[input - network_.first_gate()];
      }
      return inputs;
    };
    for (const Function& gate : encoding.gates) {
      const Function function = Function::from_table(view(renumber(gate.inputs)), gate.truth);
      const auto [place, is_new] = known_.emplace(function, network_.signal_count());
      if (is_new) network_.gates.push_back(function);
      signals.push_back(place->second);
    }
    Lookup lookup = encoding.lookup;
    lookup.inputs = renumber(lookup.inputs);
    network_.lookups.push_back(lookup);
  }

 private:
  TreeNetwork& network_;
  std::map<Function, Net> known_;
};

}  // namespace

std::vector<Test> tests_of(const std::vector<DecisionTree>& trees) {
  std::vector<Test> tests;
  for (const DecisionTree& tree : trees) {
    for (const auto& node : tree.nodes) {
      if (!node.is_leaf()) tests.push_back({node.operand, node.threshold});
    }
  }
  std::sort(tests.begin(), tests.end());
  tests.erase(std::unique(tests.begin(), tests.end()), tests.end());
  return tests;
}

std::vector<TreeNetwork> plan_trees(const std::vector<DecisionTree>& trees, double level_price) {
  int limb_count = 1;
  for (const DecisionTree& tree : trees) {
    for (const auto& node : tree.nodes) {
      limb_count = std::max(limb_count, bit_length(node.value) / kLimbBits + 1);
    }
  }
  std::vector<TreeNetwork> limbs(limb_count, {tests_of(trees)});
  for (int limb = 0; limb < limb_count; ++limb) {
    TreeNetwork& network = limbs[limb];
    // A little is always paid for a level, to settle ties.
    const TreePlanner planner(network, 0.05 + level_price / static_cast<double>(trees.size()));
    Assembler assembler(network);
    for (const DecisionTree& tree : trees) {
      const Tree shape = shape_of(network, tree, limb, limb + 1 == limb_count);
      for (const Encoding& piece : planner.plan(shape)) assembler.add(piece);
    }
    merge_lookups(network);
  }
  return limbs;
}

}  // namespace rtlgen::map
