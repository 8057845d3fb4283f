#include <doctest/doctest.h>

#include "config/trial.h"

namespace rtlgen {
namespace {

using testing::predict;
using testing::Trial;

const std::string wire = "inputs.a = 'u8'\noutputs.y = 'a'\n";
const std::string forest = read_file(RTLGEN_SOURCE_DIR "/gen/tau_bdt/forest.json");

/// Each port as name:type, with @cycle if it has one.
std::string describe(const std::vector<Port>& ports) {
  std::string text;
  for (const Port& port : ports) {
    text += (text.empty() ? "" : " ") + port.origin.name + ":" + port.type.text();
    if (port.cycle) text += "@" + std::to_string(*port.cycle);
  }
  return text;
}

TEST_CASE("the target and the RTL options are read") {
  Trial trial;
  trial.head =
      "\xEF\xBB\xBF"
      "format_version = 1\r\nname = 'demo'\r\n" +
      wire;
  const Config config = trial.load(R"(
[target]
device = "virtex7-2"
clock_mhz = 320.5
clock_uncertainty_ns = 0.25
max_latency = 9
latency = 7
interval = 1
register_inputs = true
objective = "luts"
max_block_rams = 6
[rtl]
valid = true
reset = true
wrapper = "packed"
keep_mapping = false
vectors = 12
)");
  CHECK(config.graph.origin().name == "demo");
  CHECK(config.target.clock_mhz == 320.5);
  CHECK(config.target.clock_uncertainty_ns == 0.25);
  CHECK(config.target.max_latency == 9);
  CHECK(config.target.latency == 7);
  CHECK(config.target.register_inputs);
  CHECK(config.target.objective == Objective::Luts);
  CHECK(config.target.max_block_rams == 6);
  CHECK(config.emit_options.valid);
  CHECK(config.emit_options.reset);
  CHECK(config.emit_options.wrapper == Wrapper::Packed);
  CHECK_FALSE(config.emit_options.keep_mapping);
  CHECK(config.emit_options.vectors == 12);
}

TEST_CASE("ports keep the file's order, and signals may come in any") {
  const std::string body = R"(
[parameters]
gain = { type = 'u2', shape = 2 }
[inputs]
z = { type = 'u4', arrives_at = 2 }
a = 's4'
[outputs]
y = { value = 's8', type = 's12', ready_at = 5 }
x = ['z', 'a']
[signals]
s8 = 'saturate(sum(scaled), s8)'
scaled = 'gain * [z, a] * weights'
weights = [1, 2]
)";
  const Graph graph = Trial().load(body).graph;
  CHECK(describe(graph.inputs()) == "gain_0:u2 gain_1:u2 z:u4@2 a:s4");
  CHECK(graph.inputs()[1].is_parameter);
  CHECK(describe(graph.outputs()) == "y:s12@5 x_0:s5 x_1:s5");
  CHECK(predict(graph, "3,2,10,-1\n") == "y,x_0,x_1\n26,10,-1\n");
}

TEST_CASE("an overflow flag sees the value after rounding") {
  const std::string body = R"(
inputs.a = 'ap_ufixed<8,6>'
outputs.y = { value = 'a', type = 'ap_ufixed<4,4,AP_RND,AP_SAT>', overflow_flag = 'over' }
)";
  CHECK(predict(Trial().load(body).graph, "a\n15.25\n15.5\n") == "y,over\n15,0\n15,1\n");
}

TEST_CASE("blocks call each other, and each use has its own registers") {
  const std::string body = R"(
inputs.a = 'u2'
outputs.y = 'both(a)'
[blocks.both]
inputs.v = 'u2'
outputs.totals = '[running(v), running(1)]'
[blocks.running]
inputs.v = 'u2'
registers.total = { type = [0, 9], initial = 4, next = 'wrap(total + v, [0, 9])' }
outputs.before = 'total'
)";
  CHECK(predict(Trial().load(body).graph, "a\n3\n3\n3\n3\n") == "y_0,y_1\n4,4\n7,5\n0,6\n3,7\n");
}

TEST_CASE("a config for one model has a port for each feature") {
  Trial trial;
  trial.write("models/forest.json", forest);
  const std::string body = "[models.m]\nfile = 'models/forest.json'\ninput_type = 'u12'\n";
  const Graph graph = trial.load(body, {"models.m.output_type=s20"}).graph;
  CHECK(graph.inputs().size() == 10);
  CHECK(graph.inputs()[9].type.text() == "u12");
  CHECK(describe(graph.outputs()) == "y0:s20");

  SUBCASE("and output_type also fixes the port of a model that is called") {
    const std::string logic =
        "[inputs]\nx = { type = 'u12', shape = 10 }\n"
        "[signals]\ns = 'm(x)'\n[outputs]\ny = 's'\n";
    CHECK(describe(trial.load(body + "output_type = 's20'\n" + logic).graph.outputs()) == "y:s20");
  }
}

