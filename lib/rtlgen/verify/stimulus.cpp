#include "rtlgen/verify/stimulus.h"

#include <algorithm>
#include <limits>

#include "rtlgen/verify/checklist.h"
#include "rtlgen/verify/solver.h"

namespace rtlgen {
namespace stimulus {
namespace {

constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();
// A change of parameters drains the pipeline, so each setting lasts for some events.
constexpr std::size_t kShortestRun = 4;
constexpr std::size_t kRandomRun = 32;
constexpr int kAttempts = 12;      // at one goal, each from a new random event
constexpr int kLongestSetUp = 32;  // events spent on bringing state to where a goal needs it
// Bounds on the search for goals that may not be reachable at all, in a Draft's steps.
constexpr std::uint64_t kWorkPerEvent = 1500;
constexpr std::uint64_t kFullWork = 50'000'000;

/// Writes a sequence of events. Each `add_` function stops when there are `limit` in all.
class Writer {
 public:
  Writer(const Graph& design, std::uint64_t seed)
      : probed_(design),
        inputs_(probed_.graph().inputs()),
        random_(seed),
        checklist_(probed_),
        draft_(probed_.graph()),
        solver_(probed_, draft_, random_) {
    for (NodeId id = 0; id < probed_.graph().size(); ++id) {
      if (probed_.graph()[id].as<op::State>()) states_.push_back(id);
    }
    for (const Port& port : inputs_) widest_ = std::max(widest_, range_of(port).width());
    draw_parameters();
  }

  /// All inputs at their least, at their greatest, and at opposite ends in turn.
  void add_joint_ends(std::size_t limit) {
    limit_ = limit;
    for (const bool high_parameters : {false, true}) {
      for (unsigned pattern = 0; pattern < kShortestRun; ++pattern) {
        Row event;
        for (const Port& port : inputs_) {
          const bool high_data = ((pattern >> (event.size() % 2)) & 1U) != 0;
          event.push_back(end_of(port, port.is_parameter ? high_parameters : high_data));
        }
        append(event);
      }
    }
  }

  /// Each input at each of its ends, with the other data as near to zero as it can be.
  void add_single_ends(std::size_t limit) {
    limit_ = limit;
    for (const bool of_parameters : {false, true}) {
      draw_parameters();
      for (const std::size_t choice : random_.order(2 * inputs_.size())) {
        const Port& port = inputs_[choice / 2];
        if (port.is_parameter != of_parameters || is_full()) continue;
        Row event = of_parameters ? random_event() : event_of([] { return 0; });
        const Integer end = end_of(port, choice % 2 == 1);
        if (std::exchange(event[choice / 2], end) == end && !of_parameters) continue;
        append(event);
        finish_run();
      }
    }
  }

  void add_random(std::size_t limit) {
    limit_ = limit;
    for (std::size_t count = 0; !is_full(); ++count) {
      finish_run();
      if (count % kRandomRun == 0) draw_parameters();
      append(random_event());
    }
  }

  /// Events on both sides of each threshold. `work` bounds the search, except for the packing of
  /// trees' branches, which always ends. Taking each branch at the very threshold needs many more
  /// events than just taking it, so that comes last, and has a limit of its own.
  void add_aimed(std::size_t limit, std::uint64_t work, std::size_t limit_for_edges = kNoLimit) {
    // A design with many comparisons must leave its trees some room.
    const bool has_trees = tree_count() > 0;
    limit_ = has_trees ? size() + (limit - size()) / 2 : limit;
    finish_run();
    work_limit_ = draft_.work() + work / 2;
    aim_at_sides();
    limit_ = limit;
    for (const bool at_edge : {false, true}) {
      if (at_edge) limit_ = std::min(limit, limit_for_edges);
      pack_branches(at_edge);
      work_limit_ = draft_.work() + work / 4;
      aim_at_branches(at_edge);
    }
  }

  [[nodiscard]] std::size_t tree_count() { return checklist_.trees().tree_count(); }
  [[nodiscard]] std::size_t size() const { return events_.size(); }
  std::vector<Row> take() { return std::move(events_); }

 private:
  void aim_at_sides() {
    for (const std::size_t index : random_.order(probed_.sides().size())) {
      const Side& side = probed_.sides()[index];
      const Condition edge{side.condition.node, {side.edge, side.edge}};
      const auto exposed = [&](const Condition& condition) {
        Goal goal = probed_.exposure(side.subject, random_);
        goal.push_back(condition);
        return goal;
      };
      // Random events may have been here, but perhaps with the result hidden from the outputs.
      if (pursue([&] { return exposed(edge); })) continue;
      if (!pursue([&] { return Goal{edge}; }) && !checklist_.was_seen(index)) {
        pursue([&] { return Goal{side.condition}; });
      }
    }
  }

  /// Where features are plain inputs, or any others that can be set apart, this takes every branch.
  void pack_branches(bool at_edge) {
    checklist_.trees().start_packing(at_edge);
    while (!is_full()) {
      const Goal goal = checklist_.trees().pack(random_);
      if (goal.empty()) return;
      start_draft();
      solver_.solve(goal, false);
      append_draft();
    }
  }

  void aim_at_branches(bool at_edge) {
    const TreeGoals& trees = checklist_.trees();
    for (const auto& branch : trees.missed()) {
      if (!trees.was_seen(branch, at_edge)) pursue([&] { return trees.goal(branch, at_edge); });
    }
  }

