#pragma once

#include "rtlgen/support/integer.h"

namespace rtlgen {

/// floor(a / b), for positive b.
inline Integer divide_down(const Integer& a, const Integer& b) {
  return a >= 0 ? a / b : (a - b + 1) / b;
}

/// ceil(a / b), for positive b.
inline Integer divide_up(const Integer& a, const Integer& b) {
  return -divide_down(-a, b);
}

}  // namespace rtlgen
