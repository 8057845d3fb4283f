#include "rtlgen/config/logic.h"

#include <fmt/core.h>

#include "rtlgen/config/functions.h"
#include "rtlgen/config/order.h"
#include "rtlgen/support/limits.h"

namespace rtlgen::config {
namespace {

using Kind = Expression::Kind;

/// Adds the names of the signals (Kind::Name) or of the functions (Kind::Call) in an expression.
void collect(const Expression& expression, Kind kind, std::vector<std::string>& names) {
  if (expression.kind == kind) names.push_back(expression.text);
  const auto function = functions().find(expression.kind == Kind::Call ? expression.text : "");
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    const Expression& operand = expression.operands[i];
    const bool is_word = operand.kind == Kind::Name && function != functions().end() &&
                         function->second.takes_word(i);
    if (!is_word) collect(operand, kind, names);
  }
}

/// One design or block.
class Logic {
 public:
  Logic(const Origin& origin, const Setting& table, const Callables& callables)
      : builder_(origin.name, origin.location), scope_(builder_, callables), table_(table) {}
  Logic(const Logic&) = delete;
  Logic& operator=(const Logic&) = delete;

  Graph build() {
    for (const Setting& section : table_.entries()) {
      if (section.name != "inputs" && section.name != "parameters") continue;
      for (const Setting& port : section.entries()) add_input(port, section.name == "parameters");
    }
    std::vector<std::pair<Register, Expression>> feedback;
    for (const Setting& entry : table_.section("registers"))
      feedback.push_back(add_register(entry));
    for (const Setting& output : table_.section("outputs")) scope_.mention_output(output.name);
    add_signals(table_.section("signals"));
    for (const auto& [state, next] : feedback) {
      const Array value = scope_.signals(next);
      if (value.size() != 1)
        throw UserError(next.location, "a register holds one value, not an array");
      state.set_next({value.elements()[0], next.location});
    }
    for (const Setting& output : table_.section("outputs")) add_output(output);
    return builder_.finish();
  }

 private:
  Domain read_domain(const Setting& type) {
    if (type.is<Setting::List>()) return scope_.domain(parse_expression(type));
    return {type.type(), type.location};
  }

  void add_input(const Setting& port, bool is_parameter) {
    std::vector<std::string> keys{"type", "shape"};
    if (!is_parameter) keys.emplace_back("arrives_at");
    const Setting fields = port.as_table("type");
    fields.allow_only(keys);
    scope_.declare({port.name, port.location});
    const Domain domain = read_domain(fields.require("type", "\"u16\""));
    const InputOptions options{fields.cycles("arrives_at")};
    const Location& at = port.location;

    const Setting* axes = fields.find("shape");
    if (axes == nullptr) {
      scope_.define(port.name,
                    scalar(is_parameter ? builder_.parameter(port.name, domain, at)
                                        : builder_.input(port.name, domain, options, at)));
      return;
    }
    Shape shape;
    for (const Setting& axis : axes->one_or_more())
      shape.push_back(axis.whole_number(1, kMaxArraySize));
    scope_.define(port.name, is_parameter
                                 ? builder_.parameter_array(port.name, domain, shape, at)
                                 : builder_.input_array(port.name, domain, shape, options, at));
  }

  std::pair<Register, Expression> add_register(const Setting& entry) {
    entry.allow_only({"type", "initial", "next"});
    scope_.declare({entry.name, entry.location});
    const Domain domain = read_domain(entry.require("type", "\"u16\""));
    const Setting* initial = entry.find("initial");
    const Register state = builder_.reg(
        entry.name, domain,
        initial != nullptr ? scope_.single_number(parse_expression(*initial)) : Fraction{},
        entry.location);
    scope_.define(entry.name, scalar(state));
    const std::string example = fmt::format("\"wrap({} + 1, u16)\"", entry.name);
    return {state, parse_expression(entry.require("next", example))};
  }