  /// Tries to add an event that meets a goal, at first with the parameters as they are.
  bool pursue(const std::function<Goal()>& make_goal) {
    bool is_met = false;
    for (int attempt = 0; attempt < kAttempts && !is_met; ++attempt) {
      if (is_full() || draft_.work() > work_limit_) break;
      is_met = reach(make_goal(), attempt >= kAttempts / 3, kLongestSetUp);
      finish_run();
    }
    return is_met;
  }

  /// Adds an event that meets the goal, after up to `set_up` events that prepare the state for it.
  bool reach(const Goal& goal, bool may_change_parameters, int set_up) {
    const auto solve = [&] {
      start_draft();
      return solver_.solve(goal, may_change_parameters);
    };
    if (!solve()) {
      const std::optional<Condition> wish = solver_.wish();
      if (!wish || set_up == 0 || !reach({*wish}, false, set_up - 1) || !solve()) return false;
    }
    append_draft();
    return true;
  }

  void start_draft() {
    const Row event = random_event();
    for (std::size_t i = 0; i < event.size(); ++i) draft_.set(inputs_[i].node, event[i]);
    for (const NodeId state : states_) draft_.set(state, checklist_.next_state(state));
  }

  void append_draft() {
    Row event;
    for (const Port& port : inputs_) event.push_back(draft_[port.node]);
    append(event);
  }

  void append(const Row& event) {
    if (is_full()) return;
    for (std::size_t i = 0; i < event.size(); ++i) {
      if (!inputs_[i].is_parameter) continue;
      if (events_.empty() || events_.back()[i] != event[i]) run_ends_at_ = size() + kShortestRun;
      parameters_[i] = event[i];
    }
    checklist_.record(event);
    events_.push_back(event);
  }

  void finish_run() {
    while (size() < run_ends_at_ && !is_full()) append(random_event());
  }

  void draw_parameters() {
    parameters_.clear();
    for (const Port& port : inputs_) {
      parameters_.push_back(port.is_parameter ? random_.near(range_of(port), 0) : 0);
    }
  }

  /// Uniform values would saturate every sum of wide inputs, so magnitudes are drawn first.
  Row random_event() {
    const auto any_size = [&] { return static_cast<int>(random_.below(widest_ + 1)); };
    const int size = any_size();
    switch (random_.below(5)) {
      case 0:
        return event_of([&] { return widest_; });
      case 1:
        return event_of(any_size);
      case 2:
        return event_of([&] { return random_.one_in(8) ? any_size() : size / 3; });
      default:
        return event_of([&] { return size; });
    }
  }

  /// The present parameters, and random data of as many bits as `bits()` gives for each input.
  Row event_of(const std::function<int()>& bits) {
    Row event = parameters_;
    for (std::size_t i = 0; i < event.size(); ++i) {
      if (!inputs_[i].is_parameter) event[i] = random_.within(range_of(inputs_[i]), 0, bits());
    }
    return event;
  }

  [[nodiscard]] const Range& range_of(const Port& port) const {
    return probed_.graph()[port.node].range;
  }
  [[nodiscard]] const Integer& end_of(const Port& port, bool is_high) const {
    return is_high ? range_of(port).hi : range_of(port).lo;
  }
  [[nodiscard]] bool is_full() const { return size() >= limit_; }

  const ProbedGraph probed_;
  const std::vector<Port>& inputs_;
  Random random_;
  Checklist checklist_;
  Draft draft_;
  Solver solver_;
  std::vector<NodeId> states_;
  int widest_ = 1;

  std::vector<Row> events_;
  Row parameters_;  // in the places of an event
  std::size_t run_ends_at_ = 0;
  std::size_t limit_ = 0;
  std::uint64_t work_limit_ = 0;
};

}  // namespace
}  // namespace stimulus

std::vector<Row> make_stimulus(const Graph& graph, std::size_t count, std::uint64_t seed) {
  stimulus::Writer writer(graph, seed);
  writer.add_joint_ends(count / 4);
  writer.add_single_ends(count / 4);
  writer.add_random(writer.size() + count / 8);
  writer.add_aimed(count, count * stimulus::kWorkPerEvent);
  writer.add_random(count);
  return writer.take();
}

std::vector<Row> make_covering_stimulus(const Graph& graph, std::size_t most, std::uint64_t seed) {
  constexpr std::size_t kFewest = 256;
  constexpr std::size_t kMostForEdges = 2000;
  // Every event walks every tree, so without this limit the time would grow quadratically.
  constexpr std::size_t kMostWalks = 2'000'000;
  stimulus::Writer writer(graph, seed);
  most =
      std::min(most, std::max(kFewest, kMostWalks / std::max<std::size_t>(writer.tree_count(), 1)));
  writer.add_joint_ends(kFewest / 4);
  writer.add_single_ends(kFewest / 4);
  writer.add_random(writer.size() + kFewest / 8);
  writer.add_aimed(most, kMostForEdges * stimulus::kWorkPerEvent, kMostForEdges);
  writer.add_random(kFewest);
  return writer.take();
}

std::vector<Row> make_full_stimulus(const Graph& graph, std::size_t random_count,
                                    std::uint64_t seed) {
  stimulus::Writer writer(graph, seed);
  writer.add_joint_ends(stimulus::kNoLimit);
  writer.add_single_ends(stimulus::kNoLimit);
  writer.add_random(writer.size() + random_count);
  writer.add_aimed(stimulus::kNoLimit, stimulus::kFullWork);
  return writer.take();
}

}  // namespace rtlgen
