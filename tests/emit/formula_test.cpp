#include "rtlgen/netlist/formula.h"

#include <doctest/doctest.h>

#include <random>

#include "rtlgen/circuit/function.h"
#include "rtlgen/emit/text.h"

using namespace rtlgen;
using netlist::Formula;

namespace {

std::uint64_t truth_of(const Formula& formula) {
  if (formula.kind == Formula::Kind::Input) return input_truth(formula.input);
  if (formula.kind == Formula::Kind::InvertedInput) return ~input_truth(formula.input);
  std::uint64_t truth = formula.kind == Formula::Kind::And ? ~std::uint64_t{0} : 0;
  for (const auto& operand : formula.operands) {
    if (formula.kind == Formula::Kind::And) truth &= truth_of(*operand);
    if (formula.kind == Formula::Kind::Or) truth |= truth_of(*operand);
    if (formula.kind == Formula::Kind::Xor) truth ^= truth_of(*operand);
  }
  return truth;
}

std::string text(std::uint64_t truth) {
  return emit::spell(*netlist::FormulaCache().of(truth), {"a", "b", "c", "d", "e", "f"},
                     {"~", " & ", " | ", " ^ "}, false);
}

}  // namespace

TEST_CASE("a formula computes its truth table") {
  netlist::FormulaCache formulas;
  int wrong = 0;
  const auto attempt = [&](std::uint64_t truth) {
    wrong += truth_of(*formulas.of(truth)) != truth;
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
