#include "rtlgen/netlist/unused.h"

#include <algorithm>

#include "rtlgen/netlist/grouping.h"

namespace rtlgen::netlist {
namespace {

std::vector<Slice> unread_slices(const Module& module) {
  std::vector<std::vector<bool>> is_read;
  for (const Signal& signal : module.signals) {
    is_read.emplace_back(signal.width, signal.kind == Signal::Kind::Output);
  }
  for (const Statement& statement : module.statements) {
    for_each_read(statement, [&](const Slice& slice) {
      std::fill_n(is_read[slice.signal].begin() + slice.low, slice.width, true);
    });
  }
  std::vector<Slice> slices;
  for (SignalId id = 0; id < is_read.size(); ++id) {
    for (int bit = 0; bit < module.signals[id].width; ++bit) {
      if (is_read[id][bit]) continue;
      if (bit > 0 && !is_read[id][bit - 1]) {
        ++slices.back().width;
      } else {
        slices.push_back({id, bit});
      }
    }
  }
  return slices;
}

}  // namespace

void gather_unused_bits(Module& module, NameTable& names) {
  const std::vector<Slice> slices = unread_slices(module);
  if (!slices.empty()) module.statements.emplace_back(Comment{"Bits that nothing reads", true});
  for (auto next = slices.begin(); next != slices.end();) {
    Bits value;
    int width = 0;
    for (; next != slices.end() && width < static_cast<int>(kMaxGroupSize); ++next) {
      value.push_back(term_of(*next));
      width += next->width;
    }
    const Slice wire = module.add({names.claim("unused"), Signal::Kind::Wire, width});
    module.statements.emplace_back(Assignment{wire, std::move(value)});
  }
}

}  // namespace rtlgen::netlist
