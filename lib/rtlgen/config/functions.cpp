#include "rtlgen/config/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rtlgen/support/suggest.h"

namespace rtlgen::config {

/// The arguments of one call, each read in the way that its function asks.
class Arguments {
 public:
  Arguments(Scope& scope, const Expression& call) : scope(scope), at(call.location), call_(call) {}

  [[nodiscard]] std::size_t size() const { return call_.operands.size(); }
  [[nodiscard]] const Expression& operator[](std::size_t i) const { return call_.operands[i]; }
  [[nodiscard]] Array array(std::size_t i) const { return scope.signals((*this)[i]); }
  [[nodiscard]] Elements each(std::size_t i) const { return {array(i), at}; }
  [[nodiscard]] Array flattened() const { return scope.flattened(call_.operands, at); }
  [[nodiscard]] int whole(std::size_t i) const { return scope.whole_number((*this)[i]); }
  [[nodiscard]] Domain domain(std::size_t i) const { return scope.domain((*this)[i]); }

  template <class Meaning>
  [[nodiscard]] Meaning word(std::size_t i, const std::map<std::string, Meaning>& words) const {
    const Expression& given = (*this)[i];
    const auto found = words.find(given.text);
    if (given.kind == Expression::Kind::Name && found != words.end()) return found->second;
    std::vector<std::string> choices;
    for (const auto& entry : words) choices.push_back(entry.first);
    refuse(fmt::format("does not know '{}'{}", given.text, did_you_mean(given.text, choices)));
  }

  [[noreturn]] void refuse(std::string_view complaint) const {
    throw UserError(at, fmt::format("{} {}", call_.text, complaint));
  }

  Scope& scope;
  const Location& at;

