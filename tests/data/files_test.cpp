#include "rtlgen/support/files.h"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

#include "harness/scratch.h"

namespace rtlgen {
namespace {

namespace fs = std::filesystem;
using testing::content_of;

TEST_CASE("a file that cannot be read is blamed on the line that names it") {
  testing::Scratch scratch;
  const fs::path model = scratch.write("model.json", std::string(mebibyte + 1, ' '));
  const std::string error = "a.toml:3: error: ";
  const fs::path typo = scratch / "modle.json";
  CHECK_THROWS_WITH(read_file(typo, {"a.toml", 3}),
                    (error + "cannot read '" + typo.string() +
                     "': No such file or directory; did you mean 'model.json'?")
                        .c_str());
  CHECK_THROWS_WITH(read_file(scratch.path(), {"a.toml", 3}),
                    (error + "'" + scratch.path().string() + "' is a folder, not a file").c_str());
  CHECK_THROWS_WITH(read_file(model, {"a.toml", 3}, mebibyte),
                    (error + "'" + model.string() + "' is larger than the limit of 1 MiB").c_str());
}

TEST_CASE("writing a folder again") {
  testing::Scratch scratch;
  write_folder(scratch.path(), {{"a.v", "1"}, {"old/b.v", "2"}, {"shared/c.v", "3"}});
  scratch.write("shared/notes.txt", "mine");
  const Files before = content_of(scratch.path());

  SUBCASE("removes its own stale files and no others") {
    write_folder(scratch.path(), {{"a.v", "4"}});
    Files after = content_of(scratch.path());
    after.erase(".rtlgen-manifest");
    CHECK(after == Files{{"a.v", "4"}, {"shared/notes.txt", "mine"}});
    CHECK_FALSE(fs::exists(scratch / "old"));
  }
  SUBCASE("does not overwrite the user's file") {
    CHECK_THROWS_WITH(write_folder(scratch.path(), {{"a.v", "4"}, {"shared/notes.txt", "5"}}),
                      ((scratch / "shared/notes.txt").string() +
                       ": error: rtlgen did not write this file and will not overwrite it; move "
                       "it, or choose another folder")
                          .c_str());
    CHECK(content_of(scratch.path()) == before);
  }
  SUBCASE("puts everything back if a rename fails") {
    CHECK_THROWS_AS(write_folder(scratch.path(), {{"a.v", "4"}, {"shared/notes.txt/d.v", "5"}}),
                    UserError);
    CHECK(content_of(scratch.path()) == before);
  }
  SUBCASE("changes nothing if there is no room") {
    rlimit usual{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit small{mebibyte, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &small) == 0);
    CHECK_THROWS_AS(
        write_folder(scratch.path(), {{"a.v", "4"}, {"z.v", std::string(2 * mebibyte, ' ')}}),
        UserError);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(content_of(scratch.path()) == before);
  }
}

TEST_CASE("a damaged manifest cannot reach outside its folder") {
  testing::Scratch scratch;
  scratch.write("precious", "mine");
  write_folder(scratch / "out", {{"a.v", "1"}});
  scratch.write("out/.rtlgen-manifest", scratch.read("out/.rtlgen-manifest") + "../precious\n");
  CHECK_THROWS_AS(write_folder(scratch / "out", {{"a.v", "2"}}), UserError);
  CHECK(scratch.read("precious") == "mine");
}

}  // namespace
}  // namespace rtlgen
