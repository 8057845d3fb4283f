#pragma once

// What nearly every source file reads, parsed once to shorten the build. Each file still includes
// what it uses: tools/lint compiles without this one.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "rtlgen/graph/graph.h"
