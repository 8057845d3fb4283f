#pragma once

#include <span>
#include <utility>
#include <vector>

#include "rtlgen/circuit/circuit.h"
#include "rtlgen/device/device.h"

namespace rtlgen {

/// An estimate of how a circuit packs into LUT sites.
struct Area {
  int sites = 0;
  std::vector<int> sites_by_label;               // a shared site counts for one of its two users
  std::vector<std::pair<CellId, CellId>> mates;  // two cells, for each site that they share
};

/// The sites that a scheduled circuit takes. Cells in different cycles share none.
Area lut_sites(const Circuit& circuit, const Device& device, std::span<const int> cell_cycle);

/// The sites that a circuit takes if no register parts two cells that could share one.
int lut_sites(const Circuit& circuit, const Device& device);

/// The block RAMs that a circuit takes. Each ROM counts for whole blocks.
int block_rams(const Circuit& circuit, const Device& device);

}  // namespace rtlgen
