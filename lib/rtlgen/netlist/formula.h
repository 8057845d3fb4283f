#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace rtlgen::netlist {

/// A Boolean expression over numbered inputs. Only inputs are ever inverted.
struct Formula {
  enum class Kind { Input, InvertedInput, And, Or, Xor };

  Kind kind = Kind::Input;
  int input = 0;  // of a gate, the lowest input below it
  std::vector<std::shared_ptr<const Formula>> operands;
};

/// Finds short formulas for truth tables, and remembers them.
class FormulaCache {
 public:
  /// `truth` is a Function's table, and is not constant.
  std::shared_ptr<const Formula> of(std::uint64_t truth);

 private:
  std::shared_ptr<const Formula> derive(std::uint64_t truth);

  std::unordered_map<std::uint64_t, std::shared_ptr<const Formula>> known_;
};

}  // namespace rtlgen::netlist
