#include "rtlgen/config/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <utility>

namespace rtlgen::config {
namespace {

using Kind = Expression::Kind;

constexpr int deepest_nesting = 100;

/// From the loosest to the tightest.
enum Precedence { Or, And, Not, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Product, Sign };

const std::map<std::string_view, Precedence> infix_operators{
    {"or", Or},        {"and", And},       {"<", Comparison},  {"<=", Comparison},
    {">", Comparison}, {">=", Comparison}, {"==", Comparison}, {"!=", Comparison},
    {"|", BitOr},      {"^", BitXor},      {"&", BitAnd},      {"<<", Shift},
    {">>", Shift},     {"+", Sum},         {"-", Sum},         {"*", Product}};

constexpr std::array<std::string_view, 5> keywords{"and", "or", "not", "if", "else"};
constexpr std::array<std::string_view, 9> double_symbols{"<=", ">=", "==", "!=", "<<",
                                                         ">>", "&&", "||", "**"};

/// What to write for the operators of other languages.
const std::map<std::string_view, std::string_view> replacements{
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"!", "write 'not'"},
    {"=", "compare with '=='"},
    {"?", "write 'a if condition else b'"},
    {"/", "shift with '>>', or multiply by a constant"},
    {"%", "wrap(x, u4) gives the remainder of x and 16"},
    {"**", "multiply, or shift with '<<'"}};

bool is_digit(unsigned char c) {
  return std::isdigit(c) != 0;
}

bool is_word_character(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_';
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_character) &&
         std::ranges::count(keywords, text) == 0;
}

class Parser {
 public:
  explicit Parser(const Setting& setting)
      : setting_(setting),
        rest_(setting.text()),
        // Counted back from the end, because TOML drops a line break after the opening quotes.
        line_(setting.last_line - static_cast<int>(std::ranges::count(rest_, '\n'))) {
    advance();
  }

  Expression parse() {
    Expression whole = choice();
    if (!token_.empty()) expected("an operator");
    return whole;
  }

 private:
  Expression choice() {
    const int outer_depth = depth_;
    nest();
    Expression result = operation(Or);
    if (token_ == "if") {
      Expression if_set = std::exchange(result, take(Kind::Call));
      result.text = "select";
      result.operands.push_back(operation(Or));
      result.operands.push_back(std::move(if_set));
      expect("else");
      result.operands.push_back(choice());
    }
    depth_ = outer_depth;
    return result;
  }

  /// Precedence climbing: takes every operator that binds at least as tightly as `loosest`.
  Expression operation(int loosest) {
    Expression result = prefixed(loosest);
    bool is_chain = false;
    bool has_compared = false;
    for (auto found = infix_operators.find(token_);
         found != infix_operators.end() && found->second >= loosest;
         found = infix_operators.find(token_)) {
      if (found->second == Comparison && std::exchange(has_compared, true)) {
        refuse("comparisons do not chain; write 'a < b and b < c'");
      }
      if (!std::exchange(is_chain, true)) result = around(std::move(result), Kind::Chain);
      Expression step = take(Kind::Infix);
      step.operands.push_back(operation(found->second + 1));
      result.operands.push_back(std::move(step));
    }
    return result;
  }

  Expression prefixed(int loosest) {
    const bool is_not = token_ == "not" && loosest <= Not;
    if (!is_not && token_ != "-" && token_ != "+" && token_ != "~") return indexed();
    nest();
    Expression result = take(Kind::Prefix);
    result.operands.push_back(operation(is_not ? Not : Sign));
    --depth_;
    return result;
  }

  Expression indexed() {
    const int outer_depth = depth_;
    Expression result = atom();
    while (token_ == "[") {
      nest();
      result = around(std::move(result), Kind::Index);
      advance();
      if (token_ == "]") expected("an index");
      read_list(result, &Parser::subscript, "]");
    }
    depth_ = outer_depth;
    return result;
  }

  Expression subscript() {
    const auto part = [&] {
      return token_ == ":" || token_ == "," || token_ == "]" ? Expression{} : choice();
    };
    Expression first = token_ == ":" ? Expression{} : choice();
    if (token_ != ":") return first;
    Expression slice = around(std::move(first), Kind::Slice);
    while (slice.operands.size() < 3) slice.operands.push_back(accept(":") ? part() : Expression{});
    return slice;
  }

  Expression atom() {
    if (accept("(")) {
      Expression inner = choice();
      expect(")");
      return inner;
    }
    if (token_ == "[") {
      Expression list = take(Kind::List);
      read_list(list, &Parser::choice, "]");
      return list;
    }
    if (starts_number(token_)) return take(Kind::Number);
    if (!is_name(token_.substr(0, token_.find('<')))) expected("a value");
    Expression name = take(Kind::Name);
    if (accept("(")) {
      name.kind = Kind::Call;
      read_list(name, &Parser::choice, ")");
    }
    return name;
  }

