#include "rtlgen/compile/compile.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "rtlgen/compile/search.h"
#include "rtlgen/expand/expand.h"
#include "rtlgen/optimise/optimise.h"
#include "rtlgen/schedule/budget.h"

namespace rtlgen {
namespace {

/// Gives all the cells of one signal, from one line, the same label.
Circuit with_merged_labels(Circuit circuit) {
  const std::vector<Origin> origins = std::exchange(circuit.labels, {});
  std::map<std::pair<std::string, std::string>, std::uint32_t> labels;
  for (Cell& cell : circuit.cells) {
    const Origin& origin = origins[cell.label];
    const auto [place, is_new] =
        labels.try_emplace({origin.name, origin.location.text()}, circuit.labels.size());
    if (is_new) circuit.labels.push_back(origin);
    cell.label = place->second;
  }
  return circuit;
}

std::optional<int> budget_of(const Target& target) {
  return target.latency ? target.latency : target.max_latency;
}

bool is_plainly_met(const std::vector<Graph>& graphs, const Target& target) {
  const std::optional<int> latency = Search(graphs, target).fastest().latency;
  return latency && *latency <= budget_of(target).value_or(*latency);
}

/// A slower clock, in whole MHz and within about 1% of the fastest, at which the budget is met.
std::optional<double> nearest_clock(const std::vector<Graph>& graphs, Target target) {
  double too_fast = 0;
  do {
    too_fast = target.clock_mhz;
    target.clock_mhz = std::floor(target.clock_mhz / 2);
    if (target.clock_mhz < 1) return std::nullopt;
  } while (!is_plainly_met(graphs, target));
  double works = target.clock_mhz;
  while (too_fast - works > std::max(2.0, works / 100)) {
    target.clock_mhz = std::floor((works + too_fast) / 2);
    (is_plainly_met(graphs, target) ? works : too_fast) = target.clock_mhz;
  }
  return works;
}

UserError explain(const std::vector<Graph>& graphs, const Target& target, const Mapping& nearest) {
  const UserError miss = explain_miss(with_merged_labels(nearest.circuit), target);
  std::string changes;
  if (nearest.latency) {
    changes = fmt::format("{} = {}", target.latency ? "latency" : "max_latency", *nearest.latency);
  }
  if (const auto mhz = nearest_clock(graphs, target)) {
    changes += fmt::format("{}clock_mhz = {:g}", changes.empty() ? "" : ", or ", *mhz);
  }
  if (changes.empty()) return miss;
  return {miss.location(), fmt::format("{}\n  This would work: {}.", miss.message(), changes)};
}

/// With no registers there is no clock to miss, but it is met if any mapping can meet it.
Circuit map_without_registers(const std::vector<Graph>& graphs, const Target& target) {
  Target one_cycle = target;
  one_cycle.latency = 1;
  std::optional<Mapping> in_time = Search(graphs, one_cycle).smallest_within(1);
  return in_time ? std::move(in_time->circuit) : Search(graphs, target).smallest().circuit;
}

Circuit map_for(const std::vector<Graph>& graphs, const Target& target) {
  if (target.latency == 0) return map_without_registers(graphs, target);
  Search search(graphs, target);
  if (auto contradiction = find_contradiction(search.smallest().circuit, target)) {
    throw *std::move(contradiction);
  }
  std::optional<Mapping> found =
      target.latency ? search.smallest_within(*target.latency) : std::nullopt;
  if (!found) found = search.best();
  if (!found || found->latency > budget_of(target).value_or(kMaxLatency)) {
    throw explain(graphs, target, found ? *found : search.fastest());
  }
  return std::move(found->circuit);
}

}  // namespace

Design compile(Graph graph, const Target& target, const CompileOptions& /*options*/) {
  target.check();
  Circuit circuit = with_merged_labels(map_for(optimise(expand(graph)), target));
  Schedule cycles = schedule(circuit, target);
  return {std::move(graph), target, std::move(circuit), std::move(cycles)};
}

}  // namespace rtlgen
