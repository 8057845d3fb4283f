#include "rtlgen/netlist/ports.h"

#include "rtlgen/netlist/names.h"

namespace rtlgen {

std::string top_name(const Graph& graph) {
  return NameTable().claim(graph.origin().name, "top");
}

bool has_state(const Graph& graph) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].as<op::State>() != nullptr) return true;
  }
  return false;
}

std::vector<RtlPort> top_ports(const Graph& graph, const EmitOptions& options, bool has_clock) {
  std::vector<RtlPort> ports;
  const auto add_control = [&](Direction direction, Role role) {
    ports.push_back({.direction = direction, .role = role});
  };
  const auto add_data = [&](Direction direction, const std::vector<Port>& list) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Role role = list[i].is_parameter ? Role::Parameter : Role::Data;
      ports.push_back({"", list[i].origin.name, direction, role, list[i].type, i});
    }
  };
  const bool stateful = has_state(graph);
  if (has_clock) add_control(Direction::In, Role::Clock);
  if (options.reset || stateful) add_control(Direction::In, Role::Reset);
  if (options.valid || stateful) add_control(Direction::In, Role::Valid);
  add_data(Direction::In, graph.inputs());
  if (options.valid || stateful) add_control(Direction::Out, Role::Valid);
  add_data(Direction::Out, graph.outputs());

  // Legal names choose first, then the names that must change, and ours take what is left.
  NameTable names;
  // Verilator refuses a port that is named after the outermost module.
  names.claim(top_name(graph));
  names.claim(top_name(graph) + kWrapperSuffix);
  for (RtlPort& port : ports) {
    if (names.is_free(port.user_name)) port.name = names.claim(port.user_name);
  }
  for (RtlPort& port : ports) {
    if (!port.name.empty() || port.is_control()) continue;
    const std::string letter = port.direction == Direction::In ? "x" : "y";
    port.name = names.claim(port.user_name, letter + std::to_string(port.index));
  }
  for (RtlPort& port : ports) {
    if (port.role == Role::Clock) port.name = names.claim("clk");
    if (port.role == Role::Reset) port.name = names.claim("rst");
    if (port.role == Role::Valid) {
      port.name = names.claim(port.direction == Direction::In ? "valid_in" : "valid_out");
    }
  }
  return ports;
}

}  // namespace rtlgen
