#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/workspace.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

void check_size(const Site& site, const Integer& entries) {
  if (entries < 1 || entries > kMaxTableSize) {
    site.refuse(fmt::format("a table must have from 1 to {} entries, not {}", kMaxTableSize,
                            entries.str()));
  }
}

Signal table(const Site& site, const Signal& index, Integer first, std::vector<Integer> counts,
             int fraction_bits) {
  auto values = std::make_shared<const std::vector<Integer>>(std::move(counts));
  return site.add(op::Table{std::move(first), std::move(values)}, {index}, fraction_bits);
}

Signal table_from_zero(const Operand& index, std::vector<Integer> counts, int fraction_bits) {
  const Site site(index);
  check_size(site, counts.size());
  const Signal position = site.index(index, counts.size(), "the table");
  return table(site, position, 0, std::move(counts), fraction_bits);
}

}  // namespace

Signal lookup(const Operand& index, const std::vector<Number>& values) {
  int fraction_bits = 0;
  for (const Number& value : values) {
    fraction_bits = std::max(fraction_bits, value.exact(index.location()).fraction_bits);
  }
  std::vector<Integer> counts;
  for (const Number& value : values) {
    const Number::Fixed fixed = value.exact(index.location());
    counts.push_back(fixed.counts * power_of_two(fraction_bits - fixed.fraction_bits));
  }
  return table_from_zero(index, std::move(counts), fraction_bits);
}

Signal lookup(const Operand& index, const std::vector<Number>& values, const Domain& domain) {
  std::vector<Integer> counts;
  for (const Number& value : values) counts.push_back(value.counts(domain, index.location()));
  return table_from_zero(index, std::move(counts), domain.type().fraction_bits);
}

Signal tabulate(const Operand& a, const std::function<double(double)>& function,
                const Domain& domain) {
  const Site site(a);
  const Signal x = site.signal(a);
  const Range range = x.range();
  check_size(site, range.hi - range.lo + 1);
  if (range.width() > std::numeric_limits<double>::digits) {
    site.refuse(fmt::format("a double cannot hold each value of {}", describe(x)));
  }
  std::vector<Integer> counts;
  for (Integer at = range.lo; at <= range.hi; ++at) {
    const double value = function(std::ldexp(at.convert_to<double>(), -x.fraction_bits()));
    try {
      counts.push_back(Number(value).counts(domain, a.location()));
    } catch (const UserError& error) {
      site.refuse(fmt::format("the function's value at {} cannot go in the table: {}",
                              to_decimal(at, x.fraction_bits()), error.message()));
    }
  }
  return table(site, x, range.lo, std::move(counts), domain.type().fraction_bits);
}

}  // namespace rtlgen
