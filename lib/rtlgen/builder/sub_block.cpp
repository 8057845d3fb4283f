#include "rtlgen/builder/sub_block.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/workspace.h"
#include "rtlgen/graph/evaluator.h"
#include "rtlgen/graph/rebuilder.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {

std::vector<Signal> call(std::shared_ptr<const Block> block, const std::vector<Signal>& operands,
                         const std::vector<int>& fraction_bits, const Location& location) {
  const Site site(operands.empty() ? nullptr : operands.front().workspace(), location);
  const std::string name = block->name();
  const Signal applied = site.add(op::Call{std::move(block)}, operands, 0).named(name, location);
  std::vector<Signal> results;
  for (const int bits : fraction_bits) {
    results.push_back(site.add(op::Result{results.size()}, {applied}, bits));
  }
  return results;
}

class SubBlock::Definition : public Block {
 public:
  explicit Definition(Graph design) : design_(std::move(design)), evaluator_(design_) {
    for (NodeId id = 0; id < design_.size(); ++id) {
      has_state_ = has_state_ || design_[id].as<op::State>() != nullptr;
      const auto* call = design_[id].as<op::Call>();
      const auto* inner = call ? dynamic_cast<const Definition*>(call->block.get()) : nullptr;
      operations_ += 1 + (inner ? inner->operations_ : 0);
      depth_ = std::max(depth_, 1 + (inner ? inner->depth_ : 0));
    }
  }

  [[nodiscard]] const Graph& design() const { return design_; }
  [[nodiscard]] bool has_state() const { return has_state_; }
  [[nodiscard]] std::size_t operations() const { return operations_; }
  [[nodiscard]] int depth() const { return depth_; }

  [[nodiscard]] std::string name() const override { return design_.origin().name; }

  [[nodiscard]] std::vector<Range> ranges(std::span<const Range>) const override {
    std::vector<Range> results;
    for (const Port& port : design_.outputs()) results.push_back(design_[port.node].range);
    return results;
  }

  [[nodiscard]] std::vector<Integer> evaluate(std::span<const Integer> operands) const override {
    const std::scoped_lock lock(mutex_);
    return evaluator_.step({operands.begin(), operands.end()});
  }

  std::vector<NodeId> lower(Graph& graph, std::span<const NodeId> operands,
                            const Origin&) const override {
    Rebuilder rebuilder(design_, graph);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      rebuilder.replace(design_.inputs()[i].node, operands[i]);
    }
    for (NodeId id = 0; id < design_.size(); ++id) {
      if (rebuilder.has(id)) continue;
      const NodeId copy = rebuilder.copy(id);
      if (const Origin& inner = design_[id].origin; !inner.name.empty()) {
        graph.set_origin(copy, {name() + "_" + inner.name, inner.location});
      }
    }
    rebuilder.connect_state();
    std::vector<NodeId> results;
    for (const Port& port : design_.outputs()) results.push_back(rebuilder[port.node]);
    return results;
  }

 private:
  Graph design_;
  bool has_state_ = false;
  std::size_t operations_ = 0;
  int depth_ = 0;
  mutable std::mutex mutex_;
  mutable Evaluator evaluator_;
};

SubBlock::SubBlock(Graph design)
    : definition_(std::make_shared<const Definition>(std::move(design))) {
  const Graph& graph = definition_->design();
  for (const auto* ports : {&graph.inputs(), &graph.outputs()}) {
    for (const Port& port : *ports) {
      if (!port.cycle) continue;
      throw UserError(port.origin.location,
                      fmt::format("'{}' cannot have a cycle of its own, because sub-block '{}' is "
                                  "scheduled with its caller",
                                  port.origin.name, graph.origin().name));
    }
  }
  if (definition_->depth() > kMaxSubBlockDepth) {
    throw UserError(graph.origin().location,
                    fmt::format("sub-blocks may nest at most {} deep", kMaxSubBlockDepth));
  }
}

Array SubBlock::operator()(const Array& operands, const Location& location) const {
  const Site site(operands.elements().front().workspace(), location);
  const Graph& design = definition_->design();
  if (operands.size() != design.inputs().size()) {
    site.refuse(fmt::format("'{}' has {} inputs and parameters, but is given {}",
                            definition_->name(), design.inputs().size(), operands.size()));
  }
  std::vector<Signal> arguments;
  std::vector<NodeId> nodes;
  for (const Port& port : design.inputs()) {
    const Range& range = design[port.node].range;
    const Domain domain = range == port.type.range() ? Domain(port.type) : Domain(range);
    const auto title = fmt::format("input '{}' of '{}'", port.origin.name, definition_->name());
    arguments.push_back(site.fitted(operands.elements()[arguments.size()], domain, title));
    nodes.push_back(arguments.back().node());
  }
  std::vector<int> fraction_bits;
  for (const Port& port : design.outputs()) fraction_bits.push_back(port.type.fraction_bits);

  site.count_operations(definition_->operations());
  if (!definition_->has_state()) {
    return {call(definition_, arguments, fraction_bits, location), location};
  }
  // A Call has no state, so each use of a block that has some is a copy.
  std::vector<Signal> results;
  for (const NodeId node : definition_->lower(site.graph(), nodes, {})) {
    results.push_back(site.view(node, fraction_bits[results.size()]));
  }
  return {std::move(results), location};
}

}  // namespace rtlgen
