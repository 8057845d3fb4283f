#pragma once

#include <filesystem>

#include "rtlgen/graph/graph.h"

/// The ATLAS level-1 tau trigger around a trained forest: the same design as tau_bdt.toml.
rtlgen::Graph tau_bdt(const std::filesystem::path& forest);
