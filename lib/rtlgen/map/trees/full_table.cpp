#include "rtlgen/map/trees/full_table.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace rtlgen::map {
namespace {

/// Adds each leaf to the addresses that reach it. `sides` says which side a node sends one to.
void add_leaves(const DecisionTree& tree, int index, std::span<std::size_t> addresses,
                const auto& sides, std::vector<Integer>& sums) {
  const DecisionTree::Node& node = tree.nodes[index];
  if (node.is_leaf()) {
    for (const std::size_t address : addresses) sums[address] += node.value;
    return;
  }
  const auto above = std::ranges::partition(addresses, sides(node));
  add_leaves(tree, node.below, {addresses.begin(), above.begin()}, sides, sums);
  add_leaves(tree, node.above, above, sides, sums);
}

}  // namespace

FullTable::FullTable(const std::vector<Test>& tests, std::span<const Feature> features) {
  for (const Feature& feature : features) {
    fields_.push_back({Range::of_bits(feature.word.width(), feature.word.is_signed)});
  }
  for (const Test& test : tests) fields_[test.operand].thresholds.push_back(test.threshold);
  for (Field& field : fields_) {
    int lowest = field.range.width() - 1;
    for (const Integer& threshold : field.thresholds) {
      if (threshold != 0) lowest = std::min(lowest, static_cast<int>(lsb(abs(threshold))));
    }
    field.bits = static_cast<int>(std::bit_width(field.thresholds.size()));
    if (field.range.width() - lowest <= field.bits) {
      field.bits = field.range.width() - lowest;
      field.lowest_raw_bit = lowest;
    }
  }
}

int FullTable::address_bits() const {
  int bits = 0;
  for (const Field& field : fields_) bits += field.bits;
  return bits;
}

int FullTable::test_count() const {
  std::size_t count = 0;
  for (const Field& field : fields_) count += field.lowest_raw_bit ? 0 : field.thresholds.size();
  return static_cast<int>(count);
}

Integer FullTable::Field::example(std::size_t code) const {
  if (lowest_raw_bit) {
    return range.lo + low_bits((Integer(code) << *lowest_raw_bit) - range.lo, range.width());
  }
  return code == 0 ? thresholds[0] - 1 : thresholds[std::min(code, thresholds.size()) - 1];
}

std::vector<Integer> FullTable::contents(const std::vector<DecisionTree>& trees) const {
  std::vector<int> offsets{0};
  for (const Field& field : fields_) offsets.push_back(offsets.back() + field.bits);
  const auto goes_below = [&](const DecisionTree::Node& node) {
    const Field& field = fields_[node.operand];
    std::vector<bool> below(std::size_t{1} << field.bits);
    for (std::size_t code = 0; code < below.size(); ++code) {
      below[code] = field.example(code) < node.threshold;
    }
    return [below, offset = offsets[node.operand]](std::size_t address) {
      return below[(address >> offset) % below.size()];
    };
  };
  std::vector<Integer> sums(std::size_t{1} << address_bits());
  std::vector<std::size_t> addresses(sums.size());
  std::iota(addresses.begin(), addresses.end(), 0);
  for (const DecisionTree& tree : trees) add_leaves(tree, 0, addresses, goes_below, sums);
  return sums;
}

Word FullTable::address(Logic& logic, std::span<const Feature> features, const Tester& test) const {
  Word address;
  for (int operand = 0; operand < std::ssize(fields_); ++operand) {
    const Field& field = fields_[operand];
    const auto reaches_bin = [&](std::size_t bin) {
      if (bin > field.thresholds.size()) return Bit::constant(false);
      return logic.settle(test({operand, field.thresholds[bin - 1]}));
    };
    for (int bit = 0; bit < field.bits; ++bit) {
      if (field.lowest_raw_bit) {
        address.bits.push_back(features[operand].word[*field.lowest_raw_bit + bit]);
        continue;
      }
      const std::size_t run = std::size_t{1} << bit;
      std::vector<Bit> within;
      for (std::size_t bin = run; bin <= field.thresholds.size(); bin += 2 * run) {
        within.push_back(reaches_bin(bin) & ~reaches_bin(bin + run));
      }
      address.bits.push_back(logic.any(std::move(within)));
    }
  }
  return address;
}

}  // namespace rtlgen::map
