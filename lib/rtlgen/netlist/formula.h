#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>

namespace rtlgen::netlist {

/// A Boolean expression as compact text, such as "(0&~1)|A(2,3,4)". A digit is an input, and a
/// capital is one of tallies(), counted from A. Every gate but the outermost is in parentheses, and
/// only inputs and tallies are ever inverted.
struct Formula {
  std::string text = "0";
  std::string gates_only;  // the same with no tallies, if `text` has any
  bool is_gate = false;    // whether `text` needs parentheses inside a larger expression

  static constexpr char kFirstTally = 'A';
  static bool is_tally(char symbol) { return symbol >= kFirstTally && symbol <= 'Z'; }
};

/// Finds short formulas for truth tables, and remembers them.
class FormulaCache {
 public:
  FormulaCache();
  ~FormulaCache();

  /// `truth` is a Function's table, and is not constant.
  std::shared_ptr<const Formula> of(std::uint64_t truth);

 private:
  class Trees;

  std::unique_ptr<Trees> trees_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Formula>> known_;
};

}  // namespace rtlgen::netlist
