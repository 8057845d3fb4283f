#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rtlgen/builder/signal.h"

// The builder's own machinery, which generators do not need.

namespace rtlgen {

/// What a builder and its signals share.
class Workspace {
 public:
  explicit Workspace(Origin origin) : graph(std::move(origin)) {}

  Graph graph;
  std::map<std::string, Location> port_names;
  std::size_t operations = 0;  // once sub-blocks are expanded
};

/// The design and the line that one of the user's operations belongs to. Its members make the
/// nodes of that operation and report its errors.
class Site {
 public:
  Site(std::shared_ptr<Workspace> workspace, Location location);
  /// Finds the design from whichever operands are signals.
  template <class... Rest>
  explicit Site(const Operand& first, const Rest&... rest)
      : Site(workspace_of({&first, &rest...}), first.location()) {}

  /// Null if all are numbers.
  static std::shared_ptr<Workspace> workspace_of(const std::vector<const Operand*>& operands);

  [[noreturn]] void refuse(const std::string& message) const;
  [[nodiscard]] Graph& graph() const { return workspace_->graph; }
  /// `signal` as an operand of a further operation on the same line.
  [[nodiscard]] Operand here(const Signal& signal) const { return {signal, location_}; }

  // Each of these refuses a signal from another design.
  [[nodiscard]] Signal signal(const Operand& operand) const;
  [[nodiscard]] Signal signal(const Signal& signal) const;
  /// The value in steps of 1; `role` says what it is for, in an error.
  [[nodiscard]] Signal whole(const Operand& operand, std::string_view role) const;
  [[nodiscard]] Signal flag(const Operand& operand, std::string_view role) const;
  /// A whole value that cannot miss the `size` entries of `container`.
  [[nodiscard]] Signal index(const Operand& operand, std::size_t size,
                             std::string_view container) const;
  /// The value in the steps of `domain`, which must hold it without loss.
  [[nodiscard]] Signal fitted(const Signal& value, const Domain& domain,
                              std::string_view destination) const;

  /// The node's value in other steps.
  [[nodiscard]] Signal view(NodeId node, std::int64_t fraction_bits) const;
  [[nodiscard]] Signal add(Op op, const std::vector<Signal>& operands, int fraction_bits) const;
  [[nodiscard]] Signal constant(Integer counts, int fraction_bits = 0) const;
  /// In counts: weight * value + offset.
  [[nodiscard]] Signal affine(const Signal& value, Integer weight, Integer offset) const;
  /// The same value with at least `fraction_bits` fraction bits.
  [[nodiscard]] Signal refined(const Signal& value, int fraction_bits) const;
  /// Tells the graph of a range that its rules do not see.
  [[nodiscard]] Signal proved(const Signal& value, const Range& range) const;
  /// Refuses a design that would grow past its limit.
  void count_operations(std::size_t count) const;

 private:
  std::shared_ptr<Workspace> workspace_;
  Location location_;
};

/// One level of a balanced tree: combines items 0 and 1, 2 and 3, and so on. An odd one out stays.
template <class Item, class Combine>
std::vector<Item> combine_pairs(const std::vector<Item>& items, Combine combine) {
  std::vector<Item> level;
  for (std::size_t i = 0; i < items.size(); i += 2) {
    level.push_back(i + 1 < items.size() ? combine(items[i], items[i + 1]) : items[i]);
  }
  return level;
}

/// The most fraction bits that any of the signals has.
int finest(const std::vector<Signal>& signals);
/// For messages: "'sum' (0 to 510)", or "the value (0 to 510)".
std::string describe(const Signal& signal);
/// For messages: "u8 (0 to 255)", or "0 to 9".
std::string describe(const Domain& domain);

}  // namespace rtlgen
