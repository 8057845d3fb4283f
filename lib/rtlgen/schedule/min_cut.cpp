#include "rtlgen/schedule/min_cut.h"

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <numeric>
#include <utility>

namespace rtlgen {
namespace {

using Node = MinCut::Node;
using Network = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property,
                                                   boost::no_property, boost::no_property, Node>;
using Edge = Network::edge_descriptor;

}  // namespace

MinCut::Node MinCut::add_node() {
  costs_.push_back(0);
  return static_cast<Node>(costs_.size() - 1);
}

std::vector<bool> MinCut::solve() {
  const auto source = static_cast<Node>(costs_.size());
  const Node sink = source + 1;
  const Node node_count = sink + 1;

  // Gains flow from the source and costs to the sink; those links last for this solution only.
  const std::size_t rule_count = links_.size();
  for (Node node = 0; node < source; ++node) {
    if (costs_[node] < 0) links_.push_back({source, node, -costs_[node], 0});
    if (costs_[node] > 0) links_.push_back({node, sink, costs_[node], 0});
  }

  std::vector<Node> next_edge(node_count + 1);
  for (const Link& link : links_) {
    ++next_edge[link.from + 1];
    ++next_edge[link.to + 1];
  }
  std::partial_sum(next_edge.begin(), next_edge.end(), next_edge.begin());
  std::vector<std::pair<Node, Node>> ends(2 * links_.size());
  std::vector<Cost> capacities(ends.size());
  std::vector<Edge> reverses(ends.size());
  std::vector<Node> link_edges;
  link_edges.reserve(links_.size());
  for (const Link& link : links_) {
    const Node there = next_edge[link.from]++;
    const Node back = next_edge[link.to]++;
    ends[there] = {link.from, link.to};
    ends[back] = {link.to, link.from};
    capacities[there] = link.forwards;
    capacities[back] = link.backwards;
    reverses[there] = Edge(link.to, back);
    reverses[back] = Edge(link.from, there);
    link_edges.push_back(there);
  }
  Network network(boost::edges_are_sorted, ends.begin(), ends.end(), node_count,
                  static_cast<Node>(ends.size()));

  const auto by_edge = [&](auto& values) {
    return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, network));
  };
  std::vector<boost::default_color_type> sides(node_count);
  // One array serves for capacity and for residual capacity, which starts as a copy of it.
  boost::boykov_kolmogorov_max_flow(network, by_edge(capacities), by_edge(capacities),
                                    by_edge(reverses), sides.data(),
                                    get(boost::vertex_index, network), source, sink);

  for (std::size_t i = 0; i < links_.size(); ++i) {
    Link& link = links_[i];
    link.forwards = capacities[link_edges[i]];
    link.backwards = capacities[reverses[link_edges[i]].idx];
    if (link.from == source) costs_[link.to] = -link.forwards;
    if (link.to == sink) costs_[link.from] = link.forwards;
  }
  links_.resize(rule_count);

  std::vector<bool> chosen(source);
  for (Node node = 0; node < source; ++node) chosen[node] = sides[node] == boost::black_color;
  return chosen;
}

}  // namespace rtlgen
