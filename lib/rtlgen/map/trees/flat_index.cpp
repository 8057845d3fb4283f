#include <algorithm>
#include <set>

#include "rtlgen/map/trees/architectures.h"

// An event reaches at most one of three nodes that are not above one another, and two questions say
// which. So one LUT of five inputs can answer for all three. Taking the deepest free nodes first
// gives the fewest such groups, as in Hu's schedule for a tree of tasks on three machines.

namespace rtlgen::map {
namespace {

constexpr std::size_t kGroupSize = 3;

struct Node {
  Function question;
  int depth;
  std::size_t yes_end;  // nodes are in preorder, and each side ends before these
  std::size_t no_end;
};
using Group = std::vector<std::size_t>;  // ascending

void list_nodes(const Tree& tree, int depth, Gates& gates, std::vector<Node>& nodes) {
  if (tree->is_leaf()) return;
  const std::size_t index = nodes.size();
  nodes.push_back(
      {gates.all_of(tree->question), depth, index + tree->yes->leaves, index + tree->leaves - 1});
  list_nodes(tree->yes, depth + 1, gates, nodes);
  list_nodes(tree->no, depth + 1, gates, nodes);
}

std::vector<Group> fewest_groups(const std::vector<Node>& nodes) {
  std::vector<Group> groups;
  std::set<std::size_t> waiting;
  for (std::size_t i = 0; i < nodes.size(); ++i) waiting.insert(i);
  while (!waiting.empty()) {
    Group group;
    std::ranges::copy_if(waiting, std::back_inserter(group), [&](std::size_t node) {
      const auto next = waiting.upper_bound(node);
      return next == waiting.end() || *next >= nodes[node].no_end;
    });
    std::ranges::stable_sort(group, {}, [&](std::size_t node) { return -nodes[node].depth; });
    group.resize(std::min(group.size(), kGroupSize));
    std::ranges::sort(group);
    for (const std::size_t node : group) waiting.erase(node);
    groups.push_back(std::move(group));
  }
  return groups;
}

/// The answer of whichever member lies on the way down from `top`.
Function answer_for(const std::vector<Node>& nodes, std::span<const std::size_t> members,
                    std::size_t top) {
  if (members.size() == 1) return nodes[members[0]].question;
  const Node& node = nodes[top];
  const auto on_yes = std::ranges::lower_bound(members, node.yes_end) - members.begin();
  if (on_yes == 0) return answer_for(nodes, members, node.yes_end);
  if (on_yes == std::ssize(members)) return answer_for(nodes, members, top + 1);
  return (node.question & answer_for(nodes, members.first(on_yes), top + 1)) |
         (~node.question & answer_for(nodes, members.subspan(on_yes), node.yes_end));
}

}  // namespace

void offer_flat_index(const TreeNetwork& network, const Tree& tree, Gates gates, Front& front) {
  if (tree->leaves > static_cast<int>(kGroupSize) * kMaxLutInputs) return;
  std::vector<Node> nodes;
  list_nodes(tree, 0, gates, nodes);
  std::vector<Group> groups = fewest_groups(nodes);
  // Inputs that the table has to spare can replace gates, the smallest first.
  while (groups.size() <= kMaxLutInputs) {
    Gates with_groups = gates;
    std::vector<Function> answers(nodes.size());
    for (const Group& group : groups) {
      const Function answer = with_groups.add(answer_for(nodes, group, 0));
      for (const std::size_t node : group) answers[node] = answer;
    }
    front.offer({std::move(with_groups), {tabulate(network, tree, answers)}});

    const auto smallest = std::ranges::min_element(
        groups, {}, [](const Group& group) { return std::pair(group.size() == 1, group.size()); });
    if (smallest == groups.end() || smallest->size() == 1) break;
    const std::size_t loosened = smallest->back();
    smallest->pop_back();
    groups.push_back({loosened});
  }
}

}  // namespace rtlgen::map
