#include "rtlgen/compile/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "rtlgen/circuit/area.h"
#include "rtlgen/schedule/schedule.h"

namespace rtlgen {
namespace {

constexpr map::Price kLeastPrice = 1;
constexpr map::Price kPriceStep = 4;
constexpr map::Price kGreatestPrice = 1 << 20;

}  // namespace

Search::Search(const std::vector<Graph>& graphs, const Target& target, const Crew& crew)
    : crew_(crew) {
  for (const Graph& graph : graphs) candidates_.emplace_back(graph, target, crew);
  retarget(target);
}

void Search::retarget(const Target& target) {
  target_ = target;
  crew_.for_each(candidates_.size(), [&](std::size_t i) {
    Candidate& candidate = candidates_[i];
    const std::size_t nodes = candidate.mapper.graph().size();
    candidate.mapper.retarget(target);
    candidate.small = attempt(candidate, std::vector(nodes, kLeastPrice));
    candidate.fast = attempt(candidate, std::vector(nodes, kGreatestPrice));
  });
}

Mapping Search::attempt(Candidate& candidate, std::vector<map::Price> prices) {
  Mapping mapping{candidate.mapper.map(prices), std::move(prices)};
  Area area =
      lut_sites(mapping.circuit, target_.device, std::vector<int>(mapping.circuit.cells.size()));
  mapping.sites = area.sites;
  mapping.sites_by_node = std::move(area.sites_by_label);
  if (target_.latency != 0) mapping.latency = fewest_cycles(mapping.circuit, target_);
  crew_.report(fmt::format("mapping: tried {} LUTs{}", mapping.sites,
                           mapping.latency ? fmt::format(", latency {}", *mapping.latency) : ""));
  return mapping;
}

const Mapping& Search::smallest() const {
  return std::ranges::min_element(candidates_, {}, [](auto& c) { return c.small.sites; })->small;
}

const Mapping& Search::fastest() const {
  std::vector<const Mapping*> mappings;
  for (const Candidate& candidate : candidates_) {
    mappings.insert(mappings.end(), {&candidate.small, &candidate.fast});
  }
  return *std::ranges::min(mappings, {}, [](const Mapping* mapping) {
    return mapping->latency.value_or(std::numeric_limits<int>::max());
  });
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

/// A mapping that meets `latency` at whatever size. The highest price is not always the fastest, so
/// after a near miss, which may be late by a whole adder and its registers, others are tried.
std::optional<Mapping> Search::any_within(Candidate& candidate, int latency) {
  if (candidate.small.meets(latency)) return candidate.small;
  if (candidate.fast.meets(latency)) return candidate.fast;
  const Picoseconds near_miss = 3 * target_.device.route(1);
  if (std::ranges::min(node_slacks(candidate.fast, latency)) < -near_miss) return std::nullopt;
  for (const double price_per_site : {16.0, 4.0, 2.0, 1.0}) {
    const map::Price price = std::min(price_per_site * candidate.small.sites, kGreatestPrice);
    Mapping mapping = attempt(candidate, std::vector(candidate.fast.prices.size(), price));
    if (mapping.meets(latency)) return mapping;
  }
  return std::nullopt;
}

/// Raises the price of every late node, step by step, until none is late.
std::optional<Mapping> Search::speed_up(Candidate& candidate, int latency) {
  std::optional<Mapping> fallback = any_within(candidate, latency);
  if (!fallback) return std::nullopt;
  constexpr int kMostSteps = 14;
  Mapping mapping = candidate.small;
  for (int step = 0; step < kMostSteps && !mapping.meets(latency); ++step) {
    const std::vector<Picoseconds> slack = node_slacks(mapping, latency);
    std::vector<map::Price> prices = mapping.prices;
    for (std::size_t node = 0; node < prices.size(); ++node) {
      if (slack[node] >= 0) continue;
      // A price far below a node's own size would change nothing.
      const double noticeable = candidate.small.sites_by_node[node] / 32.0;
      prices[node] = std::min(std::max(prices[node] * kPriceStep, noticeable), kGreatestPrice);
    }
    if (prices == mapping.prices) break;
    mapping = attempt(candidate, std::move(prices));
  }
  if (mapping.meets(latency)) return mapping;
  return fallback;
}

/// Lowers prices again where the cycles allow, starting with the nodes that have the most to shed.
Mapping Search::slim_down(Candidate& candidate, Mapping mapping, int latency) {
  constexpr std::size_t kNetsToMap = 300'000;
  constexpr double kFinestStep = 1.15;
  std::vector<double> steps(mapping.prices.size(), kPriceStep);
  for (auto tries = std::clamp<std::size_t>(kNetsToMap / mapping.circuit.net_count(), 1, 30);
       tries > 0; --tries) {
    const auto promise = [&](std::size_t node) {
      if (steps[node] < kFinestStep || mapping.prices[node] == kLeastPrice) return 0.0;
      return (mapping.sites_by_node[node] - candidate.small.sites_by_node[node]) *
             (1 - 1 / steps[node]);
    };
    std::size_t node = 0;
    for (std::size_t other = 0; other < steps.size(); ++other) {
      if (promise(other) > promise(node)) node = other;
    }
    if (promise(node) * 1000 <= mapping.sites) break;
    std::vector<map::Price> prices = mapping.prices;
    prices[node] = std::max(prices[node] / steps[node], kLeastPrice);
    Mapping slimmer = attempt(candidate, std::move(prices));
    if (slimmer.meets(latency) && slimmer.sites <= mapping.sites) {
      mapping = std::move(slimmer);
    } else {
      steps[node] = std::sqrt(steps[node]);
    }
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

std::optional<Mapping> Search::soonest() {
  const std::optional<int> latency = fastest().latency;
  if (!latency) return std::nullopt;
  std::optional<Mapping> sooner = *latency > 1 ? smallest_within(*latency - 1) : std::nullopt;
  return sooner ? sooner : smallest_within(*latency);
}

}  // namespace rtlgen
