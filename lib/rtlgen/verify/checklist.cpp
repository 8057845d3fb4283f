#include "rtlgen/verify/checklist.h"

#include <fmt/core.h>

namespace rtlgen::stimulus {
namespace {

std::string_view threshold_kind(const Node& node) {
  if (node.as<op::Wrap>()) return "the point where it wraps";
  if (node.as<op::Abs>()) return "zero";
  if (node.as<op::Min>() || node.as<op::Max>()) return "its limit";
  return "what it is compared with";
}

}  // namespace

Checklist::Checklist(const ProbedGraph& probed)
    : probed_(probed), evaluator_(probed.graph()), ticks_(probed.sides().size()), trees_(probed) {}

void Checklist::record(const Row& event) {
  evaluator_.step(event);
  has_started_ = true;
  for (std::size_t i = 0; i < ticks_.size(); ++i) {
    Tick& tick = ticks_[i];
    if (tick.seen_at_edge) continue;
    const Side& side = probed_.sides()[i];
    const Integer value = evaluator_.value(side.condition.node);
    tick = {tick.seen || side.condition.range.contains(value), value == side.edge};
  }
  trees_.record(evaluator_);
}

void Checklist::reset_state() {
  evaluator_.reset();
  has_started_ = false;
}

Integer Checklist::next_state(NodeId state) const {
  const Node& node = probed_.graph()[state];
  return has_started_ ? evaluator_.value(*node.next) : node.as<op::State>()->initial;
}

Coverage Checklist::coverage() const {
  Coverage coverage;
  for (std::size_t i = 0; i < ticks_.size(); ++i) {
    const Side& side = probed_.sides()[i];
    const Node& subject = probed_.graph()[side.subject];
    coverage.count_side(ticks_[i].seen, ticks_[i].seen_at_edge, subject.origin, [&] {
      return fmt::format("a value {} {}", side.meaning, threshold_kind(subject));
    });
  }
  trees_.add_to(coverage);
  return coverage;
}

}  // namespace rtlgen::stimulus
