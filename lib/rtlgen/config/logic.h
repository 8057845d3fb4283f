#pragma once

#include <vector>

#include "rtlgen/config/scope.h"
#include "rtlgen/config/setting.h"

namespace rtlgen::config {

/// The design that a table's inputs, parameters, registers, signals and outputs describe.
Graph build_logic(const Origin& origin, const Setting& table, const Callables& callables);

/// Builds the entries of [blocks], which may call each other, and adds them to `callables`.
void add_blocks(const std::vector<Setting>& blocks, Callables& callables);

/// Refuses a name for a model or a block that an expression could not call, or that is taken.
void check_callable_name(const Setting& entry, const Callables& callables);

}  // namespace rtlgen::config
