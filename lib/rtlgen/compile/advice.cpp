#include "rtlgen/compile/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "rtlgen/schedule/budget.h"
#include "rtlgen/schedule/schedule.h"

namespace rtlgen {
namespace {

/// A slower clock, in whole MHz and within about 1% of the fastest, at which the budget is met.
std::optional<int> nearest_clock(Search& search, Target target) {
  const auto is_met_at = [&](int mhz) {
    target.clock_mhz = mhz;
    search.retarget(target);
    return search.fastest().meets(budget_of(target));
  };
  int too_fast = static_cast<int>(std::ceil(target.clock_mhz));
  int works = too_fast / 2;
  for (; works > 0 && !is_met_at(works); works /= 2) too_fast = works;
  if (works == 0) return std::nullopt;
  while (too_fast - works > std::max(1, works / 100)) {
    const int middle = (works + too_fast) / 2;
    (is_met_at(middle) ? works : too_fast) = middle;
  }
  return works;
}

/// The later cycles, for the outputs and the budget, at which `circuit` meets the clock.
std::optional<std::string> nearest_cycles(Circuit circuit, const Target& target) {
  constexpr std::size_t kMostNamed = 4;
  const TimingGraph graph(circuit, target);
  const Sweep early = earliest(graph);
  std::vector<std::string> changes;
  int last = 0;
  for (Circuit::Output& output : circuit.outputs) {
    const int first = first_cycle_at_port(graph, early.cycles, output);
    last = std::max(last, first);
    if (output.ready_at.value_or(first) >= first) continue;
    output.ready_at = first;
    changes.push_back(fmt::format("ready_at = {} for '{}'", first, output.origin.name));
  }
  if (last > kMaxLatency || !fewest_cycles(circuit, target)) return std::nullopt;
  if (changes.size() > kMostNamed)
    changes = {fmt::format("ready_at = {} for the late outputs", last)};
  if (last > budget_of(target)) {
    changes.push_back(fmt::format("{} = {}", target.latency ? "latency" : "max_latency", last));
  }
  return fmt::format("{}", fmt::join(changes, " and "));
}

}  // namespace

int budget_of(const Target& target) {
  return target.latency.value_or(target.max_latency.value_or(kMaxLatency));
}

UserError explain_with_advice(Search& search, const Target& target, const Circuit& nearest) {
  const std::optional<int> needed = fewest_cycles(nearest, target);
  UserError miss =
      needed > kMaxLatency
          ? UserError(target.location,
                      fmt::format("'{}' needs {} cycles at {:g} MHz, and the limit is {}",
                                  nearest.origin.name, *needed, target.clock_mhz, kMaxLatency))
          : explain_miss(nearest, target);
  std::vector<std::string> options;
  if (const auto cycles = nearest_cycles(nearest, target)) options.push_back(*cycles);
  if (const auto mhz = nearest_clock(search, target))
    options.push_back(fmt::format("clock_mhz = {}", *mhz));
  if (options.empty()) return miss;
  return {miss.location(),
          fmt::format("{}\n  This would work: {}.", miss.message(), fmt::join(options, ", or "))};
}

}  // namespace rtlgen
