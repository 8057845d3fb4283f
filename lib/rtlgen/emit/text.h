#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/netlist/netlist.h"

namespace rtlgen::emit {

/// Builds source text in lines of at most about 100 columns.
class Text {
 public:
  /// Appends text as it is.
  void raw(std::string_view text);
  /// Appends a line of code. One that is too long goes on over more lines, broken at spaces.
  void line(int indent, std::string_view code);
  /// Appends `head`, the items with `separator` and a space between them, and `tail`: on one line
  /// if they fit, and otherwise with the items on lines of their own.
  void list(int indent, std::string_view head, const std::vector<std::string>& items,
            std::string_view separator, std::string_view tail);
  /// Appends the items as many to a line as fit, with `separator` after each but `tail` after the
  /// last.
  void rows(int indent, const std::vector<std::string>& items, std::string_view separator,
            std::string_view tail);
  /// Appends a comment, or a heading that is ruled to the margin. `marker` begins a comment.
  void comment(std::string_view marker, const netlist::Comment& comment);
  /// Appends a line for each port: what `declare` gives, `separator` unless it is the last, and
  /// the port's comment.
  void ports(const netlist::Module& module, std::string (*declare)(const netlist::Signal&),
             char separator, std::string_view marker);

  std::string take() &&;

 private:
  /// One string that grew to the size of a large design would need twice that, as it moved.
  std::vector<std::string> full_pages_;
  std::string page_;
};

/// A language's bitwise operators, with their spaces.
struct Operators {
  std::string_view invert;
  std::string_view conjoin;
  std::string_view disjoin;
  std::string_view differ;
};

/// Writes a formula out. Inner gates get parentheses, and so does the outer one if `is_nested`.
/// Tallies are called by their names in `definitions`, or spelt as gates if there are none.
std::string spell(const netlist::Formula& formula, const std::vector<std::string>& inputs,
                  const Operators& operators, bool is_nested,
                  const netlist::Definitions* definitions = nullptr);

std::string join(const std::vector<std::string>& items, std::string_view separator);

}  // namespace rtlgen::emit
