#include "rtlgen/graph/graph.h"

#include <algorithm>
#include <map>
#include <utility>

#include "rtlgen/graph/ranges.h"

// GCC mistakes the optional in Boost's edge iterator for an uninitialised value.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <boost/graph/adjacency_list.hpp>
#pragma GCC diagnostic pop

namespace rtlgen {

struct Graph::Storage {
  Origin origin;
  // An edge runs from a value to a node that reads it.
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Node> nodes;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::map<NodeId, std::vector<Range>> result_ranges;  // of each Call

  Node& at(NodeId id) {
    ensure(id < num_vertices(nodes), "a node belongs to its graph");
    return nodes[id];
  }
};

Graph::Graph(Origin origin) : storage_(std::make_unique<Storage>()) {
  storage_->origin = std::move(origin);
}

Graph::Graph(const Graph& other) : storage_(std::make_unique<Storage>(*other.storage_)) {}

Graph::Graph(Graph&& other) noexcept = default;

Graph& Graph::operator=(Graph other) noexcept {
  storage_.swap(other.storage_);
  return *this;
}

Graph::~Graph() = default;

NodeId Graph::add(Op op, std::vector<NodeId> operands, Origin origin) {
  const NodeId id = size();
  std::vector<Range> ranges;
  ranges.reserve(operands.size());
  for (const NodeId operand : operands) ranges.push_back(storage_->at(operand).range);

  std::span<const Range> given = ranges;
  if (const auto* call = std::get_if<op::Call>(&op)) {
    storage_->result_ranges[id] = call->block->ranges(ranges);
  } else if (std::holds_alternative<op::Result>(op)) {
    ensure(operands.size() == 1 && storage_->result_ranges.contains(operands[0]),
           "a Result reads a Call");
    given = storage_->result_ranges[operands[0]];
  }
  Range range = range_of(op, given);

  add_vertex(storage_->nodes);
  for (const NodeId operand : operands) add_edge(operand, id, storage_->nodes);
  storage_->at(id) = {std::move(op), std::move(operands), std::move(range), std::move(origin)};
  return id;
}

void Graph::set_next(NodeId state, NodeId next) {
  Node& node = storage_->at(state);
  ensure(node.as<op::State>() != nullptr && !node.next && next < size(),
         "a State is given one next value from its own graph");
  node.next = next;
  add_edge(next, state, storage_->nodes);
}

void Graph::set_origin(NodeId id, Origin origin) {
  storage_->at(id).origin = std::move(origin);
}

void Graph::narrow(NodeId id, const Range& proved) {
  Range& range = storage_->at(id).range;
  range = {std::max(range.lo, proved.lo), std::min(range.hi, proved.hi)};
  ensure(range.lo <= range.hi, "a proved range overlaps the node's own");
}

void Graph::add_input(Port port) {
  storage_->inputs.push_back(std::move(port));
}

void Graph::add_output(Port port) {
  storage_->outputs.push_back(std::move(port));
}

const Origin& Graph::origin() const {
  return storage_->origin;
}

NodeId Graph::size() const {
  return static_cast<NodeId>(num_vertices(storage_->nodes));
}

const Node& Graph::operator[](NodeId id) const {
  return storage_->at(id);
}

std::vector<NodeId> Graph::users(NodeId id) const {
  const auto [first, last] = adjacent_vertices(id, storage_->nodes);
  return {first, last};
}

const std::vector<Port>& Graph::inputs() const {
  return storage_->inputs;
}

const std::vector<Port>& Graph::outputs() const {
  return storage_->outputs;
}

}  // namespace rtlgen
