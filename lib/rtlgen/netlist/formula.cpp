#include "rtlgen/netlist/formula.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "rtlgen/circuit/function.h"
#include "rtlgen/netlist/tallies.h"
#include "rtlgen/support/error.h"

namespace rtlgen::netlist {
namespace {

using Truth = std::uint64_t;
using InputSet = unsigned;

enum class Kind : char { Input, InvertedInput, And = '&', Or = '|', Xor = '^' };

struct Node;
using Tree = std::shared_ptr<Node>;

struct Node {
  Kind kind = Kind::Input;
  int input = 0;  // of a gate, the lowest input below it
  std::vector<Tree> operands;
  std::string call;  // of a tally that means the same, if there is one
};

constexpr Truth kTrue = ~Truth{0};

Truth rows_where(int input, bool value) {
  return value ? input_truth(input) : ~input_truth(input);
}

InputSet support(Truth truth) {
  InputSet inputs = 0;
  for (int i = 0; i < kMaxLutInputs; ++i) {
    if (cofactor_truth(truth, i, false) != truth) inputs |= 1U << i;
  }
  return inputs;
}

/// A function of few inputs that holds wherever `must` does, and only where `may` does.
Truth simplest_between(Truth must, Truth may) {
  for (int i = 0; i < kMaxLutInputs; ++i) {
    const Truth wider = cofactor_truth(must, i, false) | cofactor_truth(must, i, true);
    const Truth narrower = cofactor_truth(may, i, false) & cofactor_truth(may, i, true);
    if ((wider & ~narrower) == 0) {
      must = wider;
      may = narrower;
    }
  }
  return may;
}

/// A function as `select ? high : low`, where `select` shares no input with the other two.
struct Split {
  Truth select = 0;
  std::optional<Truth> low;
  std::optional<Truth> high;
};

/// Tries every value of `inputs` within `rows`. Fails if they leave more than two functions.
bool split_on(InputSet inputs, Truth truth, Truth rows, Split& split) {
  if (inputs == 0) {
    if (!split.low) split.low = truth;
    if (truth == split.low) return true;
    if (!split.high) split.high = truth;
    split.select |= rows;
    return truth == split.high;
  }
  const int input = std::countr_zero(inputs);
  const auto half = [&](bool value) {
    return split_on(inputs & (inputs - 1), cofactor_truth(truth, input, value),
                    rows & rows_where(input, value), split);
  };
  return half(false) && half(true);
}

/// A function as `(select & chosen) join rest`.
struct Plan {
  Truth select = 0;
  Truth chosen = kTrue;
  Kind join = Kind::Or;
  Truth rest = 0;
  Truth rest_select = kTrue;  // in a true multiplexer, the inverse of `select` gates `rest`

