#include "rtlgen/netlist/formula.h"

#include <doctest/doctest.h>

#include <random>

#include "rtlgen/circuit/function.h"
#include "rtlgen/emit/text.h"
#include "rtlgen/netlist/tallies.h"

using namespace rtlgen;
using netlist::Formula;

namespace {

/// Evaluates the text of a formula, which it uses up.
struct Reader {
  std::string_view rest;

  char next() {
    const char symbol = rest.front();
    rest.remove_prefix(1);
    return symbol;
  }

  std::uint64_t operand() {
    const char symbol = next();
    if (symbol == '~') return ~operand();
    if (symbol != '(' && !Formula::is_tally(symbol)) return input_truth(symbol - '0');
    if (symbol != '(') next();
    std::vector<std::uint64_t> inside{expression()};
    while (next() == ',') inside.push_back(expression());
    if (symbol == '(') return inside[0];
    return substitute(netlist::tallies()[symbol - Formula::kFirstTally].truth, inside);
  }

  std::uint64_t expression() {
    std::uint64_t truth = operand();
    while (!rest.empty() && rest.front() != ')' && rest.front() != ',') {
      const char gate = next();
      const std::uint64_t other = operand();
      truth = gate == '&' ? truth & other : gate == '|' ? truth | other : truth ^ other;
    }
    return truth;
  }
};

std::string text(std::uint64_t truth, const netlist::Definitions* definitions = nullptr) {
  return emit::spell(*netlist::FormulaCache().of(truth), {"a", "b", "c", "d", "e", "f"},
                     {"~", " & ", " | ", " ^ "}, false, definitions);
}

}  // namespace

TEST_CASE("a formula computes its truth table") {
  netlist::FormulaCache formulas;
  int wrong = 0;
  const auto attempt = [&](std::uint64_t truth) {
    const auto formula = formulas.of(truth);
    wrong += Reader{formula->text}.expression() != truth;
    wrong += !formula->gates_only.empty() && Reader{formula->gates_only}.expression() != truth;
  };
  for (std::uint64_t table = 1; table < 0xFFFF; ++table) attempt(table * 0x0001000100010001);
  std::mt19937_64 rng(1);
  for (int i = 0; i < 3000; ++i) {
    std::uint64_t truth = rng();
    attempt(truth);
    truth &= rng();
    attempt(truth);
  }
  CHECK(wrong == 0);
}

TEST_CASE("common functions read as one would write them") {
  const std::uint64_t a = input_truth(0);
  const std::uint64_t b = input_truth(1);
  const std::uint64_t c = input_truth(2);
  const std::uint64_t d = input_truth(3);
  const std::uint64_t e = input_truth(4);
  const std::uint64_t f = input_truth(5);
  CHECK(text(~a) == "~a");
  CHECK(text(a ^ b ^ c ^ d ^ e ^ f) == "a ^ b ^ c ^ d ^ e ^ f");
  CHECK(text((a & ~b & e) | (c & d) | ~f) == "(a & ~b & e) | (c & d) | ~f");
  CHECK(text((a & b) | (~a & c)) == "(a & b) | (~a & c)");
  CHECK(text((a & b) | (a & c) | (b & c)) == "(a & (b | c)) | (b & c)");
  CHECK(text(((a ^ b ^ c) & (d | e)) | (d & e)) == "((a ^ b ^ c) & (d | e)) | (d & e)");
}

TEST_CASE("functions that count their inputs are called by name") {
  netlist::Definitions definitions;
  char symbol = Formula::kFirstTally;
  for (const netlist::Tally& tally : netlist::tallies()) definitions[symbol++].name = tally.name;
  const auto called = [&](std::uint64_t truth) { return text(truth, &definitions); };

  const std::uint64_t a = input_truth(0);
  const std::uint64_t b = input_truth(1);
  const std::uint64_t c = input_truth(2);
  const std::uint64_t e = input_truth(4);
  CHECK(called(a ^ b ^ c) == "a ^ b ^ c");
  CHECK(called((a & ~c) | (e & (a | ~c))) == "at_least_2_of_3(a, ~c, e)");
  CHECK(called(((a & b) | (c & (a | b))) ^ e) == "at_least_2_of_3(a, b, c) ^ e");
  CHECK(called(0xFFFEFEE8FFFEFEE8) == "at_least_2_of_5(a, b, c, d, e)");
  CHECK(called(0x7EE87EE87EE87EE8) == "count_bit_1_of_4(a, b, c, d)");
  CHECK(called(0x8117811781178117) == "~count_bit_1_of_4(a, b, c, d)");
}
