#include "rtlgen/circuit/function.h"

#include <algorithm>
#include <array>
#include <functional>

#include "rtlgen/support/error.h"

namespace rtlgen {
namespace {

std::uint64_t retabulate(std::span<const Net> from, std::uint64_t truth, std::span<const Net> to) {
  std::array<std::uint64_t, kMaxLutInputs> columns{};
  for (std::size_t i = 0; i < from.size(); ++i) {
    const auto place = std::ranges::find(to, from[i]);
    if (from[i] == kOne) columns[i] = ~std::uint64_t{0};
    if (place != to.end()) columns[i] = input_truth(static_cast<int>(place - to.begin()));
  }
  return substitute(truth, std::span(columns).first(from.size()));
}

Function without_idle_inputs(const Support& inputs, std::uint64_t truth) {
  Support needed;
  for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
    if (cofactor_truth(truth, i, false) != truth) needed.push_back(inputs[i]);
  }
  if (needed.size() == inputs.size()) return {inputs, truth};
  return {needed, retabulate(view(inputs), truth, view(needed))};
}

template <class Operator>
Function combine(const Function& a, const Function& b, Operator apply) {
  ensure(joint_size(a, b) <= kMaxLutInputs, "a function fits a LUT");
  Support inputs;
  std::set_union(a.inputs.begin(), a.inputs.end(), b.inputs.begin(), b.inputs.end(),
                 std::back_inserter(inputs));
  return without_idle_inputs(inputs, apply(a.truth_over(view(inputs)), b.truth_over(view(inputs))));
}

}  // namespace

std::uint64_t input_truth(int index) {
  static constexpr std::array<std::uint64_t, kMaxLutInputs> kTruths{
      0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
      0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  return kTruths[index];
}

std::uint64_t substitute(std::uint64_t truth, std::span<const std::uint64_t> inputs) {
  if (inputs.empty()) return (truth & 1) != 0 ? ~std::uint64_t{0} : 0;
  const auto rest = inputs.first(inputs.size() - 1);
  const unsigned half = 1U << rest.size();
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  const std::uint64_t low = truth & mask;
  const std::uint64_t high = (truth >> half) & mask;
  if (low == high) return substitute(low, rest);
  return (inputs.back() & substitute(high, rest)) | (~inputs.back() & substitute(low, rest));
}

std::uint64_t cofactor_truth(std::uint64_t truth, int index, bool value) {
  const int distance = 1 << index;
  const std::uint64_t half = truth & (value ? input_truth(index) : ~input_truth(index));
  return half | (value ? half >> distance : half << distance);
}

Function Function::of(Net net) {
  return net <= kOne ? constant(net == kOne) : Function{{net}, input_truth(0)};
}

Function Function::from_table(std::span<const Net> inputs, std::uint64_t truth) {
  Support sorted;
  for (const Net net : inputs) {
    const auto place = std::lower_bound(sorted.begin(), sorted.end(), net);
    if (net > kOne && (place == sorted.end() || *place != net)) sorted.insert(place, net);
  }
  return without_idle_inputs(sorted, retabulate(inputs, truth, view(sorted)));
}

bool Function::is_wire() const {
  return size() == 1 && truth == input_truth(0);
}

std::uint64_t Function::truth_over(std::span<const Net> wider) const {
  if (std::ranges::equal(view(inputs), wider)) return truth;
  return retabulate(view(inputs), truth, wider);
}

Function Function::cofactor(Net input, bool value) const {
  const auto place = std::find(inputs.begin(), inputs.end(), input);
  if (place == inputs.end()) return *this;
  return without_idle_inputs(
      inputs, cofactor_truth(truth, static_cast<int>(place - inputs.begin()), value));
}

bool Function::operator<(const Function& other) const {
  return truth != other.truth ? truth < other.truth : inputs < other.inputs;
}

int joint_size(const Function& a, const Function& b) {
  int size = a.size();
  for (const Net net : b.inputs) {
    size += std::find(a.inputs.begin(), a.inputs.end(), net) == a.inputs.end() ? 1 : 0;
  }
  return size;
}

Function operator~(Function a) {
  a.truth = ~a.truth;
  return a;
}

Function operator&(const Function& a, const Function& b) {
  return combine(a, b, std::bit_and<>());
}

Function operator|(const Function& a, const Function& b) {
  return combine(a, b, std::bit_or<>());
}

Function operator^(const Function& a, const Function& b) {
  return combine(a, b, std::bit_xor<>());
}

}  // namespace rtlgen
