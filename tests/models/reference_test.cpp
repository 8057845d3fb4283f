#include <filesystem>

#include "models/design.h"
#include "rtlgen/data/events.h"
#include "rtlgen/verify/coverage.h"
#include "rtlgen/verify/stimulus.h"

// Models from real libraries and experiments, which are not part of the source tree.

namespace rtlgen::testing {
namespace {

const std::filesystem::path shared = RTLGEN_SOURCE_DIR "/../shared";

void check_against_expected(const std::filesystem::path& folder) {
  INFO(folder.string());
  Design design(Model::load(folder / "model.json"));
  auto inputs = open_file(folder / "inputs.csv");
  auto answers = open_file(folder / "expected.csv");
  CsvReader expected(answers, "expected.csv");
  REQUIRE(expected.next());
  EventReader events(inputs, "inputs.csv", design.built);
  for (Row event; events.read(event);) {
    const Row outputs = design.run_counts(event);
    REQUIRE(expected.next());
    REQUIRE(expected.cells().size() == outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const int fraction_bits = design.built.outputs()[i].type.fraction_bits;
      REQUIRE(std::stod(to_decimal(outputs[i], fraction_bits)) ==
              std::stod(std::string(expected.cells()[i])));
    }
  }
  CHECK_FALSE(expected.next());
}

TEST_CASE("conifer's emulator is matched bit for bit" * doctest::skip(!exists(shared))) {
  for (const char* name : {"conifer_old", "conifer_new_rounding", "conifer_new_saturating"}) {
    check_against_expected(shared / "conformance" / name);
  }
}

TEST_CASE("the benchmark forests give their expected scores" * doctest::skip(!exists(shared))) {
  for (const auto& folder : std::filesystem::directory_iterator(shared / "bench/forests")) {
    check_against_expected(folder);
  }
}

TEST_CASE("generated events cover the benchmark forests" * doctest::skip(!exists(shared))) {
  for (const auto& folder : std::filesystem::directory_iterator(shared / "bench/forests")) {
    INFO(folder.path().string());
    const Graph graph = Design(Model::load(folder.path() / "model.json")).built;
    for (const auto& events :
         {make_covering_stimulus(graph, 100'000, 1), make_full_stimulus(graph, 0, 1)}) {
      const Coverage coverage = measure_coverage(graph, events);
      CHECK(coverage.leaves.possible > 100);
      CHECK(coverage.leaves.is_complete());
      CHECK(coverage.edges.is_complete());
    }
  }
}

TEST_CASE("the score of ATLAS's tau forest fits ten bits" * doctest::skip(!exists(shared))) {
  const Design design(Model::load(shared / "tau/forest.json"));
  CHECK(Type::parse("u10").range().contains(design.range()));
  CHECK(design.type().fraction_bits == 0);
  CHECK(design.error_bound() == 0);
}

}  // namespace
}  // namespace rtlgen::testing
