// Lesson 1: a first design, and a budget that it cannot meet.
//
// Two channels are added and clipped, and an alarm fires above a level. You state the ranges and
// the clock; rtlgen works out the widths and places the registers.

#include "expect.h"
#include "rtlgen/rtlgen.h"

using namespace rtlgen;

int main() {
  Builder b("alarm");
  const Signal left = b.input("left", "s12");
  const Signal right = b.input("right", "s12");

  // Arithmetic is exact, so a sum never overflows. Names go into the RTL and the messages.
  const Signal total = (left + right).named("total");
  expect(total.range() == Range{-4096, 4094} && total.width() == 13);

  // Bits are lost only where you ask.
  const Signal level = saturate(total, "s12").named("level");
  b.output("clipped", overflows(total, "s12"));
  b.output("fire", level * level > 1'000'000);
  const Graph graph = b.finish();

  // The software model takes a value for each input, and gives one for each output.
  Evaluator model(graph);
  expect(model.step({600, 400}) == Row{0, 0});
  expect(model.step({-2000, -2000}) == Row{1, 1});

  // A budget is never relaxed. The error shows the path to blame, and what would work.
  bool refused = false;
  try {
    compile(graph, {.clock_mhz = 320, .max_latency = 1});
  } catch (const UserError& error) {
    std::cout << error.what() << "\n\n";
    refused = true;
  }
  expect(refused);

  // Without one, you get the fewest cycles that meet the clock.
  const Design design = compile(graph, {.clock_mhz = 320});
  expect(design.schedule.latency > 1);
  write_design(design, "out/alarm");
  std::cout << "Wrote out/alarm: " << design.schedule.latency << " cycles\n";
}
