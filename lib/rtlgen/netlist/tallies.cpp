#include "rtlgen/netlist/tallies.h"

#include <fmt/core.h>

#include <bit>
#include <unordered_map>
#include <vector>

#include "rtlgen/circuit/function.h"

namespace rtlgen::netlist {
namespace {

template <class Predicate>
std::uint64_t where_count(int inputs, Predicate holds) {
  std::uint64_t truth = 0;
  for (unsigned row = 0; row < 1U << kMaxLutInputs; ++row) {
    if (holds(std::popcount(row % (1U << inputs)))) truth |= std::uint64_t{1} << row;
  }
  return truth;
}

std::vector<Tally> list_tallies() {
  std::vector<Tally> list;
  for (int n = 3; n <= kMaxLutInputs; ++n) {
    for (int k = 2; k < n; ++k) {
      list.push_back({fmt::format("at_least_{}_of_{}", k, n), n,
                      where_count(n, [&](int count) { return count >= k; })});
    }
    if (n == 3) continue;  // bit 1 of three is at_least_2_of_3
    list.push_back({fmt::format("count_bit_1_of_{}", n), n,
                    where_count(n, [](int count) { return (count & 2) != 0; })});
  }
  return list;
}

std::uint64_t truth_of(const TallyUse& use) {
  const Tally& tally = tallies()[use.tally];
  std::vector<std::uint64_t> inputs(tally.inputs);
  for (int i = 0; i < tally.inputs; ++i) {
    inputs[i] = ((use.inverted_inputs >> i) & 1) != 0 ? ~input_truth(i) : input_truth(i);
  }
  return substitute(use.is_inverted ? ~tally.truth : tally.truth, inputs);
}

int inversions(const TallyUse& use) {
  return std::popcount(use.inverted_inputs) + (use.is_inverted ? 1 : 0);
}

std::unordered_map<std::uint64_t, TallyUse> list_uses() {
  std::unordered_map<std::uint64_t, TallyUse> uses;
  for (std::size_t index = 0; index < tallies().size(); ++index) {
    for (unsigned signs = 0; signs < 2U << tallies()[index].inputs; ++signs) {
      const TallyUse use{static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(signs / 2),
                         signs % 2 != 0};
      TallyUse& best = uses.try_emplace(truth_of(use), use).first->second;
      if (inversions(use) < inversions(best)) best = use;
    }
  }
  return uses;
}

}  // namespace

std::span<const Tally> tallies() {
  static const std::vector<Tally> list = list_tallies();
  return list;
}

std::optional<TallyUse> find_tally(std::uint64_t truth) {
  static const auto uses = list_uses();
  const auto found = uses.find(truth);
  return found == uses.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace rtlgen::netlist
