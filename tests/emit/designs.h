#pragma once

#include <random>

#include "emit/twin.h"

namespace rtlgen::testing {

inline Target at_mhz(double mhz, std::optional<int> latency = std::nullopt) {
  return {.clock_mhz = mhz, .latency = latency};
}

/// total = a + b + c, as a row of full adders and one carry chain.
inline Twin three_way_sum(const std::string& name = "demo") {
  Twin twin(name);
  const auto a = twin.input("a", {4});
  const auto b = twin.input("b", {4});
  const auto c = twin.input("c", {4});
  twin.label("total");
  Twin::Nets sums;
  Twin::Nets carries;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Function x = Function::of(a[i]);
    const Function y = Function::of(b[i]);
    const Function z = Function::of(c[i]);
    sums.push_back(twin.lut(x ^ y ^ z));
    carries.push_back(twin.lut((x & y) | (z & (x | y))));
  }
  Twin::Nets total = twin.sum({sums[1], sums[2], sums[3], kZero}, carries);
  total.insert(total.begin(), sums[0]);
  twin.output("total", total);
  return twin;
}

/// A running total of x, modulo 16, which starts at 5.
inline Twin accumulator() {
  Twin twin("counter");
  const auto x = twin.input("x", {4});
  twin.label("count");
  const Twin::Nets count{twin.state(true), twin.state(false), twin.state(true), twin.state(false)};
  const Twin::Nets next = twin.sum(count, x);
  for (std::size_t i = 0; i < count.size(); ++i) twin.set_next(count[i], next[i]);
  twin.output("y", count);
  return twin;
}

/// Every kind of cell and port, wired at random, with a late input and outputs due at set cycles.
inline Design random_design(std::uint64_t seed, bool with_state) {
  std::mt19937_64 rng(seed);
  Twin twin("tangle");
  Twin::Nets pool;
  const auto offer = [&](const Twin::Nets& nets) {
    pool.insert(pool.end(), nets.begin(), nets.end());
  };
  const auto pick = [&](std::size_t count) {
    Twin::Nets nets(count);
    for (Net& net : nets) net = rng() % 16 == 0 ? rng() % 2 : pool[rng() % pool.size()];
    return nets;
  };
  const auto wide = twin.input("wide", {70});
  const auto flag = twin.input("flag", {1, true});
  offer(twin.input("level", {6, true, 2}));
  offer(twin.input("late", {5}, {.cycle = 2}));
  offer(twin.input("cut", {3}, {.is_parameter = true}));
  twin.input("ignored", {3});
  offer({wide[0], wide[69], flag[0]});

  twin.label("gated");
  Twin::Nets gated;
  for (const Net net : wide) gated.push_back(twin.lut(Function::of(net) & ~Function::of(flag[0])));
  twin.output("gated", gated);
  twin.output("early", {wide[1], wide[1], wide[1], kOne, kZero}, {.cycle = 1});

  for (int step = 0; step < 12; ++step) {
    twin.label(step % 3 == 0 ? "" : "step" + std::to_string(step % 5));
    Twin::Nets made;
    for (int i = 0; i < 6; ++i) {
      const Twin::Nets inputs = pick(2 + rng() % 5);
      const Function function = Function::from_table(inputs, rng());
      if (function.size() > 1) made.push_back(twin.lut(function));
    }
    cell::Chain chain{.carry_in = rng() % 2 == 0};
    for (std::size_t i = 2 + rng() % 5; i > 0; --i) {
      const Twin::Nets inputs = pick(1 + rng() % 5);
      chain.positions.push_back(
          {Function::from_table(inputs, rng()), Function::from_table(inputs, rng())});
    }
    offer(twin.chain(chain));
    offer(made);
    if (with_state) {
      const Net state = twin.state(rng() % 2 == 0);
      twin.set_next(state, twin.lut(Function::of(state) ^ Function::of(pool[rng() % pool.size()])));
      offer({state});
    }
  }
  twin.output("all", pool, {.type = {.is_signed = true, .fraction_bits = -2}});
  twin.output("bit", {pool.back()});
  twin.output("due", pick(4), {.cycle = 20});
  return twin.finish(at_mhz(400));
}

}  // namespace rtlgen::testing
