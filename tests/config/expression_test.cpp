#include <doctest/doctest.h>

#include "config/trial.h"
#include "rtlgen/config/functions.h"

namespace rtlgen {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

/// The expression is on line 10.
std::string design(const std::string& expression) {
  return R"([inputs]
a = "u8"
b = "s8"
i = [0, 2]
x = "ap_fixed<8,4>"
m = { type = "u4", shape = [2, 3] }
[outputs]
y = ''')" +
         expression + "'''\n";
}

const std::string event = "200,-3,2,2.625, 1,7,3, 7,5,0\n";

const Cases values{
    {"a + b * 2 - 1", "193"},
    {"a - b - 3", "200"},
    {"(a + b) * -2", "-394"},
    {"+a + 0x1F + 0b11 + 1_000 + 2.5e-1 + .5", "1234.75"},
    {"1 + 2 * 3", "7"},
    {"a >> 1 + 2", "25"},
    {"1 << i", "4"},
    {"a & 12 | 3 ^ 1", "10"},
    {"a & 8 == 8", "1"},
    {"~b", "2"},
    {"[a < 200, a <= 200, a > 200, a >= 200, a == 200, a != 200]", "0,1,0,1,1,0"},
    {"a > 1 or b > 1 and i > 2", "1"},
    {"not a > 1 or b < 0", "1"},
    {"not a == 3 and b > 0", "0"},
    {"1 if a < 5 else 2 if b < 0 else 3", "2"},
    {"a  # a comment\n + 1", "201"},
    {"m[1, 1]", "5"},
    {"m[1][0]", "7"},
    {"m[:, 1:]", "7,3,5,0"},
    {"m[0, ::2]", "1,3"},
    {"m[0, :1 + 1]", "1,7"},
    {"m[[1, 0], [0, 2]]", "7,0,1,3"},
    {"m[0][i]", "3"},
    {"[10, 20, 30][i]", "30"},
    {"m[0] * [1, 2, 3] + a", "201,214,209"},
    {"[[1, a], [b, 4]][1]", "-3,4"},
    {"sum(m, a)", "223"},
    {"min(m)", "0"},
    {"max(m[0], m[1], 4)", "7,7,4"},
    {"argmin(m)", "5"},
    {"argmax(m)", "1"},
    {"any(m > 7, a < 1)", "0"},
    {"all(m < 8)", "1"},
    {"first_true(m[0] > 5)", "1"},
    {"first_true(m[0] > 9)", "3"},
    {"abs(b)", "3"},
    {"scale(b, -2)", "-0.75"},
    {"select(m[0] > 2, a, m[1])", "7,200,200"},
    {"bit(a, 3)", "1"},
    {"bits(a, 7, 4)", "12"},
    {"pack(i, 2, m[0, :2], 4)", "535"},
    {"saturate([a, b], u4)", "15,0"},
    {"saturate(a, [10, 99])", "99"},
    {"wrap(a, s8)", "-56"},
    {"overflows([a, b], s8)", "1,0"},
    {"cast(x, ap_fixed<3, 2, AP_RND, AP_SAT>)", "1.5"},
    {"cast(0.1, ap_ufixed<4,0,AP_RND>)", "0.125"},
    {"round(x, 2, half_even)", "2.5"},
    {"round(x, 2, half_up)", "2.75"},
    {"lookup(i, [5, 6, -7])", "-7"},
    {"lookup(i, [0.1, 0.2, 0.3], ap_ufixed<4,0>)", "0.25"},
    {"tabulate(a, sqrt, u4)", "14"},
    {"previous(a)", "0"},
    {"previous(a, 2, 9)", "9"},
    {"gather(m, [[0, 2], [1, 1]])", "3,5"},
    {"reshape(m, [3, 2])[1]", "3,7"},
    {"flatten(m[1], a)", "7,5,0,200"},
    {"concatenate(m, [m[0]])[:, 0]", "1,7,1"},
};

TEST_CASE("expressions have the values that the manual gives") {
  testing::Trial trial;
  for (const auto& example : values) {
    CAPTURE(example.first);
    const std::string table = testing::predict(trial.load(design(example.first)).graph, event);
    CHECK(table.substr(table.find('\n') + 1) == example.second + "\n");
  }
}

TEST_CASE("every function has an example above and an entry in the manual") {
  const std::string manual = read_file(RTLGEN_SOURCE_DIR "/docs/config.md");
  for (const auto& entry : config::functions()) {
    const std::string call = entry.first + "(";
    CAPTURE(call);
    CHECK(std::ranges::any_of(values, [&](const auto& v) { return v.first.starts_with(call); }));
    CHECK(manual.find("`" + call) != std::string::npos);
  }
}

TEST_CASE("a mistake in an expression gets its line, its cause and a suggestion") {
  const Cases mistakes{
      {"", "in 'outputs.y': expected a value, but the expression ends"},
      {"a +", "in 'outputs.y': expected a value after '+', but the expression ends"},
      {"sum(a b)", "in 'outputs.y': expected ',' or ')' after 'a', but found 'b'"},
      {"a)", "in 'outputs.y': expected an operator after 'a', but found ')'"},
      {"a − b", "in 'outputs.y': expected an operator after 'a', but found '−'"},
      {"a > 1 && b > 1", "in 'outputs.y': there is no operator '&&'; write 'and'"},
      {"a / 2",
       "in 'outputs.y': there is no operator '/'; shift with '>>', or multiply by a constant"},
      {"1 < a < 3", "in 'outputs.y': comparisons do not chain; write 'a < b and b < c'"},
      {std::string(100'000, '('),
       "in 'outputs.y': this nests more than 100 deep; name some parts as signals"},
      {std::string(100'000, '-'),
       "in 'outputs.y': this nests more than 100 deep; name some parts as signals"},
      {"2a", "'2a' is not a number"},
      {"A", "unknown name 'A'; did you mean 'a'?"},
      {"y + 1",
       "'y' is an output, not a signal; define it under [signals] to use it in an expression"},
      {"saturat(a, u4)", "unknown function 'saturat'; did you mean 'saturate'?"},
      {"m(1)", "'m' is not a function; index it as m[...]"},
      {"saturate(a)", "saturate takes (x, type), but was given 1 argument"},
      {"saturate(a, 15)", "expected a type such as u8, or a range such as [0, 99]"},
      {"round(x, 0, half_evn)", "round does not know 'half_evn'; did you mean 'half_even'?"},
      {"bit(a, i)", "this must be a constant, not a signal"},
      {"m[0.5]", "this must be a whole number"},
      {"m[0, i]", "a signal can index only one axis; write a[:, 1][i], not a[i, 1]"},
      {"[m, a]", "the items of this list differ in shape; flatten(a, b) joins any shapes"},
  };
  testing::Trial trial;
  for (const auto& [expression, message] : mistakes) {
    CHECK(trial.refusal(design(expression)) == "demo.toml:10: error: " + message);
  }
}

TEST_CASE("the builder's refusals point at the config's line") {
  testing::Trial trial;
  for (const char* expression : {"m[2]",
                                 "m[-1]",
                                 "m[0, 1:9]",
                                 "a[0]",
                                 "m + m[0]",
                                 "a * 0.1",
                                 "0.1",
                                 "a and b",
                                 "1 if a else 2",
                                 "m[0][a]",
                                 "lookup(a, [1, 2])",
                                 "cast(a, u4)",
                                 "wrap(a, q4)",
                                 "reshape(m, [4])",
                                 "a << b",
                                 "a << 999999999",
                                 "previous(a, 999999999)",
                                 "bits(a, 1, 5)",
                                 "scale(a, 999999999)",
                                 "tabulate(a, log, s8)",
                                 "m[::0]"}) {
    const std::string message = trial.refusal(design(expression));
    CAPTURE(expression);
    CAPTURE(message);
    CHECK(message.starts_with("demo.toml:10: error: "));
  }
}

TEST_CASE("a string of several lines is blamed line by line") {
  testing::Trial trial;
  CHECK(
      trial.refusal(design("\na +\nq +\nb")).starts_with("demo.toml:12: error: unknown name 'q'"));
  CHECK(
      trial.refusal(design("a +\nq +\nb\n")).starts_with("demo.toml:11: error: unknown name 'q'"));
}

TEST_CASE("a long sum does not count as nesting") {
  std::string sum = "a";
  for (int i = 1; i < 5000; ++i) sum += " + a";
  CHECK(testing::predict(testing::Trial().load(design(sum)).graph, event) == "y\n1000000\n");
}

}  // namespace
}  // namespace rtlgen