  void read_list(Expression& parent, Expression (Parser::*item)(), std::string_view closer) {
    while (!accept(closer)) {
      parent.operands.push_back((this->*item)());
      if (token_ != closer && !accept(",")) expected(fmt::format("',' or '{}'", closer));
    }
  }

  Expression take(Kind kind) {
    Expression result{kind, std::string(token_), {}, location()};
    advance();
    return result;
  }

  [[nodiscard]] Expression around(Expression first, Kind kind) const {
    Expression result{kind, {}, {}, location()};
    result.operands.push_back(std::move(first));
    return result;
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) expected(fmt::format("'{}'", token));
  }

  void nest() {
    if (++depth_ <= deepest_nesting) return;
    refuse(
        fmt::format("this nests more than {} deep; name some parts as signals", deepest_nesting));
  }

  void advance() {
    previous_ = token_;
    while (!rest_.empty()) {
      if (rest_[0] == '#') {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (std::isspace(static_cast<unsigned char>(rest_[0])) != 0) {
        line_ += rest_[0] == '\n' ? 1 : 0;
        rest_.remove_prefix(1);
      } else {
        break;
      }
    }
    token_ = rest_.substr(0, token_length(rest_));
    rest_.remove_prefix(token_.size());
  }

  static bool starts_number(std::string_view text) {
    if (text.starts_with('.')) text.remove_prefix(1);
    return !text.empty() && is_digit(text[0]);
  }

  static std::size_t token_length(std::string_view text) {
    const bool is_number = starts_number(text);
    const auto continues_number = [&](std::size_t i) {
      const bool follows_e = i > 0 && (text[i - 1] == 'e' || text[i - 1] == 'E');
      const bool is_exponent_sign = follows_e && (text[i] == '-' || text[i] == '+');
      return text[i] == '.' || (is_exponent_sign && !text.starts_with("0x"));
    };
    std::size_t end = 0;
    while (end < text.size() &&
           (is_word_character(text[end]) || (is_number && continues_number(end)))) {
      ++end;
    }
    constexpr std::array<std::string_view, 4> hls_types{"ap_int", "ap_uint", "ap_fixed",
                                                        "ap_ufixed"};
    if (std::ranges::count(hls_types, text.substr(0, end)) > 0 && text.substr(end, 1) == "<") {
      return std::min(text.find('>'), text.size()) + 1;
    }
    if (end > 0) return end;
    if (std::ranges::count(double_symbols, text.substr(0, 2)) > 0) return 2;
    // All the bytes of a character outside ASCII, so that a message can show it.
    while (end < text.size() && static_cast<unsigned char>(text[end]) >= 0x80) ++end;
    return std::max<std::size_t>(end, 1);
  }

  [[nodiscard]] Location location() const {
    return {setting_.location.file, std::max(line_, setting_.location.line)};
  }

  [[noreturn]] void expected(std::string_view what) const {
    if (const auto found = replacements.find(token_); found != replacements.end()) {
      refuse(fmt::format("there is no operator '{}'; {}", token_, found->second));
    }
    refuse(fmt::format("expected {}{}, but {}", what,
                       previous_.empty() ? "" : fmt::format(" after '{}'", previous_),
                       token_.empty() ? "the expression ends" : fmt::format("found '{}'", token_)));
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw UserError(location(), fmt::format("in '{}': {}", setting_.key, cause));
  }

  const Setting& setting_;
  std::string_view rest_;
  int line_;
  std::string_view token_;  // empty at the end
  std::string_view previous_;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(const Setting& setting) {
  if (setting.is<std::string>()) return Parser(setting).parse();
  if (setting.is<std::int64_t>()) {
    return {
        Kind::Number, std::to_string(std::get<std::int64_t>(setting.value)), {}, setting.location};
  }
  if (setting.is<double>()) {
    return {Kind::Number, fmt::format("{}", setting.number()), {}, setting.location};
  }
  if (!setting.is<Setting::List>()) setting.refuse_kind("an expression in quotes");
  Expression list{Kind::List, {}, {}, setting.location};
  for (const Setting& item : setting.items()) list.operands.push_back(parse_expression(item));
  return list;
}

void check_name(const Origin& origin) {
  if (is_name(origin.name)) return;
  throw UserError(origin.location,
                  fmt::format("'{}' cannot be a name; use letters, digits and _, start with a "
                              "letter, and avoid and, or, not, if and else",
                              origin.name));
}

}  // namespace rtlgen::config