TEST_CASE("a feature whose name is taken still gets a port") {
  Trial trial;
  trial.write("forest.json", R"({
    "n_classes": 2, "n_features": 4, "n_trees": 1, "max_depth": 1, "init_predict": [0], "norm": 1,
    "library": "xgboost", "splitting_convention": "<",
    "feature_map": {"x0": 0, "y0": 1, "y0_1": 2, "": 3},
    "trees": [[{"feature": [1, -2, -2], "threshold": [4, 0, 0], "value": [0, 1, 2],
                "children_left": [1, -1, -1], "children_right": [2, -1, -1]}]]})");
  const Graph graph = trial.load("models.m = { file = 'forest.json', input_type = 'u4' }").graph;
  CHECK(describe(graph.inputs()) == "x0:u4 y0_1_1:u4 y0_1:u4 x3:u4");
  CHECK(predict(graph, "9,3,9,9\n0,4,0,0\n") == "y0\n1\n2\n");
}

TEST_CASE("a model gives its cuts or its class in place of its scores") {
  Trial trial;
  const std::string tree = R"({"feature": [0, -2, -2], "threshold": [3, 0, 0], "value": [0, 1, 2],
                               "children_left": [1, -1, -1], "children_right": [2, -1, -1]})";
  const std::string flat = R"({"feature": [-2], "threshold": [0], "value": [1.5],
                               "children_left": [-1], "children_right": [-1]})";
  trial.write("two.json", R"({"n_classes": 2, "n_features": 1, "init_predict": [-1], "trees": [[)" +
                              tree + "]]}");
  trial.write("three.json",
              R"({"n_classes": 3, "n_features": 1, "init_predict": [0, 0, 0], "trees": [[)" + tree +
                  "," + flat + "," + tree + "]]}");
  const std::string body = "models.m = { file = 'three.json', input_type = 'u4' }";
  const auto results = [&](const std::vector<std::string>& overrides) {
    return predict(trial.load(body, overrides).graph, "x0\n0\n9\n");
  };
  CHECK(results({"models.m.cut=1.5"}) == "y0,y1,y2\n0,0,0\n1,0,1\n");
  CHECK(results({"models.m.cut=[1, 1.49, 1e300]"}) == "y0,y1,y2\n0,1,0\n1,1,0\n");
  CHECK(results({"models.m.decision=class"}) == "y0\n1\n0\n");
  CHECK(results({"models.m.decision=class",
                 "models.m.file=" + (trial.path() / "two.json").string()}) == "y0\n0\n1\n");

  CHECK(trial.refusal(body, {"models.m.cut=[1, 2]"})
            .ends_with("has 3 scores, but cut lists 2 numbers; give one, or one for each score"));
  CHECK(trial.refusal(body, {"models.m.cut=1", "models.m.decision=class"})
            .ends_with("keep one of them"));
  CHECK(trial.refusal(body, {"models.m.cut=1", "models.m.output_type=s8"})
            .ends_with("remove output_type"));
  CHECK(trial.refusal(body, {"models.m.architecture=path"}).ends_with("did you mean 'paths'?"));
}

TEST_CASE("overrides are TOML values or bare strings, and apply in order") {
  const Config config =
      Trial().load(wire, {"target.clock_mhz=100", "target.clock_mhz=1.5e2", "name=other",
                          "rtl.wrapper=\"array\"", "inputs.a.shape=[2]", "outputs.y=a[0] == a[1]",
                          "outputs.y.type=u3"});
  CHECK(config.target.clock_mhz == 150);
  CHECK(config.graph.origin().name == "other");
  CHECK(config.emit_options.wrapper == Wrapper::Array);
  CHECK(describe(config.graph.inputs()) == "a_0:u8 a_1:u8");
  CHECK(describe(config.graph.outputs()) == "y:u3");
}

TEST_CASE("a mistake in an override is blamed on it") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"target.clock=3",
       "--set target.clock: error: unknown key 'target.clock'; did you mean 'clock_mhz'?"},
      {"target.clock_mhz=fast",
       "--set target.clock_mhz: error: 'target.clock_mhz' must be a number, not the string "
       "\"fast\""},
      {"target.latency", "--set target.latency: error: there is no value; write --set KEY=VALUE"},
      {"a..b=1", "--set a..b: error: this is not a dotted key like target.clock_mhz"},
      {"name=../up", "--set name: error: 'name' cannot be '../up'; use letters, digits and _"}};
  for (const auto& [assignment, message] : cases)
    CHECK(Trial().refusal(wire, {assignment}) == message);
}

