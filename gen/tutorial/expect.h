#pragma once

#include <cstdlib>
#include <iostream>

#include "rtlgen/rtlgen.h"

/// Ends the lesson with a failure unless `claim` holds.
inline void expect(bool claim, const rtlgen::Location& place = rtlgen::Location::here()) {
  if (claim) return;
  std::cerr << place.text() << ": this does not hold\n";
  std::exit(EXIT_FAILURE);
}
