#include "rtlgen/graph/rebuilder.h"

#include <limits>
#include <utility>

namespace rtlgen {
namespace {

constexpr NodeId kSkipped = std::numeric_limits<NodeId>::max();

}  // namespace

Rebuilder::Rebuilder(const Graph& source, Graph& target)
    : source_(source), target_(target), new_ids_(source.size(), kSkipped) {}

bool Rebuilder::has(NodeId old) const {
  return new_ids_[old] != kSkipped;
}

NodeId Rebuilder::operator[](NodeId old) const {
  ensure(has(old), "a node that is still read has been rebuilt");
  return new_ids_[old];
}

std::vector<NodeId> Rebuilder::operands(NodeId old) const {
  std::vector<NodeId> operands = source_[old].operands;
  for (NodeId& operand : operands) operand = (*this)[operand];
  return operands;
}

NodeId Rebuilder::copy(NodeId old) {
  const Node& node = source_[old];
  const NodeId id = target_.add(node.op, operands(old), node.origin);
  target_.narrow(id, node.range);
  if (node.next) copied_states_.push_back(old);
  return new_ids_[old] = id;
}

void Rebuilder::replace(NodeId old, NodeId replacement) {
  const Node& node = source_[old];
  const Origin& present = target_[replacement].origin;
  if (present.name.empty() && (!node.origin.name.empty() || present.location.file.empty())) {
    target_.set_origin(replacement, node.origin);
  }
  target_.narrow(replacement, node.range);
  new_ids_[old] = replacement;
}

void Rebuilder::connect_state() {
  for (const NodeId old : std::exchange(copied_states_, {})) {
    target_.set_next((*this)[old], (*this)[*source_[old].next]);
  }
}

void Rebuilder::finish() {
  connect_state();
  const auto moved = [this](Port port) {
    port.node = (*this)[port.node];
    return port;
  };
  for (const Port& port : source_.inputs()) target_.add_input(moved(port));
  for (const Port& port : source_.outputs()) target_.add_output(moved(port));
}

}  // namespace rtlgen
