#pragma once

#include <memory>

#include "rtlgen/builder/array.h"

namespace rtlgen {

/// A finished design, to be used like a function within others. Copies are cheap.
class SubBlock {
 public:
  /// The design's ports must have no `arrives_at` or `ready_at`: it is scheduled with its caller.
  explicit SubBlock(Graph design);

  /// The design's outputs, given a signal that fits each of its inputs and parameters, in order.
  /// Each use has its own state.
  Array operator()(const Array& operands, const Location& location = Location::here()) const;

 private:
  class Definition;
  std::shared_ptr<const Definition> definition_;
};

}  // namespace rtlgen
