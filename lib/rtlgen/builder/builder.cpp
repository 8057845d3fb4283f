#include "rtlgen/builder/builder.h"

#include <fmt/core.h>

#include <utility>

#include "rtlgen/builder/workspace.h"
#include "rtlgen/graph/ranges.h"
#include "rtlgen/support/limits.h"

namespace rtlgen {
namespace {

void claim_name(Workspace& workspace, const std::string& name, const Location& location) {
  if (name.empty()) throw UserError(location, "a port needs a name");
  const auto [earlier, is_new] = workspace.port_names.emplace(name, location);
  if (!is_new) {
    throw UserError(location, fmt::format("there is already a port called '{}', from {}", name,
                                          earlier->second.brief()));
  }
}

// The ports of a scalar or of an array's elements, still without their nodes and types.
std::vector<Port> declare_ports(Workspace& workspace, const std::string& name, const Shape& shape,
                                std::optional<int> cycle, const Location& location) {
  if (cycle && (*cycle < 0 || *cycle > kMaxLatency)) {
    throw UserError(location, fmt::format("the cycle of '{}' must be from 0 to {}, not {}", name,
                                          kMaxLatency, *cycle));
  }
  if (!shape.empty()) claim_name(workspace, name, location);
  std::vector<Port> ports;
  for (const std::string& element : element_names(name, shape, location)) {
    claim_name(workspace, element, location);
    ports.push_back({.origin = {element, location},
                     .cycle = cycle,
                     .array = shape.empty() ? "" : name,
                     .shape = shape});
  }
  return ports;
}

// A type that spells out no mode has given no leave to lose anything.
Signal as_output(const Site& site, const Signal& value, const Domain& domain,
                 const std::string& name) {
  const Type& type = domain.type();
  if (type.overflow != Overflow::Refuse) return cast(site.here(value), domain);
  const Signal rounded = type.rounding == Rounding::Down
                             ? value
                             : round(site.here(value), type.fraction_bits, type.rounding);
  return site.fitted(rounded, domain, fmt::format("output '{}'", name));
}

Type common_type(const std::vector<Signal>& values) {
  const int fraction_bits = finest(values);
  std::optional<Range> all;
  for (const Signal& value : values) {
    const Integer weight = power_of_two(fraction_bits - value.fraction_bits());
    const Range range{value.range().lo * weight, value.range().hi * weight};
    all = all ? hull(*all, range) : range;
  }
  return {all->width(), all->is_signed(), fraction_bits};
}

}  // namespace

Builder::Builder(std::string name, const Location& location) {
  if (name.empty()) throw UserError(location, "a design needs a name");
  workspace_ = std::make_shared<Workspace>(Origin{std::move(name), location});
}

Array Builder::add_inputs(std::vector<Port> ports, const Domain& domain, bool are_parameters) {
  const Location location = ports.front().origin.location;
  const Shape shape = ports.front().shape;
  const Site site(workspace_, location);
  std::vector<Signal> signals;
  for (Port& port : ports) {
    const Signal signal = site.add(op::Input{domain.range()}, {}, domain.type().fraction_bits);
    signals.push_back(signal.named(port.origin.name, location));
    port.node = signal.node();
    port.type = domain.type();
    port.is_parameter = are_parameters;
    site.graph().add_input(std::move(port));
  }
  return {std::move(signals), shape, location};
}

Signal Builder::input(const std::string& name, const Domain& domain, const InputOptions& options,
                      const Location& location) {
  return input_array(name, domain, {}, options, location).elements().front();
}

Array Builder::input_array(const std::string& name, const Domain& domain, const Shape& shape,
                           const InputOptions& options, const Location& location) {
  return add_inputs(declare_ports(*workspace_, name, shape, options.arrives_at, location), domain,
                    false);
}

Signal Builder::parameter(const std::string& name, const Domain& domain, const Location& location) {
  return parameter_array(name, domain, {}, location).elements().front();
}

Array Builder::parameter_array(const std::string& name, const Domain& domain, const Shape& shape,
                               const Location& location) {
  return add_inputs(declare_ports(*workspace_, name, shape, std::nullopt, location), domain, true);
}

Signal Builder::constant(const Number& value, const Location& location) {
  return Site(workspace_, location).signal(Operand(value, location));
}

Signal Builder::constant(const Number& value, const Domain& domain, const Location& location) {
  return Site(workspace_, location)
      .constant(value.counts(domain, location), domain.type().fraction_bits);
}

Array Builder::constants(const std::vector<Number>& values, const Location& location) {
  std::vector<Signal> signals;
  for (const Number& value : values) signals.push_back(constant(value, location));
  return {std::move(signals), location};
}

void Builder::output(const std::string& name, const Operand& value, const OutputOptions& options,
                     const Location& location) {
  const Signal signal = Site(workspace_, location).signal(value);
  output(name, Array({signal}, Shape{}, location), options, location);
}

void Builder::output(const std::string& name, const Array& values, const OutputOptions& options,
                     const Location& location) {
  const Site site(workspace_, location);
  const Domain domain =
      options.type ? *options.type : Domain(common_type(values.elements()), location);
  auto value = values.begin();
  for (Port& port : declare_ports(*workspace_, name, values.shape(), options.ready_at, location)) {
    const Signal signal = as_output(site, site.signal(*value++), domain, port.origin.name);
    const bool has_name = !site.graph()[signal.node()].origin.name.empty();
    port.node = (has_name ? signal : signal.named(port.origin.name, location)).node();
    port.type = domain.type();
    site.graph().add_output(std::move(port));
  }
}

Graph Builder::finish() const {
  const Graph& graph = workspace_->graph;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.as<op::State>() != nullptr && !node.next) {
      throw UserError(node.origin.location,
                      fmt::format("register '{}' is never given its next value", node.origin.name));
    }
  }
  if (graph.outputs().empty()) {
    throw UserError(graph.origin().location,
                    fmt::format("'{}' has no outputs", graph.origin().name));
  }
  return graph;
}

}  // namespace rtlgen
