// Lesson 4: a trained forest, checked by simulation.
//
// forest.json has two trees, in conifer's format. The first gives 2 for an energy up to 100, and 9
// above. The second gives 5 for an isolation up to 30, and 0 above.

#include "expect.h"
#include "rtlgen/rtlgen.h"

using namespace rtlgen;

int main() {
  const Model forest = Model::load(TUTORIAL_DIR "/forest.json");

  Builder b("tagger");
  const Array cell = b.input_array("cell", "u8", {3, 3});
  const Signal energy = cell.at({1, 1});
  const Signal isolation = (sum(cell) - energy).named("isolation");

  // A model is called like a function, and its inputs take their types from the signals.
  const Signal score = forest({energy, isolation})[0];
  expect(score.range() == Range{2, 14});

  // A fixed type keeps the port as it is after retraining; a score that does not fit is an error.
  b.output("score", score, {.type = "u6"});
  b.output("tag", score >= b.parameter("cut", "u6"));
  const Graph graph = b.finish();

  Evaluator model(graph);
  expect(model.step({0, 10, 0, 10, 101, 10, 0, 0, 0, /*cut*/ 12}) == Row{14, 1});
  expect(model.step({0, 10, 0, 10, 101, 10, 0, 1, 0, /*cut*/ 12}) == Row{9, 0});

  // `verify` writes the design, simulates it, and compares every output with the software model.
  const Design design = compile(graph, {.clock_mhz = 240});
  const Verification result = verify(design, {}, {}, "out/tagger");
  std::cout << result.text();
  expect(result.passed());
}
