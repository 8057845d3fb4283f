#pragma once

#include <span>

#include "rtlgen/map/trees/encoding.h"

namespace rtlgen::map {

/// A forest is only a sum of rules: add this much if all of these literals are met.
using Rules = std::map<std::vector<Literal>, std::int64_t>;

/// One rule for each question, and one for each tree. Equal conditions are merged across trees.
Rules rules_of(const TreeNetwork& network, std::span<const Tree> trees);

/// Takes out all the rules on any one operand that has at least `fewest` of its own, and returns
/// each such step function as a balanced tree, whose leaf index is the operand's bin.
std::vector<Tree> take_steps(const TreeNetwork& network, Rules& rules, std::size_t fewest);

/// Parallel cuts: packs the rules, whichever trees they came from, into tables that the tests
/// address directly. Each table is charged `table_price` on top of its sites.
Encoding pack_rules(const TreeNetwork& network, const Rules& rules, double table_price);

}  // namespace rtlgen::map
