#pragma once

#include <filesystem>

#include "rtlgen/models/forest.h"

namespace rtlgen::models {

/// Reads a model file, whose format is recognised from its content.
TrainedForest import_forest(const std::filesystem::path& file, const Location& named_at);

}  // namespace rtlgen::models
