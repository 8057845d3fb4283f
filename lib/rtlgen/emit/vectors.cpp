#include "rtlgen/emit/vectors.h"

#include <fmt/core.h>

#include <optional>
#include <vector>

#include "rtlgen/graph/evaluator.h"

namespace rtlgen {
namespace {

/// What enters cycle 0 on one clock.
struct Slot {
  std::size_t data = 0;        // the event whose data is driven, even when it is only a filler
  std::size_t parameters = 0;  // the event whose parameters are driven
  bool is_event = false;       // its outputs are checked
  bool valid = false;
  bool reset = false;
};

/// Decides on which clock each event enters.
class Timetable {
 public:
  Timetable(const Graph& graph, const Interface& interface, std::span<const Row> events)
      : graph_(graph), interface_(interface), events_(events) {}

  std::vector<Slot> plan() && {
    const bool has_reset = interface_.find(Role::Reset) != nullptr;
    const bool has_valid = interface_.find(Role::Valid) != nullptr;
    // The events before a change keep their parameters to the end, and those after it wait.
    for (std::size_t event = 0; event < events_.size(); ++event) {
      if (has_reset && event > 0 && event == (events_.size() + 1) / 2) reset_in_flight();
      if (event > 0 && parameters_differ(event - 1, event)) {
        idle(interface_.last_cycle);
        parameters_ = event;
        idle(interface_.last_cycle);
      } else if (event == 0) {
        idle(interface_.last_cycle);
      }
      if (has_valid && event % 7 == 3) idle(1 + static_cast<int>(event % 3));
      slots_.push_back({event, parameters_, true, true});
    }
    idle(interface_.last_cycle + 1);
    return std::move(slots_);
  }

 private:
  /// Fillers change on every clock, so that a value taken in the wrong cycle shows.
  Slot& add_filler() {
    return slots_.emplace_back(Slot{(slots_.size() * 5 + 1) % events_.size(), parameters_});
  }

  void idle(int clocks) {
    for (int i = 0; i < clocks; ++i) add_filler();
  }

  /// Valid fillers push the real events out, and are themselves what the reset must drop.
  void reset_in_flight() {
    for (int i = 0; i <= interface_.last_cycle; ++i) add_filler().valid = true;
    slots_.back().reset = true;
  }

  [[nodiscard]] bool parameters_differ(std::size_t a, std::size_t b) const {
    for (std::size_t i = 0; i < graph_.inputs().size(); ++i) {
      if (graph_.inputs()[i].is_parameter && events_[a][i] != events_[b][i]) return true;
    }
    return false;
  }

  const Graph& graph_;
  const Interface& interface_;
  std::span<const Row> events_;
  std::vector<Slot> slots_;
  std::size_t parameters_ = 0;
};

/// The software model's outputs for each event.
std::vector<Row> expected_outputs(const Graph& graph, std::span<const Row> events,
                                  const std::vector<Slot>& slots) {
  Evaluator evaluator(graph);
  std::vector<Row> outputs;
  for (const Slot& slot : slots) {
    if (slot.reset) evaluator.reset();
    if (slot.is_event) outputs.push_back(evaluator.step(events[slot.data]));
  }
  return outputs;
}

void append_hex(std::string& text, const Integer& value, int width) {
  constexpr int kChunk = 64;
  const Integer bits = low_bits(value, width);
  for (int low = (width - 1) / kChunk * kChunk; low >= 0; low -= kChunk) {
    const auto chunk = static_cast<std::uint64_t>(low_bits(bits >> low, kChunk));
    text += fmt::format("{:0{}x}", chunk, (std::min(width - low, kChunk) + 3) / 4);
  }
}

}  // namespace

std::string test_vectors(const Graph& graph, const Interface& interface,
                         std::span<const Row> events) {
  ensure(!events.empty(), "test vectors have at least one event");
  const std::vector<Slot> slots = Timetable(graph, interface, events).plan();
  const std::vector<Row> outputs = expected_outputs(graph, events, slots);

  std::string text =
      fmt::format("rtlgen-vectors {} {} {}\n#", kVectorFormatVersion, slots.size(), events.size());
  for (const RtlPort& port : interface.ports) {
    if (port.direction == Direction::Out) text += " event";
    if (port.role != Role::Clock) text += " " + port.name;
  }
  text += '\n';

  const Slot before_the_start;
  std::ptrdiff_t last_reset = -1;
  for (std::ptrdiff_t clock = 0; clock < std::ssize(slots); ++clock) {
    for (std::size_t i = 0; i < interface.ports.size(); ++i) {
      const RtlPort& port = interface.ports[i];
      if (port.role == Role::Clock) continue;
      const std::ptrdiff_t entered = clock - interface.cycles[i];
      const Slot& slot = entered < 0 ? before_the_start : slots[entered];
      Integer value;
      if (port.direction == Direction::Out) {
        const int no_event = port.is_control() ? 0 : -1;
        text += slot.is_event ? std::to_string(slot.data + 1) : std::to_string(no_event);
        text += ' ';
        if (port.is_control()) value = slot.valid && entered > last_reset ? 1 : 0;
        if (!port.is_control() && slot.is_event) value = outputs[slot.data][port.index];
      } else if (port.is_control()) {
        value = (port.role == Role::Reset ? slot.reset : slot.valid) ? 1 : 0;
      } else {
        value = events[port.role == Role::Parameter ? slot.parameters : slot.data][port.index];
      }
      append_hex(text, value, port.type.width);
      text += ' ';
    }
    text.back() = '\n';
    if (slots[clock].reset) last_reset = clock;
  }
  return text + "end\n";
}

}  // namespace rtlgen
