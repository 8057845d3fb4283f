#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "rtlgen/circuit/function.h"
#include "rtlgen/netlist/formula.h"

/// Hardware with its names, widths and registers settled, which only remains to be printed.
namespace rtlgen::netlist {

using SignalId = std::uint32_t;

struct Signal {
  enum class Kind { Input, Output, Wire, Register };

  std::string name;
  Kind kind = Kind::Wire;
  int width = 1;  // of one element
  bool is_signed = false;
  bool is_control = false;  // one bit that is not a vector
  std::string initial;      // a register's power-up value in binary, if it has one
  std::string comment;

  std::vector<int> shape;  // of an array port, whose bits run on from element to element
  std::string array_type;  // its name in the VHDL package

  [[nodiscard]] bool is_port() const { return kind == Kind::Input || kind == Kind::Output; }
  /// The indices of the element that holds `bit`.
  [[nodiscard]] std::vector<int> element(int bit) const;
};

/// Adjacent bits of a signal, within one element.
struct Slice {
  SignalId signal = 0;
  int low = 0;
  int width = 1;
};

/// A constant, or one formula applied to each bit of some slices.
struct Term {
  int width = 1;
  std::string digits;  // of a constant, highest first
  std::shared_ptr<const Formula> formula;
  /// Each is as wide as the term, or is one bit that serves throughout.
  boost::container::static_vector<Slice, kMaxLutInputs> operands;
};

/// A concatenation, lowest term first.
using Bits = std::vector<Term>;

struct Assignment {
  Slice target;
  Bits value;
};

/// Registers that load on the clock's rising edge. A reset loads their initial values instead.
struct Process {
  SignalId clock = 0;
  std::optional<SignalId> reset;
  std::optional<SignalId> enable;
  std::vector<Assignment> assignments;
};

struct Instance {
  struct Connection {
    std::string port;
    Slice slice;
    bool is_output = false;
  };

  std::string module;
  std::string name;
  std::vector<std::pair<std::string, int>> parameters;
  std::vector<Connection> connections;
};

struct Comment {
  std::string text;
  bool is_heading = false;
};

using Statement = std::variant<Comment, Assignment, Process, Instance>;

/// A tally as a module defines it.
struct Definition {
  std::string name;
  std::vector<std::string> inputs;
  std::shared_ptr<const Formula> body;
};
/// By the symbol that stands for each in formulas.
using Definitions = std::map<char, Definition>;

struct Module {
  std::string name;
  std::vector<std::string> description;  // lines of comment
  std::string package;                   // where its array types are declared, if it has any
  std::vector<Signal> signals;           // ports are declared in this order
  Definitions definitions;               // of the tallies that terms of one bit call
  std::vector<Statement> statements;     // a wire is driven before it is read

  /// Appends a signal and returns all its bits, or those of its first element.
  Slice add(Signal signal);
};

/// The bits of a slice as they are.
Term term_of(Slice slice);
Term constant_term(std::string digits);

void for_each_term(const Statement& statement, const std::function<void(const Term&)>& visit);
void for_each_read(const Statement& statement, const std::function<void(const Slice&)>& visit);

/// The modules that the top one instantiates are named after it, with these endings.
/// A barrier passes `d` on to `q`, WIDTH bits wide, and synthesis does not look through it.
inline constexpr const char* kBarrierSuffix = "_keep";
/// An adder makes `sum` = `a` + `b` + CARRY_IN on one carry chain, from operands of WIDTH bits.
inline constexpr const char* kAdderSuffix = "_add";

}  // namespace rtlgen::netlist
