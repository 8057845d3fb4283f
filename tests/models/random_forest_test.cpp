#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <random>

#include "models/design.h"

namespace rtlgen::testing {
namespace {

using Cast = std::function<double(double)>;

/// An HLS cast, worked out on doubles.
Cast cast_to(const std::string& spelling) {
  if (spelling == "double") return std::identity();
  return [type = Type::parse(spelling)](double value) {
    const double scaled = std::ldexp(value, type.fraction_bits);
    double counts = type.rounding == Rounding::HalfEven ? std::nearbyint(scaled)
                    : type.rounding == Rounding::HalfUp ? std::floor(scaled + 0.5)
                                                        : std::floor(scaled);
    const double size = std::ldexp(1, type.width);
    const double lo = type.is_signed ? -size / 2 : 0;
    if (type.overflow == Overflow::Saturate) counts = std::clamp(counts, lo, lo + size - 1);
    counts -= size * std::floor((counts - lo) / size);
    return std::ldexp(counts, -type.fraction_bits);
  };
}

/// A forest on two features, as text and as a plain walk in the manner of conifer's emulator.
class RandomForest {
 public:
  RandomForest(unsigned seed, bool is_fixed_point) : random_(seed) {
    outputs_ = pick({1, 1, 3});
    is_strict_ = pick({false, true});
    norm_ = pick({1.0, 1.0, 0.3, -1.5});
    if (is_fixed_point) {
      input_type_ = fixed_type(pick({1, 2, 3}));
      score_type_ = fixed_type(pick({1, 3, 5}));
    }
    for (int i = 0; i < outputs_; ++i) bases_.push_back(number(1));
    trees_.resize(outputs_ * pick({1, 3, 8}));
    for (Tree& tree : trees_) grow(tree, 3);
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> rounds(trees_.size() / outputs_);
    for (std::size_t i = 0; i < trees_.size(); ++i) {
      const Tree& tree = trees_[i];
      std::vector<std::string> weights;
      for (const int feature : tree.feature) weights.emplace_back(feature == 0 ? "[1,0]" : "[0,1]");
      rounds[i / outputs_] += fmt::format(
          R"({0}{{"feature": [{1}], "threshold": [{2}], "value": [{2}], "children_left": [{3}],
                  "children_right": [{4}], "weight": [{5}]}})",
          i % outputs_ == 0 ? "" : ",", fmt::join(tree.feature, ","), fmt::join(tree.number, ","),
          fmt::join(tree.left, ","), fmt::join(tree.right, ","), fmt::join(weights, ","));
    }
    return fmt::format(
        R"({{"n_classes": {}, "n_features": 2, "init_predict": [{}], "norm": {}, "trees": [[{}]],
             "splitting_convention": "{}", "config": {{"precision": "{}", "score_precision": "{}"}}}})",
        outputs_, fmt::join(bases_, ","), norm_, fmt::join(rounds, "],["),
        is_strict_ ? "<" : "<=", input_type_, score_type_);
  }

  [[nodiscard]] std::vector<double> walk(const std::vector<double>& inputs) const {
    const Cast input = cast_to(input_type_);
    const Cast score = cast_to(score_type_);
    std::vector<double> sums;
    for (const double base : bases_) sums.push_back(score(base));
    for (std::size_t i = 0; i < trees_.size(); ++i) {
      const Tree& tree = trees_[i];
      int node = 0;
      while (tree.feature[node] >= 0) {
        const double x = input(input(inputs[tree.feature[node]]) * input(1));
        const double threshold = input(tree.number[node]);
        node = (is_strict_ ? x < threshold : x <= threshold) ? tree.left[node] : tree.right[node];
      }
      sums[i % outputs_] = score(sums[i % outputs_] + score(tree.number[node]));
    }
    for (double& sum : sums) sum = score(sum * score(norm_));
    return sums;
  }

 private:
  struct Tree {
    std::vector<int> feature, left, right;
    std::vector<double> number;  // a threshold or a leaf
  };

  template <class Value>
  Value pick(std::initializer_list<Value> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  /// Often on a grid, to make ties.
  double number(double magnitude) {
    const double value = magnitude * (static_cast<double>(random_() % 20'001) / 10'000 - 1);
    return pick({false, true}) ? value : std::round(value * 8) / 8;
  }

  std::string fixed_type(int integer_bits) {
    const char* name = pick({"ap_fixed", "ap_fixed", "ap_ufixed"});
    const int width = integer_bits + pick({1, 2, 4});
    const char* rounding = pick({"AP_TRN", "AP_RND", "AP_RND_CONV"});
    return fmt::format("{}<{},{},{},{}>", name, width, integer_bits, rounding,
                       pick({"AP_WRAP", "AP_SAT"}));
  }

  int grow(Tree& tree, int depth) {
    const int node = static_cast<int>(tree.feature.size());
    const bool is_leaf = depth == 0 || random_() % 6 == 0;
    tree.feature.push_back(is_leaf ? -2 : pick({0, 1}));
    tree.number.push_back(number(is_leaf ? 1.5 : 2.5));
    tree.left.push_back(-1);
    tree.right.push_back(-1);
    if (is_leaf) return node;
    const int left = grow(tree, depth - 1);
    const int right = grow(tree, depth - 1);
    tree.left[node] = left;
    tree.right[node] = right;
    return node;
  }

  std::mt19937 random_;
  int outputs_;
  bool is_strict_;
  double norm_;
  std::string input_type_ = "double";
  std::string score_type_ = "double";
  std::vector<double> bases_;
  std::vector<Tree> trees_;
};

constexpr const char* signal_type = "ap_fixed<5,2>";

std::vector<std::vector<double>> every_input() {
  std::vector<std::vector<double>> inputs;
  for (int a = -16; a < 16; ++a) {
    for (int b = -16; b < 16; ++b) inputs.push_back({a / 8.0, b / 8.0});
  }
  return inputs;
}

TEST_CASE("random fixed-point forests equal the emulator on every input") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    const RandomForest forest(seed, true);
    Design design(load_text(forest.text()), signal_type);
    CHECK(design.error_bound() == 0);
    for (const auto& inputs : every_input()) REQUIRE(design.run(inputs) == forest.walk(inputs));
  }
}

TEST_CASE("random floating-point forests keep within their bound, and attain their range") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const RandomForest forest(seed, false);
    const auto max_error = seed % 3 == 0 ? std::nullopt : std::optional(std::pow(0.5, seed % 11));
    Design design(load_text(forest.text(), {.max_error = max_error}), signal_type);
    const double bound = design.error_bound();
    CHECK(bound <= max_error.value_or(0.01));
    std::vector<double> seen;
    for (const auto& inputs : every_input()) {
      const auto outputs = design.run(inputs);
      const auto exact = forest.walk(inputs);
      for (std::size_t i = 0; i < exact.size(); ++i) {
        REQUIRE(std::abs(outputs[i] - exact[i]) <= bound + 1e-12);  // the walk rounds too
      }
      seen.push_back(std::ldexp(outputs[0], design.type().fraction_bits));
    }
    CHECK(design.range() ==
          Range{Integer(std::ranges::min(seen)), Integer(std::ranges::max(seen))});
  }
}

}  // namespace
}  // namespace rtlgen::testing
