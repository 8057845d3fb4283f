#include <iostream>

#include "rtlgen/rtlgen.h"
#include "tau_bdt.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: gen_tau_bdt FOREST.json OUTPUT_FOLDER\n";
    return 2;
  }
  try {
    const auto design = rtlgen::compile(tau_bdt(argv[1]), {.clock_mhz = 200, .max_latency = 12});
    rtlgen::write_design(design, argv[2]);
    std::cout << "Wrote " << argv[2] << ": " << design.schedule.latency << " cycles at 200 MHz\n";
  } catch (const rtlgen::UserError& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