 private:
  const Expression& call_;
};

namespace {

const std::map<std::string, Rounding> roundings{
    {"down", Rounding::Down},
    {"toward_zero", Rounding::TowardZero},
    {"half_up", Rounding::HalfUp},
    {"half_down", Rounding::HalfDown},
    {"half_even", Rounding::HalfEven},
    {"half_toward_zero", Rounding::HalfTowardZero},
    {"half_away_from_zero", Rounding::HalfAwayFromZero}};

const std::map<std::string, double (*)(double)> curves{
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"reciprocal", [](double x) { return 1 / x; }},
    {"exp", [](double x) { return std::exp(x); }},
    {"log", [](double x) { return std::log(x); }},
    {"log2", [](double x) { return std::log2(x); }},
    {"sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
    {"sin", [](double x) { return std::sin(x); }},
    {"cos", [](double x) { return std::cos(x); }},
    {"atan", [](double x) { return std::atan(x); }},
    {"sinh", [](double x) { return std::sinh(x); }},
    {"cosh", [](double x) { return std::cosh(x); }},
    {"tanh", [](double x) { return std::tanh(x); }}};

using Reduction = Signal (*)(const Array&, const Location&);

template <Reduction reduction>
Value reduce(const Arguments& a) {
  return scalar(reduction(a.flattened(), a.at));
}

template <Reduction of_elements, Array (*of_pairs)(const Elements&, const Elements&)>
Value extreme(const Arguments& a) {
  if (a.size() == 1) return reduce<of_elements>(a);
  Array result = a.array(0);
  for (std::size_t i = 1; i < a.size(); ++i) result = of_pairs({result, a.at}, a.each(i));
  return result;
}

template <Array (*narrow)(const Elements&, const Domain&)>
Value into_domain(const Arguments& a) {
  return narrow(a.each(0), a.domain(1));
}

Value call_cast(const Arguments& a) {
  const Value value = a.scope.evaluate(a[0]);
  const Domain domain = a.domain(1);
  if (const auto* array = std::get_if<Array>(&value)) return cast(Elements(*array, a.at), domain);
  const auto& numbers = std::get<Numbers>(value);
  std::vector<Signal> constants;
  for (const Fraction& number : numbers.elements) {
    constants.push_back(a.scope.builder().constant(number, domain, a.at));
  }
  return Array(std::move(constants), numbers.shape, a.at);
}

Value call_select(const Arguments& a) {
  const Elements flag = a.each(0);
  const Elements if_set = a.each(1);
  return select(flag, if_set, a.each(2));
}

Value call_pack(const Arguments& a) {
  if (a.size() % 2 != 0) a.refuse("needs a width after each value");
  std::vector<Field> fields;
  for (std::size_t i = 0; i < a.size(); i += 2) {
    const int width = a.whole(i + 1);
    for (const Signal& element : a.array(i)) fields.push_back({Operand(element, a.at), width});
  }
  return scalar(pack(fields, a.at));
}

Value call_lookup(const Arguments& a) {
  const Array index = a.array(0);
  const Numbers table = a.scope.numbers(a[1]);
  if (table.shape.size() != 1) a.refuse("needs a flat list of numbers as its table");
  const std::vector<Number> values(table.elements.begin(), table.elements.end());
  const auto domain = a.size() > 2 ? std::optional(a.domain(2)) : std::nullopt;
  return index.map([&](const Signal& i) {
    return domain ? lookup({i, a.at}, values, *domain) : lookup({i, a.at}, values);
  });
}

Value call_tabulate(const Arguments& a) {
  const auto curve = a.word(1, curves);
  const Domain domain = a.domain(2);
  return a.array(0).map([&](const Signal& x) { return tabulate({x, a.at}, curve, domain); });
}

Value call_previous(const Arguments& a) {
  const Elements value = a.each(0);
  const int events = a.size() > 1 ? a.whole(1) : 1;
  return previous(value, events, a.size() > 2 ? a.scope.single_number(a[2]) : Fraction{});
}

Value call_gather(const Arguments& a) {
  const Array array = a.array(0);
  const Numbers given = a.scope.numbers(a[1]);
  if (given.shape.size() != 2) a.refuse("needs a list of points, such as [[0, 1], [2, 1]]");
  const Indices indices = whole_numbers(given, a.at);
  std::vector<Indices> points;
  for (auto point = indices.begin(); point != indices.end(); point += given.shape[1]) {
    points.emplace_back(point, point + given.shape[1]);
  }
  return array.gather(points, a.at);
}

Value call_reshape(const Arguments& a) {
  const Array array = a.array(0);
  return array.reshape(whole_numbers(a.scope.numbers(a[1]), a.at), a.at);
}

Value call_concatenate(const Arguments& a) {
  std::vector<Array> parts;
  for (std::size_t i = 0; i < a.size(); ++i) parts.push_back(a.array(i));
  return concatenate(parts, a.at);
}

/// Through `all` and `any`, which insist on flags.
template <Reduction reduction>
Array logical(const Elements& a, const Elements& b) {
  return zip(a, b, [](const Operand& x, const Operand& y) {
    if (x.signal() == nullptr || y.signal() == nullptr) {
      throw UserError(x.location(), "'and' and 'or' join flags, not numbers");
    }
    return reduction(Array({*x.signal(), *y.signal()}, x.location()), x.location());
  });
}

}  // namespace

const std::map<std::string, Function>& functions() {
  using A = const Arguments&;
  static const std::map<std::string, Function> table{
      {"sum", {{"x..."}, reduce<sum>}},
      {"min", {{"x..."}, extreme<min, min<>>}},
      {"max", {{"x..."}, extreme<max, max<>>}},
      {"argmin", {{"x..."}, reduce<argmin>}},
      {"argmax", {{"x..."}, reduce<argmax>}},
      {"any", {{"flags..."}, reduce<any>}},
      {"all", {{"flags..."}, reduce<all>}},
      {"first_true", {{"flags..."}, reduce<first_true>}},
      {"abs", {{"x"}, [](A a) -> Value { return abs(a.each(0)); }}},
      {"scale", {{"x", "exponent"}, [](A a) -> Value { return scale(a.each(0), a.whole(1)); }}},
      {"select", {{"flag", "if_set", "if_clear"}, call_select}},
      {"bit", {{"x", "index"}, [](A a) -> Value { return bit(a.each(0), a.whole(1)); }}},
      {"bits",
       {{"x", "high", "low"},
        [](A a) -> Value { return bits(a.each(0), a.whole(1), a.whole(2)); }}},
      {"pack", {{"x", "width..."}, call_pack}},
      {"saturate", {{"x", "type"}, into_domain<saturate<>>}},
      {"wrap", {{"x", "type"}, into_domain<wrap<>>}},
      {"overflows", {{"x", "type"}, into_domain<overflows<>>}},
      {"cast", {{"x", "type"}, call_cast}},
      {"round",
       {{"x", "fraction_bits", "rounding"},
        [](A a) -> Value { return round(a.each(0), a.whole(1), a.word(2, roundings)); }}},
      {"lookup", {{"index", "table", "type?"}, call_lookup}},
      {"tabulate", {{"x", "curve", "type"}, call_tabulate}},
      {"previous", {{"x", "events?", "initial?"}, call_previous}},
      {"gather", {{"x", "points"}, call_gather}},
      {"reshape", {{"x", "shape"}, call_reshape}},
      {"flatten", {{"x..."}, [](A a) -> Value { return a.flattened(); }}},
      {"concatenate", {{"x..."}, call_concatenate}}};
  return table;
}

Value Function::operator()(Scope& scope, const Expression& call) const {
  const Arguments arguments(scope, call);
  const auto is_required = [](std::string_view name) { return !name.ends_with('?'); };
  const std::size_t fewest = std::ranges::count_if(parameters, is_required);
  const bool is_open = parameters.back().ends_with("...");
  if (arguments.size() < fewest || (arguments.size() > parameters.size() && !is_open)) {
    arguments.refuse(fmt::format("takes ({}), but was given {} argument{}",
                                 list_names({parameters.begin(), parameters.end()}),
                                 arguments.size(), arguments.size() == 1 ? "" : "s"));
  }
  return apply(arguments);
}

bool Function::takes_word(std::size_t position) const {
  if (position >= parameters.size()) return false;
  const std::string_view name = parameters[position];
  return name.starts_with("type") || name == "rounding" || name == "curve";
}

Array apply_infix(std::string_view symbol, const Elements& a, const Elements& b) {
  static const std::map<std::string_view, Array (*)(const Elements&, const Elements&)> operators{
      {"+", operator+<> },
       {"-", operator-<> },
        {"*", operator*<> },
         {"<", operator< <> },
          {"<=", operator<=<> },
           {">", operator><> },
            {">=", operator>=<> },
             {"==", operator==<> },
              {"!=", operator!=<> },
               {"<<", operator<< <> },
                {">>", operator>><> },
                 {"&", operator&<> },
                  {"|", operator|<> },
                   {"^", operator^<> }, {"and", logical<all>}, {"or", logical<any>}};
  return operators.at(symbol)(a, b);
}

}  // namespace rtlgen::config
