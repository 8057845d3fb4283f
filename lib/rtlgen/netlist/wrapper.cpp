#include "rtlgen/netlist/wrapper.h"

#include <map>

#include "rtlgen/netlist/lower.h"
#include "rtlgen/netlist/names.h"

namespace rtlgen::netlist {
namespace {

/// Ports of the top module that become one port of the wrapper.
struct Bundle {
  std::string name;  // empty for a port that passes through as it is
  std::vector<int> shape;
  std::vector<std::size_t> ports;
};

std::vector<Bundle> array_bundles(const Graph& graph, const Interface& interface) {
  std::vector<Bundle> bundles;
  for (std::size_t i = 0; i < interface.ports.size(); ++i) {
    const RtlPort& port = interface.ports[i];
    if (port.is_control()) {
      bundles.push_back({.ports = {i}});
      continue;
    }
    const auto& list = port.direction == Direction::In ? graph.inputs() : graph.outputs();
    const Port& source = list[port.index];
    if (source.array.empty() || port.index == 0 || list[port.index - 1].array != source.array) {
      bundles.push_back({source.array, source.shape});
    }
    bundles.back().ports.push_back(i);
  }
  return bundles;
}

std::vector<Bundle> packed_bundles(const Interface& interface) {
  std::vector<Bundle> bundles;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < interface.ports.size(); ++i) {
    const RtlPort& port = interface.ports[i];
    if (port.is_control()) {
      bundles.push_back({.ports = {i}});
      continue;
    }
    const std::string name = port.role == Role::Parameter      ? "parameters"
                             : port.direction == Direction::In ? "inputs"
                                                               : "outputs";
    const auto [place, is_new] = places.try_emplace(name, bundles.size());
    if (is_new) bundles.push_back({name});
    bundles[place->second].ports.push_back(i);
  }
  return bundles;
}

/// Adds the bundle's port to the wrapper, and records where each of the top module's lies in it.
void add_port(WrapperModule& wrapper, const Bundle& bundle, const Interface& interface,
              NameTable& names) {
  const auto id = static_cast<SignalId>(wrapper.module.signals.size());
  Signal signal = port_signal(interface, bundle.ports.front());
  int bits = 0;
  for (const std::size_t port : bundle.ports) {
    const int width = interface.ports[port].type.width;
    ensure(bundle.shape.empty() || width == signal.width, "an array's elements share a type");
    wrapper.places[port] = {id, bits, width};
    bits += width;
  }
  if (!bundle.shape.empty()) {
    signal.name = names.claim(bundle.name);
    signal.is_signed = false;  // it would apply to the array as a whole
    signal.shape = bundle.shape;
    signal.array_type = names.claim(interface.name + "_" + signal.name + "_t");
    wrapper.module.package = interface.name + kPackageSuffix;
  } else if (!bundle.name.empty()) {
    signal = {names.claim(bundle.name), signal.kind, bits};
  }
  wrapper.module.add(std::move(signal));
}

}  // namespace

std::optional<WrapperModule> wrap(const Graph& graph, const Interface& interface, Wrapper style) {
  if (style == Wrapper::None) return std::nullopt;
  const std::vector<Bundle> bundles =
      style == Wrapper::Array ? array_bundles(graph, interface) : packed_bundles(interface);
  WrapperModule wrapper{style, {interface.name + kWrapperSuffix}};
  wrapper.places.resize(interface.ports.size());

  NameTable names;
  for (const Bundle& bundle : bundles) {
    if (bundle.name.empty()) names.claim(interface.ports[bundle.ports.front()].name);
  }
  names.claim(interface.name);
  names.claim(wrapper.module.name);
  for (const Bundle& bundle : bundles) add_port(wrapper, bundle, interface, names);

  // To Verilator, a port hides an instance of the same name.
  for (const RtlPort& port : interface.ports) names.claim(port.name);
  Instance core{interface.name, names.claim("core")};
  for (std::size_t i = 0; i < interface.ports.size(); ++i) {
    const RtlPort& port = interface.ports[i];
    core.connections.push_back({port.name, wrapper.places[i], port.direction == Direction::Out});
  }
  wrapper.module.statements.emplace_back(std::move(core));
  return wrapper;
}

}  // namespace rtlgen::netlist
