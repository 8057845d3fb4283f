#include "rtlgen/config/order.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

namespace rtlgen::config {
namespace {

enum class Progress { Waiting, Open, Done };

struct Visit {
  std::size_t definition = 0;
  std::size_t next_use = 0;
};

[[noreturn]] void refuse_cycle(const std::vector<Definition>& definitions,
                               std::span<const Visit> cycle, std::string_view advice) {
  constexpr std::size_t most_shown = 8;
  const Origin& first = definitions[cycle[0].definition].origin;
  std::string route;
  for (const Visit& visit : cycle.first(std::min(cycle.size(), most_shown))) {
    route += definitions[visit.definition].origin.name + " -> ";
  }
  if (cycle.size() > most_shown) route += "... -> ";
  throw UserError(first.location,
                  fmt::format("'{0}' depends on itself: {1}{0}; {2}", first.name, route, advice));
}

}  // namespace

std::vector<std::size_t> order_by_use(const std::vector<Definition>& definitions,
                                      std::string_view advice) {
  std::map<std::string_view, std::size_t> positions;
  for (std::size_t i = 0; i < definitions.size(); ++i) positions[definitions[i].origin.name] = i;

  std::vector<Progress> progress(definitions.size(), Progress::Waiting);
  std::vector<std::size_t> order;
  std::vector<Visit> path;  // not the call stack, which a long chain of signals would exhaust
  const auto enter = [&](std::size_t definition) {
    if (progress[definition] == Progress::Done) return;
    if (progress[definition] == Progress::Open) {
      refuse_cycle(definitions,
                   {std::ranges::find(path, definition, &Visit::definition), path.end()}, advice);
    }
    progress[definition] = Progress::Open;
    path.push_back({definition});
  };
  for (std::size_t start = 0; start < definitions.size(); ++start) {
    enter(start);
    while (!path.empty()) {
      Visit& visit = path.back();
      const std::vector<std::string>& uses = definitions[visit.definition].uses;
      if (visit.next_use == uses.size()) {
        progress[visit.definition] = Progress::Done;
        order.push_back(visit.definition);
        path.pop_back();
      } else if (const auto used = positions.find(uses[visit.next_use++]);
                 used != positions.end()) {
        enter(used->second);
      }
    }
  }
  return order;
}

}  // namespace rtlgen::config
