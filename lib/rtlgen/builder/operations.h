#pragma once

#include <functional>
#include <vector>

#include "rtlgen/builder/signal.h"

// Operations on single signals. At least one operand of each must be a signal. A flag is a whole
// signal that can only be 0 or 1.

namespace rtlgen {

// Arithmetic is exact: the result has as many bits as it needs.

Signal operator+(const Operand& a, const Operand& b);
Signal operator-(const Operand& a, const Operand& b);
Signal operator-(const Operand& a);
Signal operator*(const Operand& a, const Operand& b);
Signal min(const Operand& a, const Operand& b);
Signal max(const Operand& a, const Operand& b);
Signal abs(const Operand& a);
/// a * 2^exponent. Only the binary point moves, so nothing is lost and nothing is built.
Signal scale(const Operand& a, int exponent);

// A comparison gives a flag.

Signal operator<(const Operand& a, const Operand& b);
Signal operator<=(const Operand& a, const Operand& b);
Signal operator>(const Operand& a, const Operand& b);
Signal operator>=(const Operand& a, const Operand& b);
Signal operator==(const Operand& a, const Operand& b);
Signal operator!=(const Operand& a, const Operand& b);
/// a == 0.
Signal operator!(const Operand& a);
Signal select(const Operand& flag, const Operand& if_set, const Operand& if_clear);

// Bit operations see two's complement forms that extend without end, so that no result depends on
// a width that was inferred. Bit 0 is worth one count.

/// a * 2^amount, in the steps of a. The amount is whole and never negative, and may be a signal.
Signal operator<<(const Operand& a, const Operand& amount);
/// a / 2^amount, rounded down to the steps of a: the lowest bits are dropped. See also `scale`.
Signal operator>>(const Operand& a, const Operand& amount);
Signal operator&(const Operand& a, const Operand& b);
Signal operator|(const Operand& a, const Operand& b);
Signal operator^(const Operand& a, const Operand& b);
/// Flips every bit, so the sign changes too. A flag is inverted with `!`.
Signal operator~(const Operand& a);
/// Bits `high` down to `low`, both included, as an unsigned whole number.
Signal bits(const Operand& a, int high, int low);
Signal bit(const Operand& a, int index);

/// A value and the bits that it takes in a word. It must fit them, as signed or as unsigned.
struct Field {
  Operand value;
  int width;
};
/// The fields side by side, the first one highest, as an unsigned whole number.
Signal pack(const std::vector<Field>& fields, const Location& location = Location::here());

// Narrowing is always asked for by name.

/// The nearest value between the ends of `domain`. No fraction bit is dropped.
Signal saturate(const Operand& a, const Domain& domain);
/// The value modulo the size of `domain`, which need not be a power of two. No fraction bit is
/// dropped.
Signal wrap(const Operand& a, const Domain& domain);
/// A flag that is set where `a` lies beyond either end of `domain`.
Signal overflows(const Operand& a, const Domain& domain);
/// The value in steps of 2^-fraction_bits.
Signal round(const Operand& a, int fraction_bits, Rounding rounding);
/// Rounds, and then saturates or wraps, as the type says. If it says neither, `a` must fit.
Signal cast(const Operand& a, const Domain& domain);

/// values[index]. The index is whole, and must not be able to miss the table.
Signal lookup(const Operand& index, const std::vector<Number>& values);
/// The same, with the values brought into `domain` by its type's rules.
Signal lookup(const Operand& index, const std::vector<Number>& values, const Domain& domain);
/// A table of `function` at every value of `a`, brought into `domain` by its type's rules.
Signal tabulate(const Operand& a, const std::function<double(double)>& function,
                const Domain& domain);

/// What `a` was so many events ago, or `initial` if there has been no such event.
Signal previous(const Operand& a, int events = 1, const Number& initial = 0);

/// Applies a block to the counts of one or more signals. Its results count in steps of
/// 2^-fraction_bits[i].
std::vector<Signal> call(std::shared_ptr<const Block> block, const std::vector<Signal>& operands,
                         const std::vector<int>& fraction_bits,
                         const Location& location = Location::here());

}  // namespace rtlgen
