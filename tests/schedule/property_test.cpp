#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "harness/sketch.h"
#include "rtlgen/schedule/recheck.h"

namespace rtlgen {
namespace {

using testing::Sketch;

struct Recipe {
  int cells = 0;
  /// Leaves out what the scheduler only bounds: logic on parameters, and state whose `next` has
  /// other readers.
  bool is_exact = false;
  bool has_roms = false;  // in the place of state, so that none lies in a loop
};

class RandomCircuit : public Sketch {
 public:
  RandomCircuit(unsigned seed, const Recipe& recipe) : engine_(seed) {
    for (int i = 0; i < 3; ++i) offer(input(1 + below(3), below(5) == 0 ? 1 : 0));
    if (!recipe.is_exact) offer(parameter(2));
    std::vector<std::pair<Net, int>> open_states;  // with the cell at which each is closed
    for (int i = 0; i < recipe.cells; ++i) {
      const int kind = below(12);
      if (recipe.has_roms && kind < 2) {
        offer(rom(pick(1 + below(3)), 1 + below(4)));
      } else if (kind == 0) {
        offer({state()});
        open_states.emplace_back(pool_.back(), std::min(i + below(3), recipe.cells - 1));
      } else if (kind < 4) {
        offer(chain(random_chain()));
      } else {
        offer({lut(pick(1 + below(4)))});
      }
      for (const auto& [net, last] : open_states) {
        if (last == i) set_next(net, recipe.is_exact ? lut(pick(2)) : pick(1)[0]);
      }
    }
    add_outputs();
  }

  int below(int count) { return static_cast<int>(engine_() % count); }

 private:
  void offer(const Nets& nets) { pool_.insert(pool_.end(), nets.begin(), nets.end()); }

  /// Mostly recent nets, so that paths are long.
  Nets pick(int count) {
    Nets nets;
    const auto size = static_cast<int>(pool_.size());
    for (int i = 0; i < count; ++i) {
      nets.push_back(pool_[size - 1 - below(below(4) == 0 ? size : std::min(size, 3 + size / 20))]);
    }
    return nets;
  }

  cell::Chain random_chain() {
    const auto pin = [&] {
      const int kind = below(6);
      if (kind == 0) return Function::constant(false);
      return kind < 3 ? Function::of(pick(1)[0]) : parity(pick(2));
    };
    cell::Chain made{{{parity(pick(2)), pin()}}};
    for (int i = below(4); i > 0; --i) made.positions.push_back({pin(), pin()});
    return made;
  }

  /// Every cell reaches an output, but not every net of a chain does.
  void add_outputs() {
    std::vector<bool> is_read(circuit.cells.size());
    for (const Cell& cell : circuit.cells) {
      cell.for_each_input([&](Net net) { is_read[circuit.driver[net]] = true; });
    }
    Nets bits;
    for (const Net net : pool_) {
      const CellId driver = circuit.driver[net];
      if (!is_read[driver] || circuit.cells[driver].as<cell::State>() != nullptr)
        bits.push_back(net);
    }
    output("rest", bits);
    if (below(3) == 0) output("timed", {pool_[below(6)], kOne}, 2 + below(2));
  }

  std::mt19937 engine_;
  Nets pool_;
};

/// A target with block RAM that is quick enough for these tests' clocks.
Target random_target(RandomCircuit& random, int slowest_mhz, int spread_mhz) {
  Target target{.clock_mhz = static_cast<double>(slowest_mhz + random.below(spread_mhz)),
                .register_inputs = random.below(5) == 0,
                .max_block_rams = 100};
  target.device.block_ram.clock_to_q = 800;
  return target;
}

/// The fewest register bits of any schedule with this latency that the recheck accepts.
std::optional<int> fewest_bits_by_trial(const Circuit& circuit, Target target, int latency) {
  target.latency = latency;
  Schedule trial{.latency = latency,
                 .cell_cycle = std::vector<int>(circuit.cells.size()),
                 .longest_delay = std::vector<int>(circuit.net_count(), kMaxLatency)};
  trial.longest_delay[kZero] = trial.longest_delay[kOne] = 0;
  for (const auto& output : circuit.outputs) {
    trial.output_cycle.push_back(output.ready_at.value_or(latency));
  }
  std::optional<int> fewest;
  const std::function<void(CellId)> place = [&](CellId id) {
    if (id == circuit.cells.size()) {
      try {
        recheck(circuit, target, trial);
      } catch (const InternalError&) {
        return;
      }
      fewest = std::min(fewest.value_or(trial.register_bits), trial.register_bits);
      return;
    }
    const auto* input = circuit.cells[id].as<cell::Input>();
    int first = input != nullptr ? input->arrives_at : 0;
    const int last = input != nullptr ? first : latency - 1;
    circuit.cells[id].for_each_input([&](Net net) {
      if (circuit.driver[net] >= id) return;
      first = std::max(first, trial.cell_cycle[circuit.driver[net]] + circuit.cells[id].lag());
    });
    for (int cycle = first; cycle <= last; ++cycle) {
      trial.cell_cycle[id] = cycle;
      place(id + 1);
    }
  };
  place(0);
  return fewest;
}

TEST_CASE("no schedule has fewer cycles or fewer register bits") {
  int compared = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    RandomCircuit random(seed, {.cells = 7, .is_exact = true, .has_roms = seed >= 400});
    const Circuit& circuit = random.circuit;
    Target target = random_target(random, 450, 450);
    target.device.route_per_doubling = 0;  // or the scheduler's bound on fan-out would matter
    const std::optional<int> fewest = fewest_cycles(circuit, target);
    if (!fewest) {
      CHECK_FALSE(fewest_bits_by_trial(circuit, target, 4));
      continue;
    }
    if (*fewest > 1) CHECK_FALSE(fewest_bits_by_trial(circuit, target, *fewest - 1));
    target.latency =
        std::max(*fewest + random.below(3), circuit.outputs.back().ready_at.value_or(1));
    if (*target.latency > 6) continue;
    CHECK(schedule(circuit, target).register_bits ==
          fewest_bits_by_trial(circuit, target, *target.latency).value_or(-1));
    ++compared;
  }
  CHECK(compared > 330);
}

TEST_CASE("large circuits pass the recheck, and slacks agree with the schedule") {
  int met = 0;
  int missed = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    RandomCircuit random(seed, {.cells = 10 + static_cast<int>(seed), .has_roms = seed % 3 == 0});
    const Circuit& circuit = random.circuit;
    Target target = random_target(random, 150, 550);
    const std::optional<int> fewest = fewest_cycles(circuit, target);
    const int latency = std::max(3, fewest.value_or(20) + random.below(5) - 1);
    target.latency = latency;
    const bool fits = fewest && *fewest <= latency;
    CHECK((std::ranges::min(slacks(circuit, target, latency)) >= 0) == fits);
    if (fits) {
      const Schedule result = schedule(circuit, target);
      CHECK(result.latency == latency);
      CHECK(result.period <= target.period());
      CHECK(result.critical_path.back().arrival + target.device.setup <= result.period);
      ++met;
    } else {
      CHECK_THROWS_AS(schedule(circuit, target), UserError);
      ++missed;
    }
  }
  CHECK(met > 50);
  CHECK(missed > 30);
}

}  // namespace
}  // namespace rtlgen
