#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "rtlgen/support/integer.h"

namespace rtlgen {

class Block;

/// A binary tree of threshold tests with whole numbers at its leaves. Node 0 is the root, and
/// children come after their parent.
struct DecisionTree {
  struct Node {
    int operand = -1;   // negative in a leaf
    Integer threshold;  // the walk goes to `above` when the operand is at least this
    int below = 0;
    int above = 0;
    Integer value;  // in a leaf

    [[nodiscard]] bool is_leaf() const { return operand < 0; }
  };
  std::vector<Node> nodes;
};

/// How trees become hardware. It never changes what they compute.
enum class TreeArchitecture {
  Automatic,     // whichever of the others is cheapest, tree by tree
  Cuts,          // tests, or each operand's bin, address merged tables directly
  Paths,         // every path is tested at once, and the one that holds gives the value
  Multiplexers,  // each bit of the value is a tree of multiplexers
  Index,         // the answers are encoded as the leaf's number, which addresses a table
  Table,         // one table, addressed by the operands themselves
};

/// The operations of the graph. All are exact, on whole numbers; `a`, `b` and `c` are the operands.
namespace op {

/// An input port or a parameter.
struct Input {
  Range range;
};
struct Constant {
  Integer value;
};
/// offset + weights[0] * a + weights[1] * b + ...
struct Sum {
  std::vector<Integer> weights;
  Integer offset;
};
struct Multiply {};
/// floor(a / 2^bits).
struct ShiftRight {
  int bits;
};
/// The low `width` bits of a, read as a signed or unsigned number.
struct Wrap {
  int width;
  bool is_signed;
};
struct Min {};
struct Max {};
struct Abs {};
/// 1 if a < b, else 0.
struct Less {};
/// 1 if a = b, else 0.
struct Equal {};
/// b if a is 1, c if a is 0.
struct Select {};
/// Bit by bit, on two's complement forms that extend without end.
struct And {};
struct Or {};
struct Xor {};
/// values[a - first]. The table covers the range of a.
struct Table {
  Integer first;
  std::shared_ptr<const std::vector<Integer>> values;
};
/// The sum of the leaves that the operands reach, one in each tree.
struct Trees {
  std::shared_ptr<const std::vector<DecisionTree>> trees;
  TreeArchitecture architecture = TreeArchitecture::Automatic;
};
/// What its `next` node was in the previous event, and `initial` in the first. It has no operands.
struct State {
  Range range;
  Integer initial;
};
/// Applies a model or a sub-block. It has no value of its own: Result nodes read it.
struct Call {
  std::shared_ptr<const Block> block;
};
/// One of the results of the Call a.
struct Result {
  std::size_t index;
};

}  // namespace op

using Op = std::variant<op::Input, op::Constant, op::Sum, op::Multiply, op::ShiftRight, op::Wrap,
                        op::Min, op::Max, op::Abs, op::Less, op::Equal, op::Select, op::And, op::Or,
                        op::Xor, op::Table, op::Trees, op::State, op::Call, op::Result>;

}  // namespace rtlgen
