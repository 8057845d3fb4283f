#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rtlgen/support/type.h"

namespace rtlgen::models {

/// Readers refuse deeper trees, so later stages may recurse.
inline constexpr int max_tree_depth = 128;

/// Node 0 is the root, children come after their parent, and every number is finite.
struct TrainedTree {
  struct Node {
    int feature = -1;  // negative in a leaf
    double threshold = 0;
    int below = 0;
    int above = 0;
    std::vector<double> values;  // in a leaf: one for each of the tree's outputs
  };
  std::vector<Node> nodes;
  std::vector<std::size_t> outputs;  // that the tree adds to, each at most once
};

/// The fixed-point arithmetic that a file prescribes. Where it gives no type, numbers are exact.
struct Casts {
  std::optional<Type> input;
  std::optional<Type> threshold;
  /// Each input is multiplied by 1 in this type, and the product is cast like a threshold.
  std::optional<Type> weight;
  /// Applies to the base, the leaves, the sum after each tree, the scale and the scaled sum.
  std::optional<Type> score;
};

/// A forest as it was trained, whatever format it came in. An output is its base, plus what the
/// leaves that are reached add to it in the order of the trees, times the scale.
struct TrainedForest {
  std::vector<std::string> feature_names;  // empty for a feature that has no name
  std::optional<Type> port_type;           // of every feature
  std::vector<double> bases;               // one for each output
  std::vector<TrainedTree> trees;
  double scale = 1;
  bool ties_go_below = true;  // where a feature equals a threshold
  Casts casts;
};

}  // namespace rtlgen::models
