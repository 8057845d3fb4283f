#include <fmt/core.h>

#include "rtlgen/builder/builder.h"
#include "rtlgen/builder/workspace.h"
#include "rtlgen/graph/ranges.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {

Signal previous(const Operand& a, int events, const Number& initial) {
  const Site site(a);
  if (events < 0 || events > kMaxHistory) {
    site.refuse(
        fmt::format("previous looks back from 0 to {} events, not {}", kMaxHistory, events));
  }
  const Signal first = site.signal(Operand(initial, a.location()));
  Signal value = site.refined(site.signal(a), first.fraction_bits());
  const Range start = site.refined(first, value.fraction_bits()).range();
  const op::State state{hull(value.range(), start), start.lo};
  for (int event = 0; event < events; ++event) {
    const Signal earlier = site.add(state, {}, value.fraction_bits());
    site.graph().set_next(earlier.node(), value.node());
    value = earlier;
  }
  return value;
}

Register Builder::reg(const std::string& name, const Domain& domain, const Number& initial,
                      const Location& location) {
  const Site site(workspace_, location);
  const Signal start =
      site.fitted(constant(initial, location), domain, fmt::format("register '{}'", name));
  const op::State state{domain.range(), start.range().lo};
  return {site.add(state, {}, domain.type().fraction_bits).named(name, location), domain};
}

void Register::set_next(const Operand& next) const {
  const Site site(workspace(), next.location());
  const std::string title = fmt::format("register '{}'", site.graph()[node()].origin.name);
  if (site.graph()[node()].next) {
    site.refuse(fmt::format("{} has its next value already; use select to choose", title));
  }
  const Signal value = site.fitted(site.signal(next), domain_, title);
  site.graph().set_next(node(), value.node());
}

}  // namespace rtlgen
