#include "rtlgen/optimise/share_sums.h"

#include <algorithm>
#include <map>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>

#include "rtlgen/graph/rebuilder.h"
#include "rtlgen/optimise/demand.h"

namespace rtlgen {
namespace {

/// A sum with the sums inside it written out.
struct Flat {
  std::map<NodeId, Integer> weights;
  Integer offset;
};

/// The flat form of each Sum that is still read once the others have been written out.
std::map<NodeId, Flat> flatten(const Graph& graph) {
  constexpr std::size_t kLongestCopied = 64;
  std::vector<int> readers = live_readers(graph);
  std::map<NodeId, Flat> flats;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const auto* sum = graph[id].as<op::Sum>();
    if (sum == nullptr) continue;
    Flat flat{{}, sum->offset};
    for (std::size_t i = 0; i < sum->weights.size(); ++i) {
      const NodeId operand = graph[id].operands[i];
      const Integer& weight = sum->weights[i];
      const auto inner = flats.find(operand);
      // Any weight but a shift would multiply the adders of every term inside.
      if (inner == flats.end() || !is_shift(weight) ||
          (readers[operand] > 1 && inner->second.weights.size() > kLongestCopied)) {
        flat.weights[operand] += weight;
        continue;
      }
      flat.offset += weight * inner->second.offset;
      const bool is_last_reader = --readers[operand] == 0;
      if (is_last_reader && weight == 1 && flat.weights.size() < inner->second.weights.size()) {
        std::swap(flat.weights, inner->second.weights);
        for (const auto& [term, its_weight] : inner->second.weights)
          flat.weights[term] += its_weight;
      } else {
        for (const auto& [term, its_weight] : inner->second.weights) {
          flat.weights[term] += weight * its_weight;
          if (!is_last_reader) ++readers[term];
        }
      }
      if (is_last_reader) flats.erase(inner);
    }
    flats[id] = std::move(flat);
  }
  return flats;
}

using TermId = std::size_t;
using SumId = std::size_t;
using Terms = std::vector<TermId>;  // ascending

/// A weighted node, or a partial sum.
struct Term {
  NodeId node = 0;
  Integer weight = 1;
  std::optional<SumId> partial;
  Integer span;  // its greatest value less its least
  int depth = 0;
  std::vector<SumId> readers;
};

struct SharedSum {
  Terms terms;
  Demand demand;
  bool has_offset = false;
  int depth_above = 0;  // the partial sums between this one and the user's
};

/// Greedily takes out whichever overlap of two sums saves the most.
class Sharer {
 public:
  explicit Sharer(int depth) : depth_(depth) {}

  SumId add(const Graph& graph, const Flat& flat, Demand demand) {
    SharedSum sum{{}, demand, flat.offset != 0};
    for (const auto& [node, weight] : flat.weights) {
      const auto [place, is_new] = term_ids_.emplace(std::pair(node, weight), terms.size());
      const Range& range = graph[node].range;
      if (is_new) terms.push_back({node, weight, {}, (range.hi - range.lo) * abs(weight)});
      sum.terms.push_back(place->second);
    }
    std::ranges::sort(sum.terms);
    return enlist(std::move(sum));
  }

  void run() {
    for (SumId id = 0; id < sums.size(); ++id) offer_overlaps(id);
    while (!offers_.empty()) {
      const auto [promised, a, b] = offers_.top();
      offers_.pop();
      const Terms common = overlap(a, b);
      const double actual = saving(common);
      if (actual >= promised) {
        take_out(common);
      } else if (actual > 0) {
        offers_.emplace(actual, a, b);
      }
    }
  }

  std::vector<Term> terms;
  std::vector<SharedSum> sums;

 private:
  SumId enlist(SharedSum sum) {
    for (const TermId term : sum.terms) terms[term].readers.push_back(sums.size());
    sums.push_back(std::move(sum));
    return sums.size() - 1;
  }

  [[nodiscard]] Terms overlap(SumId a, SumId b) const {
    Terms common;
    std::ranges::set_intersection(sums[a].terms, sums[b].terms, std::back_inserter(common));
    std::erase_if(common, [&](TermId term) { return terms[term].depth >= depth_; });
    return common;
  }

  [[nodiscard]] Term partial_of(const Terms& common) const {
    Term partial;
    for (const TermId term : common) {
      partial.span += terms[term].span;
      partial.depth = std::max(partial.depth, terms[term].depth + 1);
    }
    return partial;
  }

  [[nodiscard]] std::vector<SumId> readers_of(const Terms& common, int depth) const {
    std::vector<SumId> readers;
    std::ranges::copy_if(terms[common[0]].readers, std::back_inserter(readers), [&](SumId id) {
      return sums[id].depth_above + depth <= depth_ &&
             std::ranges::includes(sums[id].terms, common);
    });
    return readers;
  }

  /// Adding a bit takes half a site, and ORing it into an overflow flag a fifth.
  static double sites_to_add(const Term& term, Demand demand) {
    const int top = bit_length(term.span);
    const int bottom = term.weight == 0 ? top : static_cast<int>(lsb(abs(term.weight)));
    const int added = std::max(0, std::min(top, demand.low_bits) - bottom);
    return 0.5 * added + (demand.overflow ? 0.2 * std::max(0, top - bottom - added) : 0);
  }

