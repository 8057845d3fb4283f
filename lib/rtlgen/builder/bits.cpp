#include <fmt/core.h>

#include <utility>

#include "rtlgen/builder/operations.h"
#include "rtlgen/builder/workspace.h"
#include "rtlgen/graph/ranges.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

enum class Side { Left, Right };

Op shift_op(Side side, int bits) {
  if (side == Side::Left) return op::Sum{{power_of_two(bits)}, 0};
  return op::ShiftRight{bits};
}

Signal shifted(const Site& site, Side side, const Signal& value, int bits) {
  return bits == 0 ? value : site.add(shift_op(side, bits), {value}, value.fraction_bits());
}

Signal shift(Side side, const Operand& a, const Operand& by) {
  const Site site(a, by);
  Signal value = site.signal(a);
  Signal amount = site.whole(by, "a shift amount");
  if (amount.range().is_signed()) {
    site.refuse(
        fmt::format("a shift amount must not be negative, but {} can be", describe(amount)));
  }
  if (side == Side::Right && amount.range().hi > value.width()) {
    amount = min(site.here(amount), value.width());  // only the sign is left by then
  }
  if (amount.range().hi > kMaxWidth) {
    site.refuse(fmt::format("shifting left by {} would pass the limit of {} bits", describe(amount),
                            kMaxWidth));
  }
  const int least = static_cast<int>(amount.range().lo);
  const int most = static_cast<int>(amount.range().hi);
  if (least == most) return shifted(site, side, value, most);

  const std::vector<Range> before{value.range()};
  for (int stage = 0; stage < amount.width(); ++stage) {
    const Signal moved = shifted(site, side, value, 1 << stage);
    value = select(site.here(bit(site.here(amount), stage)), moved, value);
  }
  return site.proved(
      value, hull(range_of(shift_op(side, least), before), range_of(shift_op(side, most), before)));
}

}  // namespace

Signal operator<<(const Operand& a, const Operand& amount) {
  return shift(Side::Left, a, amount);
}

Signal operator>>(const Operand& a, const Operand& amount) {
  return shift(Side::Right, a, amount);
}

Signal bits(const Operand& a, int high, int low) {
  const Site site(a);
  if (low < 0 || high < low || high >= kMaxWidth) {
    site.refuse(
        fmt::format("cannot take bits {} down to {}: the higher comes first, and both must "
                    "be from 0 to {}",
                    high, low, kMaxWidth - 1));
  }
  const Signal upper = shifted(site, Side::Right, site.view(site.signal(a).node(), 0), low);
  return wrap(site.here(upper), Type{high - low + 1});
}

Signal bit(const Operand& a, int index) {
  return bits(a, index, index);
}

Signal pack(const std::vector<Field>& fields, const Location& location) {
  std::vector<const Operand*> values;
  for (const Field& field : fields) values.push_back(&field.value);
  const Site site(Site::workspace_of(values), location);

  op::Sum word;
  std::vector<Signal> parts;
  int low = 0;
  for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
    if (field->width < 1 || field->width > kMaxWidth - low) {
      site.refuse(
          fmt::format("a field needs at least 1 bit, and a word may have at most {}", kMaxWidth));
    }
    const Signal value = site.signal(field->value);
    if (value.width() > field->width) {
      site.refuse(fmt::format("{} needs {} bits, but its field has {}; saturate or wrap it",
                              describe(value), value.width(), field->width));
    }
    parts.push_back(bits(site.here(value), field->width - 1, 0));
    word.weights.push_back(power_of_two(low));
    low += field->width;
  }
  return site.add(std::move(word), parts, 0);
}

}  // namespace rtlgen
