#include "rtlgen/models/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rtlgen/builder/array.h"
#include "rtlgen/builder/operations.h"
#include "rtlgen/models/freeze_trees.h"
#include "rtlgen/models/import.h"
#include "rtlgen/models/round_leaves.h"

namespace rtlgen {
namespace {

using models::FeatureGrid;

/// `cast`, with a message that says which of a model's values does not fit.
Signal cast_as(const Signal& value, const Type& type, const std::string& what,
               const Location& location) {
  try {
    return cast({value, location}, {type, location});
  } catch (const UserError& error) {
    throw UserError(location, fmt::format("{}: {}", what, error.message()));
  }
}

/// value * factor, where the factor is first cast to `factor_type`, and the product to `type`.
Signal cast_product(const Signal& value, double factor, const Type& factor_type, const Type& type,
                    const Location& location) {
  const Signal product = Operand(value, location) * models::cast_constant(factor, factor_type);
  return cast({scale({product, location}, -factor_type.fraction_bits), location}, type);
}

bool holds_one(const Type& type) {
  return type.fraction_bits >= 0 && type.range().contains(power_of_two(type.fraction_bits));
}

bool can_wrap(const Signal& value, const Type& type) {
  const auto rounded = [&](const Integer& counts) {
    return round_to_counts({counts}, type.fraction_bits - value.fraction_bits(), type.rounding);
  };
  return type.overflow == Overflow::Wrap &&
         !type.range().contains(Range{rounded(value.range().lo), rounded(value.range().hi)});
}

/// Applies the file's casts to `feature`. One that keeps order costs no logic: it is left in the
/// grid, for the thresholds to absorb.
FeatureGrid apply_input_casts(Signal& feature, const models::Casts& casts,
                              const Location& location) {
  const bool is_weighted = casts.weight && !holds_one(*casts.weight);
  std::optional<Type> pending = casts.input;
  if (pending && (is_weighted || can_wrap(feature, *pending))) {
    feature = cast({feature, location}, *pending);
    pending.reset();
  }
  if (is_weighted) feature = cast_product(feature, 1, *casts.weight, *casts.threshold, location);
  return {feature.range(), feature.fraction_bits(), pending};
}

void check_options(const ModelOptions& options, std::size_t feature_count,
                   const Location& location) {
  const std::size_t given = options.input_types.size();
  if (given > 1 && given != feature_count) {
    throw UserError(location, fmt::format("model '{}' has {} features, but input_type lists {} "
                                          "types; give one type, or one for each feature",
                                          options.name, feature_count, given));
  }
  if (options.max_error && !(std::isfinite(*options.max_error) && *options.max_error >= 0)) {
    throw UserError(location, fmt::format("max_error of model '{}' is {}, but must be a finite "
                                          "number that is at least 0",
                                          options.name, *options.max_error));
  }
}

void check_decision(const ModelOptions& options, std::size_t score_count,
                    const Location& location) {
  const auto require = [&](bool holds, const std::string& complaint) {
    if (!holds) throw UserError(location, fmt::format("model '{}' {}", options.name, complaint));
  };
  const std::size_t cuts = options.cuts.size();
  const bool wants_class = options.decision == Decision::Class;
  require(cuts <= 1 || cuts == score_count,
          fmt::format("has {} score{}, but cut lists {} numbers; give one, or one for each score",
                      score_count, score_count == 1 ? "" : "s", cuts));
  require(std::ranges::all_of(options.cuts, [](double cut) { return std::isfinite(cut); }),
          "has a cut that is not a finite number");
  require(cuts == 0 || !wants_class, "has both a cut and decision = \"class\"; keep one of them");
  require(!options.output_type || (cuts == 0 && !wants_class),
          "gives a decision, so it has no score for output_type to apply to; remove output_type");
}

/// score > cut, for any finite cut, whether or not it lies on the score's steps.
Signal exceeds(const Signal& score, double cut, const Location& location) {
  const Range range = score.range();
  const Integer counts = round_to_counts(Fraction::of(cut), score.fraction_bits(), Rounding::Down);
  return Operand(scale({score, location}, score.fraction_bits()), location) >
         std::clamp(counts, range.lo - 1, range.hi);
}

std::vector<Signal> decide(std::vector<Signal> scores, const ModelOptions& options,
                           const Location& location) {
  if (options.decision == Decision::Class) {
    return {scores.size() == 1 ? exceeds(scores[0], 0, location)
                               : argmax(Array(scores, location), location)};
  }
  for (std::size_t i = 0; i < options.cuts.size(); ++i) {
    scores[i] = exceeds(scores[i], options.cuts[i], location);
  }
  return scores;
}

}  // namespace

struct Model::Data {
  models::TrainedForest forest;
  ModelOptions options;  // with a name, and with lists that are full or empty
};

Model::Model(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Model Model::load(const std::filesystem::path& file, ModelOptions options,
                  const Location& location) {
  models::TrainedForest forest = models::import_forest(file, location);
  std::vector<std::string>& names = forest.feature_names;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = fmt::format("x{}", i);
  }
  if (options.name.empty()) options.name = file.stem().string();
  check_options(options, names.size(), location);
  check_decision(options, forest.bases.size(), location);
  if (options.cuts.size() == 1) options.cuts = std::vector(forest.bases.size(), options.cuts[0]);
  if (options.input_types.size() == 1) {
    options.input_types = std::vector(names.size(), options.input_types.front());
  }
  return Model(std::make_shared<const Data>(Data{std::move(forest), std::move(options)}));
}

const std::string& Model::name() const {
  return data_->options.name;
}

std::size_t Model::feature_count() const {
  return feature_names().size();
}

std::size_t Model::output_count() const {
  return data_->options.decision == Decision::Class ? 1 : data_->forest.bases.size();
}

const std::vector<std::string>& Model::feature_names() const {
  return data_->forest.feature_names;
}

std::optional<Type> Model::feature_type(std::size_t feature) const {
  const std::vector<Type>& given = data_->options.input_types;
  return given.empty() ? data_->forest.port_type : given.at(feature);
}

const std::optional<Type>& Model::output_type() const {
  return data_->options.output_type;
}

std::vector<Signal> Model::operator()(const std::vector<Signal>& features,
                                      const Location& location) const {
  const auto& [forest, options] = *data_;
  if (features.size() != feature_count()) {
    throw UserError(location, fmt::format("model '{}' takes {} features, but was given {}", name(),
                                          feature_count(), features.size()));
  }
  std::vector<Signal> operands = features;
  std::vector<FeatureGrid> grids;
  std::vector<Range> ranges;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!options.input_types.empty()) {
      const auto what = fmt::format("feature '{}' of model '{}'", feature_names()[i], name());
      operands[i] = cast_as(operands[i], options.input_types[i], what, location);
    }
    grids.push_back(apply_input_casts(operands[i], forest.casts, location));
    ranges.push_back(grids.back().range);
  }

  std::vector<models::FrozenScore> scores = models::freeze_trees(forest, grids);
  std::vector<int> fraction_bits;
  double error_bound = 0;
  for (models::FrozenScore& score : scores) {
    error_bound = std::max(error_bound, models::round_leaves(score, ranges, options, location));
    fraction_bits.push_back(score.fraction_bits);
  }
  auto block = std::make_shared<const models::FrozenForest>(
      name(), std::move(ranges), std::move(scores), error_bound, options.architecture);

  std::vector<Signal> outputs = call(std::move(block), operands, fraction_bits, location);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    Signal& output = outputs[i];
    if (const auto& type = forest.casts.score) {
      if (forest.scale != 1 || !holds_one(*type)) {
        output = cast_product(output, forest.scale, *type, *type, location);
      }
    } else if (output.fraction_bits() < 0) {
      // Bit operations count in steps, so leaves that happen to be even must not change the step.
      output = round({output, location}, 0, Rounding::Down);
    }
    if (options.output_type) {
      const auto what = fmt::format("output {} of model '{}'", i, name());
      output = cast_as(output, *options.output_type, what, location);
    }
  }
  return decide(std::move(outputs), options, location);
}

}  // namespace rtlgen
