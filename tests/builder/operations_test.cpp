#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rtlgen/builder/builder.h"
#include "rtlgen/graph/check.h"
#include "rtlgen/graph/dump.h"
#include "rtlgen/graph/evaluator.h"

namespace rtlgen {
namespace {

using Values = std::vector<double>;

// Tries every input. Doubles are exact at these widths.
void compare(const std::vector<Domain>& domains, const std::function<Signal(const Array&)>& build,
             const std::function<double(const Values&)>& meaning,
             const Location& place = Location::here()) {
  Builder builder("test");
  std::vector<Signal> inputs;
  Row row;
  for (const Domain& domain : domains) {
    inputs.push_back(builder.input("x" + std::to_string(inputs.size()), domain));
    row.push_back(domain.range().lo);
  }
  const Signal result = build(inputs);
  builder.output("y", result);
  const Graph graph = builder.finish();
  check(graph);

  Evaluator evaluator(graph);
  for (std::size_t carry = 0; carry < row.size();) {
    Values values;
    for (std::size_t i = 0; i < row.size(); ++i) {
      values.push_back(std::ldexp(row[i].convert_to<double>(), -inputs[i].fraction_bits()));
    }
    const double got =
        std::ldexp(evaluator.step(row)[0].convert_to<double>(), -result.fraction_bits());
    bool in_range = true;
    for (NodeId id = 0; id < graph.size(); ++id) {
      in_range = in_range && graph[id].range.contains(evaluator.value(id));
    }
    REQUIRE_MESSAGE((in_range && got == meaning(values)), place.brief(), ": got ", got, ", not ",
                    meaning(values), ", at x0 = ", values[0], " in ", dump(graph));
    for (carry = 0; carry < row.size() && ++row[carry] > domains[carry].range().hi; ++carry) {
      row[carry] = domains[carry].range().lo;
    }
  }
}

std::vector<Domain> small_domains() {
  return {"u1", "u3", "s4", "ap_fixed<5,3>", "ap_ufixed<3,5>", Range{-6, -2}, Range{3, 3}};
}

// The same expression, in terms of a and b, on signals and on doubles.
#define COMPARE_PAIR(first, second, on_signals, on_doubles) \
  compare(                                                  \
      {first, second},                                      \
      [&](const Array& x) {                                 \
        const Signal a = x[0], b = x[1];                    \
        return on_signals;                                  \
      },                                                    \
      [&](const Values& x) -> double {                      \
        [[maybe_unused]] const double a = x[0], b = x[1];   \
        return on_doubles;                                  \
      })
#define COMPARE_ONE(domain, on_signals, on_doubles) \
  COMPARE_PAIR(domain, "u1", on_signals, on_doubles)

// Every value in these tests is a whole number of quarters.
int quarters(double value) {
  return static_cast<int>(value * 4);
}

double modulo(double value, double lo, double size) {
  return value - size * std::floor((value - lo) / size);
}

TEST_CASE("binary operations are exact for any mix of signs and steps") {
  for (const Domain& p : small_domains()) {
    for (const Domain& q : small_domains()) {
      COMPARE_PAIR(p, q, a + b, a + b);
      COMPARE_PAIR(p, q, a - b, a - b);
      COMPARE_PAIR(p, q, a * b, a * b);
      COMPARE_PAIR(p, q, min(a, b), std::min(a, b));
      COMPARE_PAIR(p, q, max(a, b), std::max(a, b));
      COMPARE_PAIR(p, q, a < b, a < b);
      COMPARE_PAIR(p, q, a <= b, a <= b);
      COMPARE_PAIR(p, q, a > b, a > b);
      COMPARE_PAIR(p, q, a >= b, a >= b);
      COMPARE_PAIR(p, q, a == b, a == b);
      COMPARE_PAIR(p, q, a != b, a != b);
      COMPARE_PAIR(p, q, a & b, (quarters(a) & quarters(b)) / 4.0);
      COMPARE_PAIR(p, q, a | b, (quarters(a) | quarters(b)) / 4.0);
      COMPARE_PAIR(p, q, a ^ b, (quarters(a) ^ quarters(b)) / 4.0);
      COMPARE_PAIR(p, q, select(a > 1, a, b), a > 1 ? a : b);
    }
  }
}

TEST_CASE("unary operations, and operations with numbers") {
  for (const Domain& p : small_domains()) {
    const double step = std::ldexp(1, -p.type().fraction_bits);
    COMPARE_ONE(p, -a, -a);
    COMPARE_ONE(p, abs(a), std::abs(a));
    COMPARE_ONE(p, !a, a == 0);
    COMPARE_ONE(p, ~a, -a - step);
    COMPARE_ONE(p, a * a, a * a);
    COMPARE_ONE(p, scale(a, -3), a / 8);
    COMPARE_ONE(p, 0.375 - a * -2.5 + Integer(7), 7.375 + a * 2.5);
    COMPARE_ONE(p, (Fraction{-6, 24} * a), a / -4);
    COMPARE_ONE(p, a >= 2.125, a >= 2.125);
    COMPARE_ONE(p, select(b, 0.5, -3), b == 1 ? 0.5 : -3);
    COMPARE_ONE(p, bits(a, 5, 1), (static_cast<int>(a / step) >> 1) & 31);
    COMPARE_ONE(p, bit(a, 2), (static_cast<int>(a / step) >> 2) & 1);
    COMPARE_ONE(p, pack({{b, 1}, {a, 6}, {2, 2}}), b * 256 + modulo(a / step, 0, 64) * 4 + 2);
  }
}

TEST_CASE("shifts keep the step, whether the amount is fixed or a signal") {
  for (const Domain& p : small_domains()) {
    const double step = std::ldexp(1, -p.type().fraction_bits);
    for (const Domain& amount : {Domain("u4"), Domain(Range{2, 5}), Domain(Range{2, 2})}) {
      COMPARE_PAIR(p, amount, a << b, a * std::exp2(b));
      COMPARE_PAIR(p, amount, a >> b, std::floor(a / step / std::exp2(b)) * step);
    }
    COMPARE_ONE(p, a >> 1'000'000'000'000, a < 0 ? -step : 0);
  }
}

TEST_CASE("saturate, wrap and overflows, to types and to ranges") {
  for (const Domain& p : {Domain("s7"), Domain("u5"), Domain("ap_fixed<7,5>"), Domain("u1")}) {
    for (const Domain& to : {Domain("u2"), Domain("s3"), Domain("s1"), Domain("ap_fixed<3,2>"),
                             Domain("ap_ufixed<2,3>"), Domain(Range{0, 9}), Domain(Range{-7, -3}),
                             Domain(Range{5, 8}), Domain(Range{4, 4}), Domain(Range{100, 102})}) {
      const double step = std::ldexp(1, -to.type().fraction_bits);
      const double lo = to.range().lo.convert_to<double>() * step;
      const double hi = to.range().hi.convert_to<double>() * step;
      COMPARE_ONE(p, saturate(a, to), std::clamp(a, lo, hi));
      COMPARE_ONE(p, overflows(a, to), a < lo || a > hi);
      COMPARE_ONE(p, wrap(a, to), modulo(a, lo, hi - lo + step));
    }
  }
}

TEST_CASE("round and cast agree with the rules for single numbers") {
  for (const Domain& p : {Domain("ap_fixed<7,4>"), Domain("ap_ufixed<4,1>")}) {
    for (int rounding = 0; rounding < 7; ++rounding) {
      for (const int fraction_bits : {-6, -1, 0, 2, 4}) {
        const auto counts = [&](double a) {
          return round_to_counts(Fraction::of(a), fraction_bits, Rounding{rounding});
        };
        const auto value = [&](const Integer& n) {
          return std::ldexp(n.convert_to<double>(), -fraction_bits);
        };
        COMPARE_ONE(p, round(a, fraction_bits, Rounding{rounding}), value(counts(a)));
        for (int overflow = 1; overflow < 4; ++overflow) {
          const Type to{3, fraction_bits != 2, fraction_bits, Rounding{rounding},
                        Overflow{overflow}};
          COMPARE_ONE(p, cast(a, to), value(*fit(counts(a), to)));
        }
      }
    }
  }
}

TEST_CASE("tables") {
  COMPARE_ONE("u2", lookup(a, {5, -0.25, 0, 9, 77}), (Values{5, -0.25, 0, 9}[a]));
  COMPARE_ONE("u1", lookup(a, {0.3, 99}, "ap_ufixed<4,2,AP_RND,AP_SAT>"), a == 0 ? 0.25 : 3.75);
  const auto sine = [](double x) { return std::sin(x); };
  COMPARE_ONE("ap_fixed<6,3>", tabulate(a, sine, "ap_fixed<8,2,AP_RND_INF>"),
              std::round(std::sin(a) * 64) / 64);
}

TEST_CASE("reductions take the first extreme, at every length") {
  const std::vector<Domain> mixed{"s2", "ap_ufixed<2,1>", "u1", "s2", "u2"};
  for (std::size_t length = 1; length <= mixed.size(); ++length) {
    const std::vector<Domain> domains(mixed.begin(), mixed.begin() + length);
#define COMPARE_ALL(on_signals, on_doubles)               \
  compare(                                                \
      domains, [](const Array& x) { return on_signals; }, \
      [&](const Values& x) -> double { return on_doubles; })
    const auto positive = [](double value) { return value > 0; };
    COMPARE_ALL(sum(x), std::accumulate(x.begin(), x.end(), 0.0));
    COMPARE_ALL(min(x), *std::min_element(x.begin(), x.end()));
    COMPARE_ALL(max(x), *std::max_element(x.begin(), x.end()));
    COMPARE_ALL(argmin(x), std::min_element(x.begin(), x.end()) - x.begin());
    COMPARE_ALL(argmax(x), std::max_element(x.begin(), x.end()) - x.begin());
    COMPARE_ALL(any(x > 0), std::any_of(x.begin(), x.end(), positive));
    COMPARE_ALL(all(x > 0), std::all_of(x.begin(), x.end(), positive));
    COMPARE_ALL(first_true(x > 0), std::find_if(x.begin(), x.end(), positive) - x.begin());
    COMPARE_ALL(sum(select(x < x[0], 2 * x, -abs(x))),
                std::accumulate(x.begin(), x.end(), 0.0, [&](double total, double value) {
                  return total + (value < x[0] ? 2 * value : -std::abs(value));
                }));
  }
}

TEST_CASE("long arrays, which play a tournament, also give the first extreme") {
  for (const std::size_t length : {6, 7, 11}) {
    const std::vector<Domain> domains(length, length > 6 ? Domain("u1") : Domain(Range{0, 2}));
    COMPARE_ALL(argmin(x), std::min_element(x.begin(), x.end()) - x.begin());
    COMPARE_ALL(argmax(x), std::max_element(x.begin(), x.end()) - x.begin());
  }
}

TEST_CASE("a signal indexes an array") {
  for (const Range& index : {Range{0, 4}, Range{1, 2}, Range{3, 3}}) {
    compare(
        {index, "s2", "u1", "ap_ufixed<2,1>", "u1", "u2"},
        [](const Array& x) { return x.slice({Slice{1}})[x[0]]; },
        [](const Values& x) { return x[1 + static_cast<int>(x[0])]; });
  }
}

}  // namespace
}  // namespace rtlgen
