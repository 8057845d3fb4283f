#include <utility>

#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/workspace.h"

namespace rtlgen {
namespace {

// a + sign * b, as one Sum whose weights line up the binary points and whose offset takes numbers.
Signal combine(const Operand& a, int sign, const Operand& b) {
  const Site site(a, b);
  const auto fraction_bits_of = [&](const Operand& x) {
    return x.signal() ? x.signal()->fraction_bits() : x.number()->exact(a.location()).fraction_bits;
  };
  const int fraction_bits = std::max(fraction_bits_of(a), fraction_bits_of(b));
  op::Sum sum;
  std::vector<Signal> terms;
  const auto include = [&](const Operand& x, int factor) {
    const Integer weight = factor * power_of_two(fraction_bits - fraction_bits_of(x));
    if (x.signal()) {
      sum.weights.push_back(weight);
      terms.push_back(*x.signal());
    } else {
      sum.offset = weight * x.number()->exact(a.location()).counts;
    }
  };
  include(a, 1);
  include(b, sign);
  return site.add(std::move(sum), terms, fraction_bits);
}

// The operands in the finer of their steps.
std::vector<Signal> aligned(const Site& site, const Operand& a, const Operand& b) {
  const std::vector<Signal> both{site.signal(a), site.signal(b)};
  return {site.refined(both[0], finest(both)), site.refined(both[1], finest(both))};
}

Signal binary(Op op, const Operand& a, const Operand& b) {
  const Site site(a, b);
  const std::vector<Signal> both = aligned(site, a, b);
  return site.add(std::move(op), both, finest(both));
}

Signal compare(const Site& site, Op op, const Operand& a, const Operand& b) {
  return site.add(std::move(op), aligned(site, a, b), 0);
}

Signal invert(const Site& site, const Signal& flag) {
  return site.affine(flag, -1, 1);
}

}  // namespace

Signal operator+(const Operand& a, const Operand& b) {
  return combine(a, 1, b);
}

Signal operator-(const Operand& a, const Operand& b) {
  return combine(a, -1, b);
}

Signal operator-(const Operand& a) {
  const Site site(a);
  return site.affine(site.signal(a), -1, 0);
}

Signal operator*(const Operand& a, const Operand& b) {
  const Site site(a, b);
  const Signal x = site.signal(a);
  const Signal y = site.signal(b);
  const int fraction_bits = x.fraction_bits() + y.fraction_bits();
  if (x.range().is_constant()) return site.add(op::Sum{{x.range().lo}, 0}, {y}, fraction_bits);
  if (y.range().is_constant()) return site.add(op::Sum{{y.range().lo}, 0}, {x}, fraction_bits);
  const Signal product = site.add(op::Multiply{}, {x, y}, fraction_bits);
  return x.node() == y.node() ? site.proved(product, {0, product.range().hi}) : product;
}

Signal min(const Operand& a, const Operand& b) {
  return binary(op::Min{}, a, b);
}

Signal max(const Operand& a, const Operand& b) {
  return binary(op::Max{}, a, b);
}

Signal abs(const Operand& a) {
  const Site site(a);
  const Signal x = site.signal(a);
  return site.add(op::Abs{}, {x}, x.fraction_bits());
}

Signal scale(const Operand& a, int exponent) {
  const Site site(a);
  const Signal x = site.signal(a);
  // The counts are the same, but the value is not, so it gets a node and a name of its own.
  const Signal copy = site.add(op::Sum{{1}, 0}, {x}, 0);
  return site.view(copy.node(), std::int64_t{x.fraction_bits()} - exponent);
}

Signal operator<(const Operand& a, const Operand& b) {
  return compare(Site(a, b), op::Less{}, a, b);
}

Signal operator>(const Operand& a, const Operand& b) {
  return compare(Site(a, b), op::Less{}, b, a);
}

Signal operator<=(const Operand& a, const Operand& b) {
  return invert(Site(a, b), a > b);
}

Signal operator>=(const Operand& a, const Operand& b) {
  return invert(Site(a, b), a < b);
}

Signal operator==(const Operand& a, const Operand& b) {
  return compare(Site(a, b), op::Equal{}, a, b);
}

Signal operator!=(const Operand& a, const Operand& b) {
  return invert(Site(a, b), a == b);
}

Signal operator!(const Operand& a) {
  const Site site(a);
  const Signal counts = site.view(site.signal(a).node(), 0);
  return Range{0, 1}.contains(counts.range()) ? invert(site, counts) : site.here(counts) == 0;
}

Signal select(const Operand& flag, const Operand& if_set, const Operand& if_clear) {
  const Site site(flag, if_set, if_clear);
  const Signal condition = site.flag(flag, "the condition of select");
  const std::vector<Signal> choices = aligned(site, if_set, if_clear);
  return site.add(op::Select{}, {condition, choices[0], choices[1]}, finest(choices));
}

Signal operator&(const Operand& a, const Operand& b) {
  return binary(op::And{}, a, b);
}

Signal operator|(const Operand& a, const Operand& b) {
  return binary(op::Or{}, a, b);
}

Signal operator^(const Operand& a, const Operand& b) {
  return binary(op::Xor{}, a, b);
}

Signal operator~(const Operand& a) {
  const Site site(a);
  return site.affine(site.signal(a), -1, -1);
}

}  // namespace rtlgen
