// Lesson 2: arrays, adder trees and delay trees.
//
// Windows slide over a strip of cells. Write each sum in full, and say when inputs come and outputs
// are due; rtlgen shares the partial sums and inserts every delay.

#include "expect.h"
#include "rtlgen/rtlgen.h"

using namespace rtlgen;

int main() {
  Builder b("windows");
  const Array cell = b.input_array("cell", "u10", {6});  // ports cell_0 to cell_5
  const Signal pileup = b.input("pileup", "u8", {.arrives_at = 2});
  const Signal cut = b.parameter("cut", "u12");  // set between runs, so it needs no delay line

  // Loops run in the generator. A slice leaves out its end.
  std::vector<Signal> sums;
  for (int first = 0; first < 3; ++first)
    sums.push_back(sum(cell.slice({Slice{first, first + 4}})));
  const Array window = Array(sums).named("window");

  // Operations apply to each element, and a single signal stands for all of them.
  const Array corrected = max(window - pileup, 0);

  b.output("raw", window, {.ready_at = 2});
  b.output("best", argmax(corrected));
  b.output("pass", any(corrected > cut));
  const Graph graph = b.finish();

  // Cycles constrain the hardware only: in the software model, an event is one row.
  expect(Evaluator(graph).step({1, 2, 30, 40, 5, 0, /*pileup*/ 7, /*cut*/ 69}) ==
         Row{73, 77, 75, /*best*/ 1, /*pass*/ 1});

  // `latency` fills a fixed slot exactly. Outputs with a `ready_at` keep their own cycle.
  const Design design = compile(graph, {.clock_mhz = 200, .latency = 8});
  expect(design.schedule.output_cycle == std::vector{2, 2, 2, 8, 8});
  write_design(design, "out/windows");
  std::cout << "Wrote out/windows: " << design.schedule.register_bits << " register bits\n";
}
