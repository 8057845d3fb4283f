#include "rtlgen/compile/search.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "rtlgen/circuit/area.h"

namespace rtlgen {
namespace {

constexpr map::Price kLeastPrice = 1;
constexpr map::Price kPriceStep = 4;
constexpr map::Price kGreatestPrice = 65536;

bool meets(const Mapping& mapping, int latency) {
  return mapping.latency && *mapping.latency <= latency;
}

std::vector<int> sites_by_node(const Mapping& mapping, const Device& device) {
  return lut_sites(mapping.circuit, device, std::vector<int>(mapping.circuit.cells.size()))
      .sites_by_label;
}

}  // namespace

Search::Search(const std::vector<Graph>& graphs, Target target) : target_(std::move(target)) {
  for (const Graph& graph : graphs) {
    Candidate& candidate = candidates_.emplace_back(graph, target_);
    candidate.small = attempt(candidate, std::vector(graph.size(), kLeastPrice));
    candidate.fast = attempt(candidate, std::vector(graph.size(), kGreatestPrice));
  }
}

Mapping Search::attempt(Candidate& candidate, std::vector<map::Price> prices) const {
  Mapping mapping{candidate.mapper.map(prices), std::move(prices)};
  mapping.sites = lut_sites(mapping.circuit, target_.device);
  mapping.latency = fewest_cycles(mapping.circuit, target_);
  return mapping;
}

const Mapping& Search::smallest() const {
  return std::ranges::min_element(candidates_, {}, [](auto& c) { return c.small.sites; })->small;
}

const Mapping& Search::fastest() const {
  const auto cycles = [](const Mapping* mapping) {
    return mapping->latency.value_or(std::numeric_limits<int>::max());
  };
  std::vector<const Mapping*> mappings;
  for (const Candidate& candidate : candidates_) mappings.push_back(&candidate.fast);
  for (const Candidate& candidate : candidates_) mappings.push_back(&candidate.small);
  return *std::ranges::min(mappings, {}, cycles);
}

std::vector<Picoseconds> Search::node_slacks(const Mapping& mapping, int latency) const {
  std::vector<Picoseconds> least(mapping.prices.size(), std::numeric_limits<Picoseconds>::max());
  const std::vector<Picoseconds> cell_slacks = slacks(mapping.circuit, target_, latency);
  for (std::size_t id = 0; id < cell_slacks.size(); ++id) {
    Picoseconds& slack = least[mapping.circuit.cells[id].label];
    slack = std::min(slack, cell_slacks[id]);
  }
  return least;
}

/// Raises the price of every late node, step by step, until none is late.
std::optional<Mapping> Search::speed_up(Candidate& candidate, int latency) const {
  const bool known_possible = meets(candidate.fast, latency) || meets(candidate.small, latency);
  const Picoseconds near_miss = target_.device.route(1);
  if (!known_possible && std::ranges::min(node_slacks(candidate.fast, latency)) < -near_miss) {
    return std::nullopt;
  }
  constexpr int kMostSteps = 12;
  Mapping mapping = candidate.small;
  for (int step = 0; step < kMostSteps && !meets(mapping, latency); ++step) {
    const std::vector<Picoseconds> slack = node_slacks(mapping, latency);
    std::vector<map::Price> prices = mapping.prices;
    for (std::size_t node = 0; node < prices.size(); ++node) {
      if (slack[node] < 0) prices[node] = std::min(prices[node] * kPriceStep, kGreatestPrice);
    }
    if (prices == mapping.prices) break;
    mapping = attempt(candidate, std::move(prices));
  }
  if (meets(mapping, latency)) return mapping;
  return known_possible ? std::optional(candidate.fast) : std::nullopt;
}

/// Lowers prices again where the cycles allow, starting with the nodes that grew the most.
Mapping Search::slim_down(Candidate& candidate, Mapping mapping, int latency) const {
  constexpr std::size_t kCellsToMap = 60'000;
  const std::vector<int> least = sites_by_node(candidate.small, target_.device);
  std::vector<bool> settled(least.size());
  for (std::size_t tries =
           std::clamp<std::size_t>(kCellsToMap / mapping.circuit.net_count(), 2, 24);
       tries > 0; --tries) {
    const std::vector<int> sites = sites_by_node(mapping, target_.device);
    const auto growth = [&](std::size_t node) {
      return settled[node] || mapping.prices[node] == kLeastPrice ? 0 : sites[node] - least[node];
    };
    std::size_t node = 0;
    for (std::size_t other = 0; other < sites.size(); ++other) {
      if (growth(other) > growth(node)) node = other;
    }
    if (growth(node) <= 0) break;
    std::vector<map::Price> prices = mapping.prices;
    prices[node] = std::max(prices[node] / kPriceStep, kLeastPrice);
    Mapping slimmer = attempt(candidate, std::move(prices));
    settled[node] = !meets(slimmer, latency) || slimmer.sites > mapping.sites;
    if (!settled[node]) mapping = std::move(slimmer);
  }
  return mapping;
}

std::optional<Mapping> Search::smallest_within(int latency) {
  std::vector<Candidate*> order;
  for (Candidate& candidate : candidates_) order.push_back(&candidate);
  std::ranges::stable_sort(order, {}, [](const Candidate* c) { return c->small.sites; });
  std::optional<Mapping> best;
  for (Candidate* candidate : order) {
    if (best && candidate->small.sites >= best->sites) break;
    std::optional<Mapping> mapping = speed_up(*candidate, latency);
    if (!mapping) continue;
    mapping = slim_down(*candidate, *std::move(mapping), latency);
    if (!best || mapping->sites < best->sites) best = std::move(mapping);
  }
  return best;
}

std::optional<Mapping> Search::best() {
  const std::optional<int> latency = fastest().latency;
  if (!latency) return std::nullopt;
  std::optional<Mapping> sooner = *latency > 1 ? smallest_within(*latency - 1) : std::nullopt;
  return sooner ? sooner : smallest_within(*latency);
}

}  // namespace rtlgen
