// Lesson 3: fractions, state and sub-blocks.
//
// A pulse finder is written once and used on two channels, and a counter keeps the number of
// coincidences. State counts events, so pipelining never changes what a design computes.

#include "expect.h"
#include "rtlgen/rtlgen.h"

using namespace rtlgen;

namespace {

// A sub-block is a design like any other.
SubBlock pulse_finder() {
  Builder b("pulse");
  const Signal sample = b.input("sample", "u8");

  // `previous` is the value so many events ago. The product keeps its fraction bit.
  const Signal baseline = (previous(sample, 1) + previous(sample, 2)) * 0.5;
  expect(baseline.fraction_bits() == 1);
  const Signal height = round(sample - baseline, 0, Rounding::HalfEven);

  b.output("found", height > 20);
  return SubBlock(b.finish());
}

}  // namespace

int main() {
  const SubBlock find_pulse = pulse_finder();

  Builder b("coincidence");
  const Signal upper = find_pulse({b.input("upper", "u8")})[0];  // each use has its own state
  const Signal lower = find_pulse({b.input("lower", "u8")})[0];

  // A register is declared, read, and given its next value once. That value must fit.
  const Register count = b.reg("count", "u8", /*initial=*/0);
  count.set_next(saturate(count + (upper & lower), "u8"));
  b.output("earlier_coincidences", count);
  const Graph graph = b.finish();

  Evaluator model(graph);
  expect(model.step({10, 10}) == Row{0});
  expect(model.step({90, 10}) == Row{0});   // one channel only
  expect(model.step({200, 80}) == Row{0});  // both, which the register shows in the next event
  expect(model.step({10, 10}) == Row{1});

  // A design with state gets a reset and a valid bit, and moves on only with valid events.
  const Design design = compile(graph, {.clock_mhz = 200});
  write_design(design, "out/coincidence");
  std::cout << "Wrote out/coincidence: " << design.schedule.latency << " cycles\n";
}
