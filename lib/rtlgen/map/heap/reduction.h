#pragma once

#include "rtlgen/map/heap/plan.h"

namespace rtlgen::map {

/// What a pass does with one column.
struct Rule {
  static constexpr int kAnyNumber = 1 << 20;
  static constexpr Time kEndless = Time{1} << 50;

  /// Chains are smaller than counters made of bare LUTs, and slower. They get the earliest dots.
  int most_chains = kAnyNumber;
  bool wasteful = false;  // whether to use adders that remove few dots for their size
  int height = 3;         // the column is left alone once it is this low
  Time patience = 0;  // how long to wait for more dots, once some column has enough for an adder
};

/// One sweep over the columns of a heap, from the lowest, with a rule for each.
using Pass = std::vector<Rule>;

/// A heap part of the way to one row, with the sites that it has cost so far.
class Reduction {
 public:
  /// Adders are appended to `record`, if there is one.
  Reduction(const HeapShape& shape, const Clock& clock, std::vector<Adder>* record);

  /// Returns whether the pass found anything to add.
  bool run(const Pass& pass);
  /// Sums what is left on one chain. Returns false, with nothing changed, if that is too much.
  bool finish();

  [[nodiscard]] const std::vector<std::vector<Dot>>& columns() const { return columns_; }
  [[nodiscard]] double sites() const { return sites_; }
  [[nodiscard]] int dot_count() const { return next_id_; }
  [[nodiscard]] bool can_finish() const;
  [[nodiscard]] int height() const;
  [[nodiscard]] Time latest() const;

 private:
  struct OpenChain;
  class Sweep;

  [[nodiscard]] bool drops_carries(int column) const;
  Time time_final_chain(int first, Time cycle, std::vector<Time>& sums) const;
  void keep(Adder adder);

  const HeapShape* shape_;
  const Clock* clock_;
  std::vector<Adder>* record_;
  std::vector<std::vector<Dot>> columns_;  // each in order of time
  double sites_ = 0;
  DotId next_id_ = 0;
};

}  // namespace rtlgen::map