TEST_CASE("a mistake in a config gets its line, its cause and a suggestion") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"format_version = 2\nnovelty = 1",
       ":3: error: 'format_version' is 2, but this rtlgen reads only version 1; use a newer "
       "rtlgen"},
      {"[output]", ":3: error: unknown key 'output'; did you mean 'outputs'?"},
      {"target.max_latancy = 3",
       ":3: error: unknown key 'target.max_latancy'; did you mean 'max_latency'?"},
      {"target.latency = '3'",
       ":3: error: 'target.latency' must be a whole number, not the string \"3\""},
      {"target.latency = 2.5",
       ":3: error: 'target.latency' must be a whole number from 0 to 1024, not 2.5"},
      {"target.interval = 2",
       ":3: error: 'target.interval' must be 1: this version of rtlgen takes a new event in every "
       "cycle"},
      {"rtl.wrapper = 'pakced'",
       ":3: error: 'rtl.wrapper' cannot be 'pakced'; did you mean 'packed'?"},
      {"rtl.valid = 1", ":3: error: 'rtl.valid' must be true or false, not a number"},
      {"inputs.a = 'u8'",
       ": error: the design has no outputs; give either [inputs] and [outputs], or one "
       "[models.NAME] alone"},
      {wire + "inputs.b = { shape = 2 }",
       ":5: error: 'inputs.b.type' is missing; add, for example, type = \"u16\""},
      {wire + "parameters.p = { type = 'u8', arrives_at = 1 }",
       ":5: error: unknown key 'parameters.p.arrives_at'; the choices are type, shape"},
      {wire + "signals.a = '1'",
       ":5: error: 'a' is also defined at demo.toml:3; rename one of them"},
      {wire + "signals.b-c = '1'",
       ":5: error: 'b-c' cannot be a name; use letters, digits and _, start with a letter, and "
       "avoid and, or, not, if and else"},
      {wire + "[signals]\no = 'p'\np = 'q + a'\nq = 'p'",
       ":7: error: 'p' depends on itself: p -> q -> p; feedback needs an entry in [registers]"},
      {wire + "blocks.f.outputs.y = 'f(1)'",
       ":5: error: 'f' depends on itself: f -> f; a block cannot contain itself"},
      {wire + "models.sum.file = 'a.json'",
       ":5: error: 'models.sum' has the name of a built-in function"},
      {"models.m.file = 'forrest.json'",
       ":3: error: cannot read 'forrest.json': No such file or directory; did you mean "
       "'forest.json'?"},
  };
  Trial trial;
  trial.write("forest.json", forest);
  for (const auto& [body, message] : cases) CHECK(trial.refusal(body) == "demo.toml" + message);

  CHECK(
      trial.refusal("[inputs]\na = 'u").starts_with("demo.toml:4: error: this is not valid TOML"));
  CHECK(trial.refusal("[inputs]\na = 'u")
            .ends_with("is the file cut short, or a quote or bracket left open?"));
  CHECK(trial.refusal("[inputs]\na = u8\n").ends_with("go in straight quotes"));
  trial.head = "name = 'demo'\n[target]\n";
  CHECK(trial.refusal("") ==
        "demo.toml:2: error: 'target.clock_mhz' is missing; add, for example, clock_mhz = 200");
}

TEST_CASE("a long chain of signals loads, and a runaway config is refused") {
  std::string chain = "inputs.a = 'u8'\noutputs.y = 'n0'\n[signals]\nn20000 = 'a'\n";
  std::string doubling = wire + "[signals]\nn0 = [1, 1]\n";
  std::string key = "a";
  for (int i = 0; i < 20'000; ++i) {
    const std::string here = "n" + std::to_string(i);
    const std::string next = "n" + std::to_string(i + 1);
    chain += here + " = '" + next + " + 1'\n";
    if (i < 64) doubling += next + " = '[" + here + ", " + here + "]'\n";
    key += ".a";
  }
  Trial trial;
  CHECK(predict(trial.load(chain).graph, "a\n5\n") == "y\n20005\n");
  CHECK(trial.refusal(doubling).ends_with("this has more than 8 axes"));
  CHECK(trial.refusal(wire + "inputs.b = { type = 'u1', shape = [9999, 9999] }")
            .starts_with("demo.toml:5: error: "));
  CHECK(trial.refusal(key + " = 1") == "demo.toml:3: error: a key has more than 256 parts");
}

TEST_CASE("the manual's examples load") {
  const std::string manual = read_file(RTLGEN_SOURCE_DIR "/docs/config.md");
  const std::string fence = "```toml\n";
  Trial trial;
  trial.head.clear();
  trial.write("model.json", forest);
  int examples = 0;
  for (auto start = manual.find(fence); start != std::string::npos;
       start = manual.find(fence, start)) {
    start += fence.size();
    CHECK(trial.refusal(manual.substr(start, manual.find("```", start) - start)) == "accepted");
    ++examples;
  }
  CHECK(examples == 3);
}

TEST_CASE("the block of sums has the ports and the values that its config states") {
  const Graph graph = load_config(RTLGEN_SOURCE_DIR "/gen/adder_tree/adder_tree.toml").graph;
  CHECK(graph.inputs().back().cycle == 2);
  CHECK(graph.outputs().back().cycle == 5);
  CHECK(predict(graph,
                "1,2,3,4,5,6,7,8,9, 10,20,30\n0,4095,0,1,0,0,0,0,0, 4095,4095,4095\n"
                "0,4095,0,4,0,0,0,0,0, 4095,4095,4095\n") ==
        "strip_0,strip_1,strip_2,cross,cross_overflow,core,core_overflow,total,total_overflow\n"
        "6,15,24,25,0,35,0,105,0\n"
        "4095,1,0,4095,1,4095,1,16381,0\n"
        "4095,4,0,4095,1,4095,1,0,1\n");
}

}  // namespace
}  // namespace rtlgen
