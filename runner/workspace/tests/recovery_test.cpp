// Recovery from a journal, without a run: cli/tests/crash_test.cpp kills real ones.

#include "runner/workspace/recovery.hpp"

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

namespace {

using Words = std::vector<std::string>;

/// A tree whose run died with a mutant in a.c. Its journal has no tree id, so no process is looked for.
struct DeadRun {
  DeadRun() {
    write_file(file, "mutant");
    write_file(place.file, serialize(journal));
  }

  void recover() {
    reproof::recover(place, journal, [this](const Job& job) {
      rebuilds.push_back(job.line + " of " + read_file(file));
      mtime_at_rebuild = mtime_of(file);
      return JobEnding{.status = {.code = build_exit}};
    });
  }

  TempDir folder;
  fs::path file = folder.path() / "a.c";
  JournalPlace place{folder.path() / "state/journal", folder.path()};
  FileTime old_mtime{1000s};
  Journal journal{.root = ".",
                  .run_token = "no run has this token",
                  .edits = {{"a.c", "the original", "mutant"}},
                  .touched = {{"a.c", sha256("the original"), old_mtime}},
                  .rebuilds = {{"build", 9s}, {"suite", 9s, false}}};
  int build_exit = 0;
  Words rebuilds;
  FileTime mtime_at_rebuild;
};

}  // namespace

TEST_CASE_METHOD(DeadRun, "recovery restores the original and rebuilds from it") {
  recover();
  CHECK(read_file(file) == "the original");
  CHECK(rebuilds == Words{"build of the original", "suite of the original"});
  CHECK_FALSE(fs::exists(place.file));
}

TEST_CASE_METHOD(DeadRun, "recovery gives back the old mtime only after the rebuild") {
  recover();
  CHECK(mtime_at_rebuild > old_mtime);
  CHECK(mtime_of(file) == old_mtime);
}

TEST_CASE_METHOD(DeadRun, "recovery leaves a later edit alone, and saves the original") {
  write_file(file, "the user's work");
  CHECK_THROWS_WITH(recover(), Has("a.c was edited"));
  CHECK(read_file(file) == "the user's work");
  CHECK(read_file(folder.path() / "state/originals/a.c") == "the original");
  CHECK(rebuilds.empty());
  CHECK(fs::exists(place.file));
}

TEST_CASE_METHOD(DeadRun, "recovery keeps the journal when the rebuild fails") {
  build_exit = 2;
  CHECK_THROWS_WITH(recover(), Has("the rebuild `build` failed"));
  CHECK(fs::exists(place.file));
  CHECK(mtime_of(file) > old_mtime);
}

TEST_CASE_METHOD(DeadRun, "recovery runs no suite after a failed build") {
  build_exit = 2;
  CHECK_THROWS_AS(recover(), Error);
  CHECK(rebuilds == Words{"build of the original"});
}
