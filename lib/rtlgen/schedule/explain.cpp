#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "rtlgen/schedule/budget.h"
#include "rtlgen/schedule/loads.h"
#include "rtlgen/schedule/schedule.h"

namespace rtlgen {
namespace {

constexpr std::size_t kMostLines = 30;

std::string counted(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string name_of(const Origin& origin) {
  return origin.name.empty() ? "(unnamed)" : origin.name;
}

/// A run of cells on a path that have one label and one cycle.
struct Line {
  std::uint32_t label = 0;
  int cycle = 0;
  Picoseconds delay = 0;
  int luts = 0;
  int chains = 0;
  bool has_state = false;
  bool has_rom_data = false;
  bool has_rom_address = false;

  [[nodiscard]] std::string what() const {
    std::string text;
    const auto append = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
    if (has_rom_data) append("block RAM");
    if (luts > 0) append(counted(luts, "LUT"));
    if (chains > 0) append(counted(chains, "carry chain"));
    if (has_state) append("state");
    if (has_rom_address) append("block RAM address");
    return text.empty() ? "input" : text;
  }
};

class Explanation {
 public:
  Explanation(const Circuit& circuit, const Target& target)
      : circuit_(circuit), target_(target), graph_(circuit, target), early_(earliest(graph_)) {}

  [[nodiscard]] UserError error() const {
    const Picoseconds shortest = graph_.shortest_period(latency());
    if (shortest > graph_.period) {
      return {target_.location,
              fmt::format("{} is too fast for {}: a cycle lasts {} ps, and one register needs {} "
                          "ps to reach the next (estimated)",
                          clock(), target_.device.name, graph_.period, shortest)};
    }
    if (!early_.overruns.empty()) {
      return too_slow(std::ranges::max(early_.overruns, {}, &Sweep::Overrun::period));
    }
    const Circuit::Output* slowest = nullptr;
    for (const auto& output : circuit_.outputs) {
      if (!output.ready_at) {
        if (slowest == nullptr || needs(output) > needs(*slowest)) slowest = &output;
      } else if (needs(output) > *output.ready_at) {
        return too_late(output, output.origin, output.origin.location, "its ready_at",
                        *output.ready_at);
      }
    }
    const auto budget = target_.latency ? target_.latency : target_.max_latency;
    ensure(slowest != nullptr && budget && needs(*slowest) > *budget,
           "a miss is explained only when there is one");
    return too_late(*slowest, circuit_.origin, target_.location,
                    target_.latency ? "latency" : "max_latency", *budget);
  }

 private:
  [[nodiscard]] int needs(const Circuit::Output& output) const {
    return first_cycle_at_port(graph_, early_.cycles, output);
  }

  /// The latency that the design would have if it were built.
  [[nodiscard]] int latency() const {
    int last = 1;
    for (const auto& output : circuit_.outputs)
      last = std::max(last, output.ready_at.value_or(needs(output)));
    return target_.latency.value_or(last);
  }

  [[nodiscard]] int cycle_of(Point point) const { return early_.cycles[graph_.owner[point]]; }

  [[nodiscard]] std::pair<int, Picoseconds> time_of(Point point) const {
    return {cycle_of(point), early_.delay(point, cycle_of(point))};
  }

  [[nodiscard]] std::string clock() const {
    const std::string frequency = fmt::format("{:g} MHz", target_.clock_mhz);
    if (target_.clock_uncertainty_ns == 0) return frequency;
    return fmt::format("{} with {:g} ns of uncertainty", frequency, target_.clock_uncertainty_ns);
  }

  [[nodiscard]] UserError too_slow(const Sweep::Overrun& overrun) const {
    const auto arcs = graph_.arcs_of(overrun.group);
    const Point end =
        std::ranges::max(arcs, {}, [&](const auto& arc) { return time_of(arc.to); }).to;
    std::vector<Line> lines;
    trace_cycle(end, lines);

    CellId blamed = graph_.groups[overrun.group].cell;
    for (CellId id = 0; id < circuit_.cells.size(); ++id) {
      if (graph_.cell_group[id] == overrun.group && is_state(circuit_.cells[id])) {
        blamed = id;
        break;
      }
    }
    const Origin& origin = circuit_.labels[circuit_.cells[blamed].label];
    const char* part = circuit_.cells[blamed].lag() > 0 ? "the block RAM of" : "a step of";
    const std::string message =
        fmt::format("{} '{}' must fit in one cycle and needs {} ps, but a cycle at {} lasts {} ps",
                    graph_.groups[overrun.group].is_loop ? "the feedback loop through" : part,
                    name_of(origin), overrun.period, clock(), graph_.period);
    return {origin.location, message + table(std::move(lines), "")};
  }

  [[nodiscard]] UserError too_late(const Circuit::Output& output, const Origin& subject,
                                   const Location& location, std::string_view key,
                                   int budget) const {
    std::optional<Point> end;
    for (const Net net : output.bits) {
      if (net > kOne && (!end || time_of(net) > time_of(*end))) end = net;
    }
    std::vector<Line> lines;
    while (end) end = latest_input(trace_cycle(*end, lines));
    const std::string message = fmt::format("'{}' needs {} at {}, but {} is {}", subject.name,
                                            counted(needs(output), "cycle"), clock(), key, budget);
    return {location, message + table(std::move(lines), output.origin.name)};
  }

  /// What a group waits for: the latest net that it reads from another.
  [[nodiscard]] std::optional<Point> latest_input(GroupId group) const {
    std::optional<Point> latest;
    for (const auto& arc : graph_.arcs_of(group)) {
      if (graph_.owner[arc.from] != group && (!latest || time_of(arc.from) > time_of(*latest))) {
        latest = arc.from;
      }
    }
    return latest;
  }

  /// Appends lines, last first, for the longest path to `point` within its cycle, and returns the
  /// group in which that path begins.
  GroupId trace_cycle(Point point, std::vector<Line>& lines) const {
    const int cycle = cycle_of(point);
    Picoseconds unclaimed = 0;  // on the way into a register, which is no net
    for (;;) {
      add_point(point, cycle, lines);
      const auto* arc = early_.arc(point, cycle);
      if (arc != nullptr) unclaimed += arc->delay;
      if (!lines.empty()) lines.back().delay += std::exchange(unclaimed, 0);
      if (arc == nullptr || cycle_of(arc->from) != cycle) return graph_.owner[point];
      point = arc->from;
    }
  }

  /// Only nets and the addresses of ROMs show.
  void add_point(Point point, int cycle, std::vector<Line>& lines) const {
    const TimingGraph::Group& group = graph_.groups[graph_.owner[point]];
    const bool is_net = point < circuit_.net_count();
    const Cell& cell = circuit_.cells[is_net ? circuit_.driver[point] : group.cell];
    const bool is_address = cell.lag() > group.lag;
    if (!is_net && !is_address) return;
    if (lines.empty() || lines.back().label != cell.label || lines.back().cycle != cycle) {
      lines.push_back({.label = cell.label, .cycle = cycle});
    }
    if (cell.as<cell::Lut>() != nullptr) ++lines.back().luts;
    if (cell.as<cell::Chain>() != nullptr) ++lines.back().chains;
    if (is_state(cell)) lines.back().has_state = true;
    if (group.lag > 0) lines.back().has_rom_data = true;
    if (is_address) lines.back().has_rom_address = true;
  }

  /// Cycles are shown for a path that leads to an `output`.
  [[nodiscard]] std::string table(std::vector<Line> lines, std::string_view output) const {
    std::ranges::reverse(lines);
    const Picoseconds overhead = graph_.clock_to_q + graph_.setup;
    std::string text = fmt::format(
        "\n  Each cycle fits {} ps of logic after {} ps of register overhead. Longest path{} "
        "(estimated):",
        graph_.period - overhead, overhead, output.empty() ? "" : fmt::format(" to '{}'", output));
    std::size_t name_width = 0;
    std::size_t what_width = 0;
    for (const Line& line : lines) {
      name_width = std::max(name_width, name_of(circuit_.labels[line.label]).size());
      what_width = std::max(what_width, line.what().size());
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i == kMostLines / 2 && lines.size() > kMostLines) {
        text += fmt::format("\n    ... {} more ...", lines.size() - kMostLines);
        i = lines.size() - kMostLines / 2;
      }
      const Origin& origin = circuit_.labels[lines[i].label];
      const std::string cycle = output.empty() ? "" : fmt::format("cycle {}  ", lines[i].cycle);
      text += fmt::format("\n    {}{:{}}  {:{}}  {:5} ps  {}", cycle, name_of(origin), name_width,
                          lines[i].what(), what_width, lines[i].delay, origin.location.brief());
    }
    return text;
  }

  const Circuit& circuit_;
  const Target& target_;
  TimingGraph graph_;
  Sweep early_;
};

}  // namespace

UserError explain_miss(const Circuit& circuit, const Target& target) {
  if (auto contradiction = find_contradiction(circuit, target)) return *std::move(contradiction);
  return Explanation(circuit, target).error();
}

}  // namespace rtlgen