  [[nodiscard]] double saving(const Terms& common) const {
    if (common.size() < 2) return 0;
    const Term partial = partial_of(common);
    double total = 0;
    double dearest = 0;
    double overhead = 1;
    // A last two-input adder removes half as many bits for its size as any other.
    if (common.size() == 2) overhead += 0.5 * bit_length(partial.span);
    for (const SumId id : readers_of(common, partial.depth)) {
      double saved = -sites_to_add(partial, sums[id].demand);
      for (const TermId term : common) saved += sites_to_add(terms[term], sums[id].demand);
      total += saved;
      dearest = std::max(dearest, saved);
      if (sums[id].terms == common && !sums[id].has_offset) overhead = 0;
    }
    return total - dearest - overhead;
  }

  void offer_overlaps(SumId id) {
    constexpr std::size_t kPartnersTried = 24;
    std::vector<std::pair<SumId, int>> partners;
    shared_terms_.resize(sums.size());
    for (const TermId term : sums[id].terms) {
      for (const SumId other : terms[term].readers) {
        if (other != id && shared_terms_[other]++ == 0) partners.emplace_back(other, 0);
      }
    }
    for (auto& [other, count] : partners) count = std::exchange(shared_terms_[other], 0);
    std::ranges::stable_sort(partners, std::greater<>(), &std::pair<SumId, int>::second);
    partners.resize(std::min(partners.size(), kPartnersTried));
    for (const auto& [other, count] : partners) {
      const double saved = count > 1 ? saving(overlap(id, other)) : 0;
      if (saved > 0) offers_.emplace(saved, id, other);
    }
  }

  void take_out(const Terms& common) {
    Term partial = partial_of(common);
    partial.readers = readers_of(common, partial.depth);
    SharedSum inner{common};
    for (const SumId id : partial.readers) {
      SharedSum& sum = sums[id];
      inner.demand = either(inner.demand, sum.demand);
      inner.depth_above = std::max(inner.depth_above, sum.depth_above + 1);
      std::erase_if(sum.terms,
                    [&](TermId term) { return std::ranges::binary_search(common, term); });
      sum.terms.push_back(terms.size());
      for (const TermId term : common) std::erase(terms[term].readers, id);
    }
    partial.partial = enlist(std::move(inner));
    terms.push_back(partial);
    // Earlier offers still stand for the other readers, and will be priced afresh.
    constexpr std::size_t kReadersRevisited = 6;
    partial.readers.resize(std::min(partial.readers.size(), kReadersRevisited));
    for (const SumId id : partial.readers) offer_overlaps(id);
    offer_overlaps(*partial.partial);
  }

  int depth_;
  std::vector<int> shared_terms_;  // scratch, by sum; all zero between uses
  std::map<std::pair<NodeId, Integer>, TermId> term_ids_;
  std::priority_queue<std::tuple<double, SumId, SumId>> offers_;
};

/// Writes the shared sums into a new graph, each partial sum just before its first reader.
class SumWriter {
 public:
  SumWriter(const Sharer& sharer, const Rebuilder& rebuilder, Graph& graph)
      : sharer_(sharer), rebuilder_(rebuilder), graph_(graph) {}

  NodeId write(SumId id, const Integer& offset, const Location& location) {
    op::Sum sum{{}, offset};
    std::vector<NodeId> operands;
    for (const TermId term_id : sharer_.sums[id].terms) {
      const Term& term = sharer_.terms[term_id];
      if (term.weight == 0) continue;
      if (term.partial && !partials_.contains(term_id)) {
        partials_[term_id] = write(*term.partial, 0, location);
      }
      operands.push_back(term.partial ? partials_[term_id] : rebuilder_[term.node]);
      sum.weights.push_back(term.weight);
    }
    if (operands.size() == 1 && sum.weights[0] == 1 && offset == 0) return operands[0];
    return graph_.add(std::move(sum), std::move(operands), {"", location});
  }

 private:
  const Sharer& sharer_;
  const Rebuilder& rebuilder_;
  Graph& graph_;
  std::map<TermId, NodeId> partials_;
};

}  // namespace

Graph share_sums(const Graph& graph, int depth) {
  const std::map<NodeId, Flat> flats = flatten(graph);
  const std::vector<Demand> demand = demands(graph);
  Sharer sharer(depth);
  std::map<NodeId, SumId> sum_ids;
  for (const auto& [id, flat] : flats) sum_ids[id] = sharer.add(graph, flat, demand[id]);
  sharer.run();

  Graph result(graph.origin());
  Rebuilder rebuilder(graph, result);
  SumWriter writer(sharer, rebuilder, result);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (flats.contains(id)) {
      rebuilder.replace(id,
                        writer.write(sum_ids[id], flats.at(id).offset, graph[id].origin.location));
    } else if (graph[id].as<op::Sum>() == nullptr) {
      rebuilder.copy(id);
    }
  }
  rebuilder.finish();
  return result;
}

}  // namespace rtlgen
