#pragma once

#include <vector>

#include "rtlgen/map/heap/adders.h"
#include "rtlgen/map/word.h"

namespace rtlgen::map {

/// A sum in the making: a constant, and bits in columns by their weight.
class Heap {
 public:
  void add(const Integer& constant) { constant_ += constant; }
  /// Adds or subtracts bit * 2^column.
  void add(const Bit& bit, int column, bool subtract = false);
  void add(const Word& word, const Integer& weight);
  void add(Heap other, const Integer& weight);
  void add_product(const Word& a, const Word& b);

  [[nodiscard]] Range range() const;
  /// Where only the low `width` bits matter, and whether the sum reaches 2^width, replaces all the
  /// bits above them by their OR. The range must not be signed.
  void clip(Logic& logic, int width);

  /// The sum modulo 2^width. Bits below `lowest_read` may be wrong.
  [[nodiscard]] std::vector<Bit> sum(const AdderShop& shop, int width, int lowest_read = 0) const;
  /// The low `width` bits of the sum, then one bit that says whether it reaches 2^width.
  /// The range must not be signed.
  [[nodiscard]] std::vector<Bit> sum_with_overflow(const AdderShop& shop, int width) const;
  [[nodiscard]] Bit is_negative(const AdderShop& shop) const;

 private:
  using Columns = std::vector<std::vector<Bit>>;

  /// With equal and opposite bits merged, and the constant, modulo 2^width, as bits.
  [[nodiscard]] Columns columns(int width) const;

  /// Moves the bits from column `width` upwards out of `columns`.
  static std::vector<Bit> take_top(Columns& columns, int width);

  Columns columns_;
  Integer constant_;
};

}  // namespace rtlgen::map
