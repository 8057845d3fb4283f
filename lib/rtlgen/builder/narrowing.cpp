#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/workspace.h"

namespace rtlgen {
namespace {

// A value and a domain's ends, in the finer of their steps.
struct Bounded {
  Signal value;
  Range ends;
  Integer step;  // of the domain
};

Bounded bounded(const Site& site, const Operand& a, const Domain& domain, const Range& ends) {
  const Signal value = site.refined(site.signal(a), domain.type().fraction_bits);
  const Integer step = power_of_two(value.fraction_bits() - domain.type().fraction_bits);
  return {value, {ends.lo * step, ends.hi * step}, step};
}

Range saturation_ends(const Domain& domain) {
  const Range& range = domain.range();
  const bool symmetric = domain.type().overflow == Overflow::SaturateSymmetric && range.is_signed();
  return symmetric ? Range{-range.hi, range.hi} : range;
}

// Restoring division of a value that is not negative, keeping only the remainder.
Signal remainder(const Site& site, Signal value, const Integer& modulus) {
  for (int shift = value.width(); shift >= 0; --shift) {
    const Integer multiple = modulus * power_of_two(shift);
    if (multiple > value.range().hi) continue;
    const Signal is_below = site.here(value) < site.constant(multiple, value.fraction_bits());
    const Signal reduced = site.affine(value, 1, -multiple);
    value = site.proved(select(site.here(is_below), value, reduced), {0, multiple - 1});
  }
  return value;
}

// What to add to `value` so that dropping its low `dropped` bits rounds it as asked.
Signal biased(const Site& site, const Signal& value, int dropped, Rounding rounding) {
  const Integer half = power_of_two(dropped - 1);
  const auto plus = [&](const Integer& offset, const Integer& weight, const Signal& flag) {
    return site.add(op::Sum{{1, weight}, offset}, {value, flag}, 0);
  };
  const auto is_negative = [&] { return site.here(value) < 0; };
  switch (rounding) {
    case Rounding::Down:
      break;
    case Rounding::TowardZero:
      return plus(0, 2 * half - 1, is_negative());
    case Rounding::HalfUp:
      return site.affine(value, 1, half);
    case Rounding::HalfDown:
      return site.affine(value, 1, half - 1);
    case Rounding::HalfEven:
      return plus(half - 1, 1, bit(site.here(value), std::min(dropped, value.width())));
    case Rounding::HalfTowardZero:
      return plus(half - 1, 1, is_negative());
    case Rounding::HalfAwayFromZero:
      return plus(half, -1, is_negative());
  }
  return value;
}

}  // namespace

Signal saturate(const Operand& a, const Domain& domain) {
  const Site site(a);
  auto [value, ends, step] = bounded(site, a, domain, saturation_ends(domain));
  const int fraction_bits = value.fraction_bits();
  if (value.range().hi > ends.hi) {
    value = min(site.here(value), site.constant(ends.hi, fraction_bits));
  }
  if (value.range().lo < ends.lo) {
    value = max(site.here(value), site.constant(ends.lo, fraction_bits));
  }
  return value;
}

Signal overflows(const Operand& a, const Domain& domain) {
  const Site site(a);
  const auto [value, ends, step] = bounded(site, a, domain, saturation_ends(domain));
  Signal above = site.here(value) > site.constant(ends.hi, value.fraction_bits());
  if (value.range().lo >= ends.lo) return above;
  const Signal below = site.here(value) < site.constant(ends.lo, value.fraction_bits());
  return site.here(above) | below;
}

Signal wrap(const Operand& a, const Domain& domain) {
  const Site site(a);
  const auto [value, ends, step] = bounded(site, a, domain, domain.range());
  const Integer modulus = ends.hi - ends.lo + step;
  if (Range{ends.lo, ends.lo + modulus - 1}.contains(value.range())) return value;
  if (modulus == 1) return site.constant(ends.lo, value.fraction_bits());

  if (const int width = bit_length(modulus - 1); modulus == power_of_two(width)) {
    const bool is_signed = ends.lo == -modulus / 2;
    const Integer base = is_signed ? 0 : ends.lo;
    const Signal low =
        site.add(op::Wrap{width, is_signed}, {site.affine(value, 1, -base)}, value.fraction_bits());
    return site.affine(low, 1, base);
  }
  const Integer turns = round_to_counts({value.range().lo - ends.lo, modulus}, 0, Rounding::Down);
  const Signal from_zero = site.affine(value, 1, -(ends.lo + turns * modulus));
  return site.affine(remainder(site, from_zero, modulus), 1, ends.lo);
}

Signal round(const Operand& a, int fraction_bits, Rounding rounding) {
  const Site site(a);
  const Signal value = site.signal(a);
  const int dropped =
      value.fraction_bits() - site.view(value.node(), fraction_bits).fraction_bits();
  if (dropped <= 0) return site.refined(value, fraction_bits);

  const Signal sum = biased(site, site.view(value.node(), 0), dropped, rounding);
  const auto rounded = [&](const Integer& end) {
    return round_to_counts({end}, -dropped, rounding);
  };
  return site.proved(site.add(op::ShiftRight{dropped}, {sum}, fraction_bits),
                     {rounded(value.range().lo), rounded(value.range().hi)});
}

Signal cast(const Operand& a, const Domain& domain) {
  const Site site(a);
  const Type& type = domain.type();
  const Signal rounded = round(a, type.fraction_bits, type.rounding);
  if (type.overflow == Overflow::Refuse)
    return site.fitted(rounded, domain, "the type of the cast");
  if (type.overflow == Overflow::Wrap) return wrap(site.here(rounded), domain);
  return saturate(site.here(rounded), domain);
}

}  // namespace rtlgen
