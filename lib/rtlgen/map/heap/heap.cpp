#include "rtlgen/map/heap/heap.h"

#include <algorithm>
#include <map>

namespace rtlgen::map {
namespace {

struct Digit {
  int column;
  bool is_negative;
};

/// `weight` as the fewest signed powers of two; plain binary if that is as short.
std::vector<Digit> digits_of(const Integer& weight) {
  std::vector<Digit> binary;
  std::vector<Digit> sparse;
  const Integer magnitude = abs(weight);
  const Integer triple = 3 * magnitude;
  for (int i = 0; i < bit_length(triple); ++i) {
    if (bit_at(magnitude, i)) binary.push_back({i, weight < 0});
    if (bit_at(triple, i + 1) != bit_at(magnitude, i + 1)) {
      sparse.push_back({i, bit_at(magnitude, i + 1) != (weight < 0)});
    }
  }
  return sparse.size() < binary.size() ? sparse : binary;
}

}  // namespace

void Heap::add(const Bit& bit, int column, bool subtract) {
  if (bit.is_constant()) {
    if (bit.at(0)) constant_ += subtract ? -power_of_two(column) : power_of_two(column);
    return;
  }
  if (subtract) constant_ -= power_of_two(column);
  columns_.resize(std::max<std::size_t>(columns_.size(), column + 1));
  columns_[column].push_back(subtract ? ~bit : bit);
}

void Heap::add(const Word& word, const Integer& weight) {
  for (const Digit& digit : digits_of(weight)) {
    for (int i = 0; i < word.width(); ++i) {
      const bool is_sign = word.is_signed && i + 1 == word.width();
      add(word[i], digit.column + i, digit.is_negative != is_sign);
    }
  }
}

void Heap::add(Heap other, const Integer& weight) {
  constant_ += other.constant_ * weight;
  if (columns_.empty() && weight == 1) return columns_.swap(other.columns_);
  for (const Digit& digit : digits_of(weight)) {
    for (int i = 0; i < static_cast<int>(other.columns_.size()); ++i) {
      for (const Bit& bit : other.columns_[i]) add(bit, digit.column + i, digit.is_negative);
    }
  }
}

void Heap::add_product(const Word& a, const Word& b) {
  for (int j = 0; j < b.width(); ++j) {
    Word row = a;
    for (Bit& bit : row.bits) bit = bit & b[j];
    add(row, b.is_signed && j + 1 == b.width() ? -power_of_two(j) : power_of_two(j));
  }
}

Heap::Columns Heap::columns(int width) const {
  Columns merged = columns_;
  merged.resize(width + 1);
  Integer constant = constant_;
  for (int column = 0; column < width; ++column) {
    std::vector<Bit>& bits = merged[column];
    std::map<Bit, std::size_t> places;
    for (std::size_t i = 0; i < bits.size(); ++i) {
      auto twin = places.find(bits[i]);
      if (twin != places.end()) {
        merged[column + 1].push_back(bits[i]);
      } else if (twin = places.find(~bits[i]); twin != places.end()) {
        constant += power_of_two(column);
      } else {
        places.emplace(bits[i], i);
        continue;
      }
      bits[i] = bits[twin->second] = Bit::constant(false);
      places.erase(twin);
    }
    std::erase(bits, Bit::constant(false));
    if (bit_at(constant, column)) bits.push_back(Bit::constant(true));
  }
  merged.pop_back();
  return merged;
}

Range Heap::range() const {
  Range range{constant_, constant_};
  for (int i = 0; i < static_cast<int>(columns_.size()); ++i) {
    range.hi += power_of_two(i) * columns_[i].size();
  }
  return range;
}

std::vector<Bit> Heap::take_top(Columns& columns, int width) {
  std::vector<Bit> bits;
  for (; static_cast<int>(columns.size()) > width; columns.pop_back()) {
    bits.insert(bits.end(), columns.back().begin(), columns.back().end());
  }
  return bits;
}

void Heap::clip(Logic& logic, int width) {
  add(logic.any(take_top(columns_, width)), width);
}

std::vector<Bit> Heap::sum(const AdderShop& shop, int width, int lowest_read) const {
  return add_columns(shop, columns(width), lowest_read, nullptr);
}

Bit Heap::is_negative(const AdderShop& shop) const {
  const Range bounds = range();
  if (bounds.lo >= 0 || bounds.hi < 0) return Bit::constant(bounds.is_signed());
  return sum(shop, bounds.width(), bounds.width() - 1).back();
}

std::vector<Bit> Heap::sum_with_overflow(const AdderShop& shop, int width) const {
  Logic& logic = shop.logic;
  Columns low = columns(std::max(width, range().width()));
  std::vector<Bit> overflows = take_top(low, width);
  std::vector<Bit> bits = add_columns(shop, std::move(low), 0, &overflows);
  // The final carry comes last by far, so it is left for the reader's own LUT to take in.
  Bit last = Bit::constant(false);
  if (!overflows.empty()) {
    last = logic.settle(overflows.back());
    overflows.pop_back();
  }
  bits.push_back(last | logic.settle(logic.any(std::move(overflows))));
  return bits;
}

}  // namespace rtlgen::map
