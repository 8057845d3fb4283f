#include "rtlgen/schedule/schedule.h"

#include <algorithm>
#include <limits>

#include "rtlgen/circuit/area.h"
#include "rtlgen/schedule/budget.h"
#include "rtlgen/schedule/loads.h"
#include "rtlgen/schedule/recheck.h"
#include "rtlgen/schedule/registers.h"

namespace rtlgen {
namespace {

/// A slack beyond this counts as this, which leaves callers room to add to it.
constexpr std::int64_t kAmpleSlack = 1'000'000'000;

std::vector<int> longest_delays(const Circuit& circuit) {
  constexpr int kUnlimited = std::numeric_limits<int>::max();
  std::vector<int> longest(circuit.net_count());
  for (const Cell& cell : circuit.cells) {
    int delay = is_parameter(cell) ? 0 : kUnlimited;
    if (is_logic(cell)) {
      delay = 1;
      cell.for_each_input([&](Net net) { delay = std::max(delay, longest[net]); });
    }
    std::fill_n(longest.begin() + cell.first_output, cell.output_count(), delay);
  }
  return longest;
}

/// The latency and the cycle of each cell, for a target that allows registers.
Schedule pipeline(const Circuit& circuit, const Target& target) {
  const TimingGraph graph(circuit, target);
  Sweep early = earliest(graph);
  const std::optional<int> fewest = latency_of(circuit, graph, early);
  const std::optional<int> budget = target.latency ? target.latency : target.max_latency;
  if (!fewest || (budget && *fewest > *budget) ||
      graph.shortest_period(target.latency.value_or(*fewest)) > graph.period) {
    throw explain_miss(circuit, target);
  }

  Schedule result{.latency = target.latency.value_or(*fewest)};
  const Area area = lut_sites(circuit, target.device, std::vector<int>(circuit.cells.size()));
  const std::vector<int> cycles = minimise_registers(
      circuit, graph, std::move(early.cycles), output_cycles(circuit, result.latency), area.mates);
  for (CellId id = 0; id < circuit.cells.size(); ++id) {
    const auto* input = circuit.cells[id].as<cell::Input>();
    const bool is_data_input = input != nullptr && !input->is_parameter;
    result.cell_cycle.push_back(is_data_input ? input->arrives_at : cycles[graph.cell_group[id]]);
  }
  return result;
}

/// Lays the cycles end to end, without the registers' own delays, and measures along them from the
/// earliest time of a point to its latest.
std::int64_t slack_at(const TimingGraph& graph, const Sweep& early, const Sweep& late,
                      Point point) {
  const int first = early.cycles[graph.owner[point]];
  const int last = late.cycles[graph.owner[point]];
  const std::int64_t room = std::max(graph.period - graph.clock_to_q - graph.setup, 1);
  const std::int64_t slack =
      (last - first) * room + graph.period - late.delay(point, last) - early.delay(point, first);
  return last < first ? std::min<std::int64_t>(slack, -1) : slack;
}

}  // namespace

int Schedule::delay(const Circuit& circuit, Net net, int cycle) const {
  if (longest_delay[net] == 0) return 0;
  return std::min(cycle - cell_cycle[circuit.driver[net]], longest_delay[net]);
}

std::optional<int> fewest_cycles(const Circuit& circuit, const Target& target) {
  const TimingGraph graph(circuit, target);
  return latency_of(circuit, graph, earliest(graph));
}

std::vector<Picoseconds> slacks(const Circuit& circuit, const Target& target, int latency) {
  TimingGraph graph(circuit, target);
  std::vector<int> due = output_cycles(circuit, latency);
  if (latency == 0) {
    // With no registers any clock will do, so slack is measured against the longest path.
    graph.period = graph.shortest_period(0);
    for (const auto& overrun : earliest(graph, 0).overruns) {
      graph.period = std::max(graph.period, overrun.period);
    }
    std::ranges::fill(due, 1);
  }
  // Where the cycles run out, logic overruns the first or the last, so a near miss shows as one.
  const int last = due.empty() ? 0 : std::ranges::max(due) - 1;
  const Sweep early = earliest(graph, last);
  const Sweep late = sweep_backwards(graph, deadlines(circuit, graph, due, kNever), 0);

  const Picoseconds bare_slack = graph.period - graph.shortest_period(latency);
  std::vector<std::int64_t> group_slacks(graph.groups.size(),
                                         bare_slack < 0 ? bare_slack : kAmpleSlack);
  for (const auto& overrun : late.overruns)
    group_slacks[overrun.group] = graph.period - overrun.period;
  for (Net net = kOne + 1; net < circuit.net_count(); ++net) {
    std::int64_t& slack = group_slacks[graph.owner[net]];
    slack = std::min(slack, slack_at(graph, early, late, net));
  }
  std::vector<Picoseconds> result;
  result.reserve(circuit.cells.size());
  for (const GroupId group : graph.cell_group) {
    result.push_back(static_cast<Picoseconds>(std::max(group_slacks[group], -kAmpleSlack)));
  }
  return result;
}

Schedule schedule(const Circuit& circuit, const Target& target) {
  target.check();
  if (auto contradiction = find_contradiction(circuit, target)) throw *std::move(contradiction);
  Schedule result = target.latency == 0
                        ? Schedule{.cell_cycle = std::vector<int>(circuit.cells.size())}
                        : pipeline(circuit, target);
  result.output_cycle = output_cycles(circuit, result.latency);
  result.longest_delay = longest_delays(circuit);
  recheck(circuit, target, result);
  return result;
}

}  // namespace rtlgen
