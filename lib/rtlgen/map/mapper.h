#pragma once

#include <memory>
#include <span>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/graph/graph.h"
#include "rtlgen/map/clock.h"
#include "rtlgen/support/crew.h"

namespace rtlgen::map {

struct Memory;

/// Turns an expanded, simplified graph into LUTs and carry chains, as often as it is asked to.
class Mapper {
 public:
  /// `crew` must outlive the mapper.
  Mapper(Graph graph, const Target& target, const Crew& crew);
  ~Mapper();

  /// Changes the clock or the budget, and keeps the work that does not depend on them.
  void retarget(const Target& target);
  [[nodiscard]] const Graph& graph() const;

  /// `prices` says, for each node, what it may spend on speed. A cell's label is its node.
  Circuit map(std::span<const Price> prices);

 private:
  std::unique_ptr<Memory> memory_;
};

}  // namespace rtlgen::map
