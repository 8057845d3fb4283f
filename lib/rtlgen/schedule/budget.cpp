#include "rtlgen/schedule/budget.h"

#include <fmt/core.h>

#include <algorithm>

#include "rtlgen/schedule/loads.h"

namespace rtlgen {
namespace {

constexpr std::string_view kNoRegisters = "but latency = 0 asks for a design with no registers";

std::optional<std::string> fault_in_cell(const Cell& cell, const Target& target) {
  if (is_state(cell) && target.latency == 0) {
    return fmt::format("keeps a value from an earlier event, {}", kNoRegisters);
  }
  const auto* input = cell.as<cell::Input>();
  if (input == nullptr || input->arrives_at == 0) return std::nullopt;
  const std::string asked = fmt::format("has arrives_at = {}", input->arrives_at);
  if (input->arrives_at < 0 || input->arrives_at > kMaxLatency) {
    return fmt::format("{}, but that must be from 0 to {}", asked, kMaxLatency);
  }
  if (target.latency == 0) return fmt::format("{}, {}", asked, kNoRegisters);
  return std::nullopt;
}

std::optional<std::string> fault_in_ready_at(int ready_at, const Target& target) {
  if (target.latency == 0) {
    return ready_at == 0 ? std::nullopt : std::optional(std::string(kNoRegisters));
  }
  if (ready_at < 1 || ready_at > kMaxLatency) {
    return fmt::format("but outputs are registered, so that must be from 1 to {}", kMaxLatency);
  }
  if (target.latency && ready_at > *target.latency) {
    return fmt::format("but latency is {}", *target.latency);
  }
  if (target.max_latency && ready_at > *target.max_latency) {
    return fmt::format("but max_latency is {}", *target.max_latency);
  }
  return std::nullopt;
}

/// The last `ready_at`, if every output has one.
std::optional<int> latency_fixed_by_outputs(const Circuit& circuit) {
  std::optional<int> last;
  for (const auto& output : circuit.outputs) {
    if (!output.ready_at) return std::nullopt;
    last = std::max(last, output.ready_at);
  }
  return last;
}

}  // namespace

std::optional<UserError> find_contradiction(const Circuit& circuit, const Target& target) {
  for (const Cell& cell : circuit.cells) {
    if (const auto fault = fault_in_cell(cell, target)) {
      const Origin& origin = circuit.labels[cell.label];
      const std::string name = origin.name.empty() ? "this signal" : "'" + origin.name + "'";
      return UserError(origin.location, fmt::format("{} {}", name, *fault));
    }
  }
  for (const auto& output : circuit.outputs) {
    if (!output.ready_at) continue;
    if (const auto fault = fault_in_ready_at(*output.ready_at, target)) {
      return UserError(
          output.origin.location,
          fmt::format("'{}' has ready_at = {}, {}", output.origin.name, *output.ready_at, *fault));
    }
  }
  const auto fixed = latency_fixed_by_outputs(circuit);
  if (fixed && target.latency && *fixed != *target.latency) {
    return UserError(target.location,
                     fmt::format("latency is {}, but every output has a ready_at, and the last is "
                                 "{}; make the two agree, or leave latency out",
                                 *target.latency, *fixed));
  }
  return std::nullopt;
}

int first_cycle_at_port(const TimingGraph& graph, std::span<const int> cycles,
                        const Circuit::Output& output) {
  int first = 1;
  for (const Net net : output.bits) {
    if (net <= kOne) continue;
    const GroupId driver = graph.owner[net];
    first = std::max(first, cycles[driver] + graph.groups[driver].cycles_to_port);
  }
  return first;
}

std::optional<int> latency_of(const Circuit& circuit, const TimingGraph& graph,
                              const Sweep& sweep) {
  if (!sweep.overruns.empty()) return std::nullopt;
  int shared = 1;
  for (const auto& output : circuit.outputs) {
    const int first = first_cycle_at_port(graph, sweep.cycles, output);
    if (!output.ready_at) shared = std::max(shared, first);
    if (output.ready_at && first > *output.ready_at) return std::nullopt;
  }
  const int latency = latency_fixed_by_outputs(circuit).value_or(shared);
  if (graph.shortest_period(latency) > graph.period) return std::nullopt;
  return latency;
}

std::vector<int> output_cycles(const Circuit& circuit, int latency) {
  std::vector<int> cycles;
  cycles.reserve(circuit.outputs.size());
  for (const auto& output : circuit.outputs) cycles.push_back(output.ready_at.value_or(latency));
  return cycles;
}

std::vector<int> deadlines(const Circuit& circuit, const TimingGraph& graph,
                           std::span<const int> output_cycle, int horizon) {
  std::vector<int> last(graph.groups.size(), horizon);
  for (std::size_t port = 0; port < circuit.outputs.size(); ++port) {
    for (const Net net : circuit.outputs[port].bits) {
      if (net <= kOne) continue;
      const GroupId driver = graph.owner[net];
      last[driver] =
          std::min(last[driver], output_cycle[port] - graph.groups[driver].cycles_to_port);
    }
  }
  return last;
}

}  // namespace rtlgen
