#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <map>
#include <optional>
#include <vector>

#include "rtlgen/map/clock.h"

namespace rtlgen::map {

using DotId = int;

/// A bit in a heap, as far as planning cares.
struct Dot {
  Time time = 0;
  DotId id = 0;
  int loads = 0;  // the readers that it has outside the heap
  bool is_one = false;

  auto operator<=>(const Dot&) const = default;
};

/// One counter or one carry chain. Its outputs have the weights of `column` and those above.
struct Adder {
  /// A chain position adds `direct` to the parity of `counted`. Two or three counted dots leave
  /// their carry in `side_carry`; four or five leave theirs to the next position, which is empty.
  struct Position {
    boost::container::static_vector<DotId, 6> counted;
    std::optional<DotId> direct;
    std::optional<DotId> side_carry;
  };

  int column = 0;
  bool on_chain = true;
  bool carry_in = false;
  boost::container::small_vector<Position, 2> positions;  // a counter has one, with only `counted`
  boost::container::small_vector<DotId, 20> outputs;
};

struct HeapShape {
  std::vector<std::vector<Dot>> columns;  // dots are numbered from 0
  int lowest_read = 0;                    // the result's bits below this one go unread
  bool carries_read = false;              // whether carries out of the top column are read

  auto operator<=>(const HeapShape&) const = default;
};

struct HeapPlan {
  std::vector<Adder> adders;                 // each after those that it reads
  std::vector<std::optional<DotId>> result;  // for each column
  int dot_count = 0;
};

/// Searches for the adders that sum a heap at the lowest cost in sites and time. It remembers its
/// plans, because designs repeat themselves and each is mapped many times.
class HeapPlanner {
 public:
  /// The more heaps a design has, the less work goes into each.
  HeapPlanner(Clock clock, int heap_count) : clock_(std::move(clock)), heap_count_(heap_count) {}

  const HeapPlan& plan(const HeapShape& shape, Price price);

 private:
  Clock clock_;
  int heap_count_;
  std::map<std::pair<Price, HeapShape>, HeapPlan> plans_;
};

}  // namespace rtlgen::map