  /// A guess at the formula's length. It is least when no input is written twice.
  [[nodiscard]] int cost() const {
    const auto inputs = [](Truth truth) { return std::popcount(support(truth)); };
    return inputs(select) + inputs(chosen) + inputs(rest) + inputs(rest_select);
  }
};

Plan plan(Truth select, Truth low, Truth high) {
  if (low == ~high) return {select, kTrue, Kind::Xor, low};
  if ((low & ~high) == 0) return {select, simplest_between(high & ~low, high), Kind::Or, low};
  if ((high & ~low) == 0) return {~select, simplest_between(low & ~high, low), Kind::Or, high};
  const Plan multiplexer{select, high, Kind::Or, low, ~select};
  const Plan toggle{select, low ^ high, Kind::Xor, low};
  return std::popcount(support(low ^ high)) == 1 && toggle.cost() + 1 < multiplexer.cost()
             ? toggle
             : multiplexer;
}

Plan best_plan(Truth truth) {
  const InputSet all = support(truth);
  std::optional<Plan> best;
  for (InputSet inputs = (all - 1) & all; inputs != 0; inputs = (inputs - 1) & all) {
    Split split;
    if (!split_on(inputs, truth, kTrue, split)) continue;
    const Plan candidate = plan(split.select, *split.low, *split.high);
    if (!best || candidate.cost() <= best->cost()) best = candidate;
  }
  return *best;
}

/// Either operand may be null, and is then left out.
Tree gate(Kind kind, const Tree& a, const Tree& b) {
  if (!a || !b) return a ? a : b;
  Node result{kind, std::min(a->input, b->input)};
  for (const Tree& side : {a, b}) {
    if (side->kind == kind && side->call.empty()) {
      result.operands.insert(result.operands.end(), side->operands.begin(), side->operands.end());
    } else {
      result.operands.push_back(side);
    }
  }
  std::ranges::stable_sort(result.operands, {}, &Node::input);
  return std::make_shared<Node>(std::move(result));
}

std::string literal(int input, bool is_inverted) {
  return (is_inverted ? "~" : "") + std::to_string(input);
}

/// The call of a tally that gives `truth`; empty if none does.
std::string tally_call(Truth truth) {
  std::array<Truth, kMaxLutInputs> packed{};
  boost::container::static_vector<int, kMaxLutInputs> inputs;
  for (InputSet rest = support(truth); rest != 0; rest &= rest - 1) {
    packed[std::countr_zero(rest)] = input_truth(static_cast<int>(inputs.size()));
    inputs.push_back(std::countr_zero(rest));
  }
  const std::optional<TallyUse> use = find_tally(substitute(truth, packed));
  if (!use) return {};
  std::string call = use->is_inverted ? "~" : "";
  call += static_cast<char>(Formula::kFirstTally + use->tally);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    call += (i == 0 ? '(' : ',') + literal(inputs[i], ((use->inverted_inputs >> i) & 1) != 0);
  }
  return call + ')';
}

void write(std::string& text, const Node& node, bool with_tallies, bool is_nested) {
  if (with_tallies && !node.call.empty()) {
    text += node.call;
  } else if (node.operands.empty()) {
    text += literal(node.input, node.kind == Kind::InvertedInput);
  } else {
    if (is_nested) text += '(';
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      if (i > 0) text += static_cast<char>(node.kind);
      write(text, *node.operands[i], with_tallies, true);
    }
    if (is_nested) text += ')';
  }
}

}  // namespace

/// Remembers only the trees of small functions, which recur and are limited in number.
class FormulaCache::Trees {
 public:
  Tree of(Truth truth) {
    constexpr int kSmall = 4;
    if (std::popcount(support(truth)) > kSmall) return derive(truth);
    Tree& tree = small_[truth];
    if (!tree) tree = derive(truth);
    return tree;
  }

 private:
  Tree derive(Truth truth) {
    if (const InputSet inputs = support(truth); std::has_single_bit(inputs)) {
      const int input = std::countr_zero(inputs);
      const Kind kind = truth == input_truth(input) ? Kind::Input : Kind::InvertedInput;
      return std::make_shared<Node>(Node{kind, input});
    }
    // A plan's only constants are those that leave their gate's other operand unchanged.
    const auto part = [&](Truth piece) {
      return piece == 0 || piece == kTrue ? nullptr : of(piece);
    };
    const Plan best = best_plan(truth);
    Tree tree = gate(best.join, gate(Kind::And, part(best.select), part(best.chosen)),
                     gate(Kind::And, part(best.rest_select), part(best.rest)));
    tree->call = tally_call(truth);
    return tree;
  }

  std::unordered_map<Truth, Tree> small_;
};

FormulaCache::FormulaCache() : trees_(std::make_unique<Trees>()) {}
FormulaCache::~FormulaCache() = default;

std::shared_ptr<const Formula> FormulaCache::of(Truth truth) {
  ensure(truth != 0 && truth != kTrue, "a formula is not constant");
  std::shared_ptr<const Formula>& known = known_[truth];
  if (known) return known;
  const Tree tree = trees_->of(truth);
  Formula formula{.text = "", .is_gate = !tree->operands.empty() && tree->call.empty()};
  write(formula.text, *tree, true, false);
  if (std::ranges::any_of(formula.text, Formula::is_tally)) {
    write(formula.gates_only, *tree, false, false);
  }
  return known = std::make_shared<const Formula>(std::move(formula));
}

}  // namespace rtlgen::netlist
