#pragma once

#include <string>
#include <string_view>

#include "rtlgen/graph/graph.h"

namespace rtlgen {

/// "sum", "less", ...
std::string_view op_name(const Op& op);
/// "auto", "cuts", ..., in the order of TreeArchitecture.
const std::vector<std::string>& architecture_names();
/// One line, such as "%2 = sum %0 -1*%1 : [-255, 255] gap".
std::string dump(const Graph& graph, NodeId id);
/// A line for each node and each port, for people to read.
std::string dump(const Graph& graph);

}  // namespace rtlgen
