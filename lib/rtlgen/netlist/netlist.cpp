#include "rtlgen/netlist/netlist.h"

namespace rtlgen::netlist {

std::vector<int> Signal::element(int bit) const {
  std::vector<int> indices(shape.size());
  int rest = bit / width;
  for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
    indices[axis] = rest % shape[axis];
  }
  return indices;
}

Slice Module::add(Signal signal) {
  signals.push_back(std::move(signal));
  return {static_cast<SignalId>(signals.size() - 1), 0, signals.back().width};
}

Term term_of(Slice slice) {
  static const auto identity = std::make_shared<const Formula>();
  return {.width = slice.width, .formula = identity, .operands = {slice}};
}

Term constant_term(std::string digits) {
  const int width = static_cast<int>(digits.size());
  return {width, std::move(digits)};
}

void for_each_term(const Statement& statement, const std::function<void(const Term&)>& visit) {
  const auto visit_value = [&](const Assignment& assignment) {
    for (const Term& term : assignment.value) visit(term);
  };
  if (const auto* assignment = std::get_if<Assignment>(&statement)) {
    visit_value(*assignment);
  } else if (const auto* process = std::get_if<Process>(&statement)) {
    for (const Assignment& load : process->assignments) visit_value(load);
  }
}

void for_each_read(const Statement& statement, const std::function<void(const Slice&)>& visit) {
  if (const auto* process = std::get_if<Process>(&statement)) {
    visit({process->clock});
    if (process->reset) visit({*process->reset});
    if (process->enable) visit({*process->enable});
  } else if (const auto* instance = std::get_if<Instance>(&statement)) {
    for (const auto& connection : instance->connections) {
      if (!connection.is_output) visit(connection.slice);
    }
  }
  for_each_term(statement, [&](const Term& term) {
    for (const Slice& operand : term.operands) visit(operand);
  });
}

}  // namespace rtlgen::netlist
