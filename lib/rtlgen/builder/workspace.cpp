#include "rtlgen/builder/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

std::string span_text(const Range& range, int fraction_bits) {
  const std::string lo = to_decimal(range.lo, fraction_bits);
  return range.is_constant() ? lo : lo + " to " + to_decimal(range.hi, fraction_bits);
}

}  // namespace

Site::Site(std::shared_ptr<Workspace> workspace, Location location)
    : workspace_(std::move(workspace)), location_(std::move(location)) {
  if (!workspace_) refuse("an operation needs a signal; Builder::constant makes one of a number");
}

std::shared_ptr<Workspace> Site::workspace_of(const std::vector<const Operand*>& operands) {
  for (const Operand* operand : operands) {
    if (const Signal* signal = operand->signal()) return signal->workspace();
  }
  return nullptr;
}

void Site::refuse(const std::string& message) const {
  throw UserError(location_, message);
}

Signal Site::signal(const Operand& operand) const {
  if (const Signal* given = operand.signal()) return signal(*given);
  auto [counts, fraction_bits] = operand.number()->exact(location_);
  return constant(std::move(counts), fraction_bits);
}

Signal Site::signal(const Signal& signal) const {
  if (signal.workspace() != workspace_) {
    refuse(fmt::format("{} belongs to the builder of '{}', and cannot be used in that of '{}'",
                       describe(signal), signal.workspace()->graph.origin().name,
                       graph().origin().name));
  }
  return signal;
}

Signal Site::whole(const Operand& operand, std::string_view role) const {
  const Signal value = signal(operand);
  if (value.fraction_bits() > 0) {
    refuse(fmt::format("{} must be whole, but {} has steps of {}; round it first", role,
                       describe(value), to_decimal(1, value.fraction_bits())));
  }
  return refined(value, 0);
}

Signal Site::flag(const Operand& operand, std::string_view role) const {
  Signal value = refined(signal(operand), 0);
  if (value.fraction_bits() > 0 || !Range{0, 1}.contains(value.range())) {
    refuse(
        fmt::format("{} must be a flag (0 or 1), not {}; use a comparison", role, describe(value)));
  }
  return value;
}

Signal Site::index(const Operand& operand, std::size_t size, std::string_view container) const {
  Signal value = whole(operand, "an index");
  if (!Range{0, size - 1}.contains(value.range())) {
    refuse(fmt::format("an index must be from 0 to {} to stay in {}, but it is {}", size - 1,
                       container, describe(value)));
  }
  return value;
}

Signal Site::fitted(const Signal& value, const Domain& domain, std::string_view destination) const {
  const int fraction_bits = domain.type().fraction_bits;
  Signal result = refined(signal(value), fraction_bits);
  if (const int spare = result.fraction_bits() - fraction_bits;
      spare > 0 && result.range().is_constant() && low_bits(result.range().lo, spare) == 0) {
    result = constant(shift_right(result.range().lo, spare), fraction_bits);
  }
  if (result.fraction_bits() > fraction_bits) {
    refuse(fmt::format("{} has steps of {}, but {} has steps of {}; round it first",
                       describe(value), to_decimal(1, value.fraction_bits()), destination,
                       to_decimal(1, fraction_bits)));
  }
  if (!domain.range().contains(result.range())) {
    refuse(fmt::format("{} does not fit {}, which is {}; saturate or wrap it", describe(value),
                       destination, describe(domain)));
  }
  return result;
}

Signal Site::view(NodeId node, std::int64_t fraction_bits) const {
  if (std::abs(fraction_bits) > kMaxWidth) {
    refuse(fmt::format("the result would have {} fraction bits, and the limit is {} either way",
                       fraction_bits, kMaxWidth));
  }
  return {workspace_, node, static_cast<int>(fraction_bits)};
}

Signal Site::add(Op op, const std::vector<Signal>& operands, int fraction_bits) const {
  count_operations(1);
  std::vector<NodeId> nodes;
  nodes.reserve(operands.size());
  for (const Signal& operand : operands) nodes.push_back(signal(operand).node());
  const NodeId node = graph().add(std::move(op), std::move(nodes), {"", location_});
  if (const int width = graph()[node].range.width(); width > kMaxWidth) {
    refuse(fmt::format("the result would be {} bits wide, and the limit is {}", width, kMaxWidth));
  }
  return view(node, fraction_bits);
}

Signal Site::constant(Integer counts, int fraction_bits) const {
  return add(op::Constant{std::move(counts)}, {}, fraction_bits);
}

Signal Site::affine(const Signal& value, Integer weight, Integer offset) const {
  if (weight == 1 && offset == 0) return value;
  return add(op::Sum{{std::move(weight)}, std::move(offset)}, {value}, value.fraction_bits());
}

Signal Site::refined(const Signal& value, int fraction_bits) const {
  if (value.fraction_bits() >= fraction_bits) return value;
  const Integer weight = power_of_two(fraction_bits - value.fraction_bits());
  return view(affine(value, weight, 0).node(), fraction_bits);
}

Signal Site::proved(const Signal& value, const Range& range) const {
  graph().narrow(value.node(), range);
  return value;
}

void Site::count_operations(std::size_t count) const {
  workspace_->operations += count;
  if (workspace_->operations > kMaxOperations) {
    refuse(fmt::format("'{}' has grown past the limit of {} operations", graph().origin().name,
                       kMaxOperations));
  }
}

int finest(const std::vector<Signal>& signals) {
  int most = signals.front().fraction_bits();
  for (const Signal& signal : signals) most = std::max(most, signal.fraction_bits());
  return most;
}

std::string describe(const Signal& signal) {
  const std::string& name = signal.workspace()->graph[signal.node()].origin.name;
  return fmt::format("{} ({})", name.empty() ? "the value" : "'" + name + "'",
                     span_text(signal.range(), signal.fraction_bits()));
}

std::string describe(const Domain& domain) {
  const std::string span = span_text(domain.range(), domain.type().fraction_bits);
  if (domain.range() != domain.type().range()) return span;
  return fmt::format("{} ({})", domain.type().text(), span);
}

}  // namespace rtlgen