  void add_signals(const std::vector<Setting>& signals) {
    std::vector<Expression> expressions;
    std::vector<Definition> definitions;
    for (const Setting& signal : signals) {
      expressions.push_back(parse_expression(signal));
      definitions.push_back({{signal.name, signal.location}});
      scope_.declare(definitions.back().origin);
      collect(expressions.back(), Kind::Name, definitions.back().uses);
    }
    for (const std::size_t i :
         order_by_use(definitions, "feedback needs an entry in [registers]")) {
      const auto& [name, at] = definitions[i].origin;
      Value value = scope_.evaluate(expressions[i]);
      if (const auto* array = std::get_if<Array>(&value)) value = array->named(name, at);
      scope_.define(name, std::move(value));
    }
  }

  std::optional<Domain> read_output_domain(const Setting& fields) {
    if (const Setting* overflow = fields.find("overflow")) {
      const Setting& given = fields.require("type", "\"u16\"");
      Type type = given.type();
      const Overflow rule =
          overflow->choice({"saturate", "wrap"}) == 0 ? Overflow::Saturate : Overflow::Wrap;
      if (type.overflow != Overflow::Refuse && type.overflow != rule) {
        overflow->refuse(fmt::format("contradicts the type {}", type.text()));
      }
      type.overflow = rule;
      return Domain(type, given.location);
    }
    const Setting* type = fields.find("type");
    return type != nullptr ? std::optional(read_domain(*type)) : std::nullopt;
  }

  void add_output(const Setting& port) {
    const Setting fields = port.as_table("value");
    fields.allow_only({"value", "type", "overflow", "overflow_flag", "ready_at"});
    const Location& at = port.location;
    const Array value = scope_.signals(parse_expression(fields.require("value", "\"a + b\"")));
    OutputOptions options{read_output_domain(fields), fields.cycles("ready_at")};
    if (const auto type = scope_.model_type(value); type && !options.type)
      options.type = {*type, at};
    builder_.output(port.name, value, options, at);

    if (const Setting* flag = fields.find("overflow_flag")) {
      const Domain domain = read_domain(fields.require("type", "\"u16\""));
      const Array rounded =
          round(Elements(value, at), domain.type().fraction_bits, domain.type().rounding);
      builder_.output(flag->text(), overflows(Elements(rounded, at), domain),
                      {.type = Domain("u1"), .ready_at = options.ready_at}, flag->location);
    }
  }

  Builder builder_;
  Scope scope_;
  const Setting& table_;
};

/// The names of all that a block calls.
std::vector<std::string> calls_in(const Setting& block) {
  std::vector<std::string> names;
  const auto add = [&](const Setting* expression) {
    if (expression != nullptr) collect(parse_expression(*expression), Kind::Call, names);
  };
  for (const Setting& signal : block.section("signals")) add(&signal);
  for (const Setting& state : block.section("registers")) add(state.find("next"));
  for (const Setting& output : block.section("outputs"))
    add(output.as_table("value").find("value"));
  return names;
}

/// The shape of a block's only output, or else a flat list of all its outputs.
Shape result_shape(const Graph& graph) {
  const std::vector<Port>& ports = graph.outputs();
  const bool is_one_output = ports.size() == 1 || (!ports.front().array.empty() &&
                                                   ports.front().array == ports.back().array);
  return is_one_output ? ports.front().shape : Shape{static_cast<int>(ports.size())};
}

}  // namespace

Graph build_logic(const Origin& origin, const Setting& table, const Callables& callables) {
  return Logic(origin, table, callables).build();
}

void add_blocks(const std::vector<Setting>& blocks, Callables& callables) {
  std::vector<Definition> definitions;
  for (const Setting& block : blocks) {
    check_callable_name(block, callables);
    block.allow_only({"inputs", "registers", "signals", "outputs"});
    definitions.push_back({{block.name, block.location}, calls_in(block)});
  }
  for (const std::size_t i : order_by_use(definitions, "a block cannot contain itself")) {
    Graph graph = build_logic(definitions[i].origin, blocks[i], callables);
    Shape shape = result_shape(graph);
    callables.blocks.emplace(blocks[i].name,
                             BlockDefinition{SubBlock(std::move(graph)), std::move(shape)});
  }
}

void check_callable_name(const Setting& entry, const Callables& callables) {
  check_name({entry.name, entry.location});
  if (functions().contains(entry.name)) entry.refuse("has the name of a built-in function");
  if (callables.models.contains(entry.name)) entry.refuse("has the name of a model");
}

}  // namespace rtlgen::config
