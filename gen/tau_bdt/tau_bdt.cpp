// The algorithm and its sums are the ATLAS Collaboration's (Athena, Apache 2.0).

#include "tau_bdt.h"

#include "rtlgen/rtlgen.h"

using namespace rtlgen;

namespace {

// Cell energies of 3 x 3 towers in steps of 25 MeV, indexed {eta, phi}. A tower has four cells
// along eta in em1 and em2, and one in the other layers.
struct Cells {
  Array ps, em1, em2, em3, had;
};

constexpr int kCentre = 1;  // the seed tower, in eta and in phi
constexpr int kSeed = 4;    // its place among the nine, counted eta first

// Cells of a layer in the seed's row of phi, and in the rows on both sides of it.
Signal centre(const Array& layer, const Selector& eta) {
  return sum(layer.slice({eta, kCentre}));
}
Signal flanks(const Array& layer, const Selector& eta) {
  return sum(layer.slice({eta, Indices{0, 2}}));
}

Array towers(const Cells& cells) {
  std::vector<Signal> energies;
  for (int phi = 0; phi < 3; ++phi) {
    for (int eta = 0; eta < 3; ++eta) {
      const Slice fine{4 * eta, 4 * eta + 4};
      energies.push_back(cells.ps.at({eta, phi}) + sum(cells.em1.slice({fine, phi})) +
                         sum(cells.em2.slice({fine, phi})) + cells.em3.at({eta, phi}) +
                         cells.had.at({eta, phi}));
    }
  }
  return saturate(Array(energies), "u16").named("tower");
}

// Rings of cells around the seed, in the order that the forest was trained on.
Array features(const Cells& cells, const Signal& seed) {
  const Indices edges{0, 1, 10, 11};
  const Array sums{seed,
                   flanks(cells.em2, edges),
                   centre(cells.em2, Indices{3, 8}),
                   flanks(cells.em2, Indices{4, 7}),
                   centre(cells.had, kCentre),
                   centre(cells.ps, kCentre),
                   centre(cells.em1, Slice{4, 8}),
                   centre(cells.em3, kCentre),
                   flanks(cells.em1, edges),
                   flanks(cells.em2, Slice{5, 7})};
  return saturate(sums, "u16").named("feature");
}

// Ties go one way or the other by direction, so that only one of two equal neighbours is a peak.
Signal is_peak(const Array& tower) {
  return all(tower[kSeed] > tower.slice({Indices{2, 5, 7, 8}})) &
         all(tower[kSeed] >= tower.slice({Indices{0, 1, 3, 6}}));
}

}  // namespace

Graph tau_bdt(const std::filesystem::path& forest) {
  Builder b("tau_bdt");
  const Cells cells{b.input_array("ps", "u16", {3, 3}), b.input_array("em1", "u16", {12, 3}),
                    b.input_array("em2", "u16", {12, 3}), b.input_array("em3", "u16", {3, 3}),
                    b.input_array("had", "u16", {3, 3})};
  const Array bdt_cut = b.parameter_array("bdt_cut", "u8", {3});
  const Array frac_factor = b.parameter_array("frac_factor", "u8", {3});
  const Signal et_min = b.parameter("et_min", "u16");
  const Signal frac_et_max = b.parameter("frac_et_max", "u16");

  const Array tower = towers(cells);
  const Model bdt = Model::load(forest, {.name = "bdt"});
  const Signal score = bdt(features(cells, tower[kSeed]).elements())[0].named("bdt_score");

  const Signal had_et = (centre(cells.had, Slice{}) + flanks(cells.had, kCentre)).named("had_et");
  const Signal em_et = (centre(cells.em1, Slice{4, 8}) + centre(cells.em2, Slice{3, 9}) +
                        flanks(cells.em2, Slice{4, 8}))
                           .named("em_et");
  const Signal total_et = (centre(cells.ps, kCentre) + centre(cells.em1, Slice{2, 10}) +
                           centre(cells.em2, Slice{1, 11}) + flanks(cells.em2, Slice{3, 9}) +
                           centre(cells.em3, kCentre) + had_et)
                              .named("total_et");
  const Signal has_min_et = (total_et >= et_min).named("has_min_et");

  const Signal frac_level = first_true(saturate(8 * had_et, "u16") < frac_factor * em_et);
  const Signal frac_wp = select((total_et >= frac_et_max) | overflows(had_et, "u16"), 3,
                                select(overflows(em_et, "u16"), 0, frac_level));

  b.output("et", select(has_min_et, saturate(total_et, "u16"), 0), {.type = "u16"});
  b.output("et_overflow", overflows(total_et, "u16"), {.type = "u1"});
  b.output("score", score, {.type = "u10"});
  b.output("bdt_wp", first_true((score >> 2) < bdt_cut), {.type = "u2"});
  b.output("frac_wp", frac_wp, {.type = "u2"});
  b.output("is_max", is_peak(tower) & has_min_et, {.type = "u1"});
  return b.finish();
}
