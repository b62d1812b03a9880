#include <cstdlib>

#include "runner/workspace/journal.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/overlay_support.hpp"
#include "runner/workspace/stamps.hpp"
#include "support/hash.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

namespace {

Journal sample_journal() {
  return {.root = "sub",
          .run_token = "token",
          .edits = {{"a.c", std::string("x\0\n3:y", 6), "mutant"}},
          .touched = {{"a.c", "digest", FileTime(5s)}, {"b.c", "digest", std::nullopt}},
          .rebuilds = {{"make", 9s, false}}};
}

}  // namespace

TEST_CASE("a journal reads back whole") {
  const Journal read = parse_journal(serialize(sample_journal()));
  CHECK(read.root == "sub");
  CHECK(read.edits.at(0).original == sample_journal().edits[0].original);
  CHECK(read.touched.at(0).old_mtime == FileTime(5s));
  CHECK_FALSE(read.touched.at(1).old_mtime);
  CHECK(read.rebuilds.at(0).timeout == 9s);
  CHECK_FALSE(read.rebuilds.at(0).must_pass);
}

TEST_CASE("version 1 of the journal keeps its bytes") {
  const std::string fields =
      "1:.\n1:t\n1:1\n3:a.c\n1:o\n1:m\n1:1\n3:a.c\n1:d\n1:1\n1:5\n1:1\n4:make\n1:9\n1:1\n1:1\n1:6\n2:42\n";
  const Journal journal{
      ".", "t", {{"a.c", "o", "m"}}, {{"a.c", "d", FileTime(5ns)}}, {{"make", 9ms, true, FileTime(6ns)}}, 42};
  CHECK(serialize(journal) == "reproof journal 1\n" + sha256(fields) + "\n" + fields);
}

TEST_CASE("a journal that is cut or changed anywhere is refused") {
  const std::string whole = serialize(sample_journal());
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    CHECK_THROWS_AS(parse_journal(changed), Error);
    CHECK_THROWS_AS(parse_journal(whole.substr(0, at)), Error);
  }
}

TEST_CASE("a journal cannot name a file outside the project") {
  Journal journal = sample_journal();
  journal.edits[0].file = GENERATE("/etc/motd", "../a.c", "x/../../a.c", "../top/a.c");
  CHECK_THROWS_WITH(parse_journal(serialize(journal)), Has("outside the project"));
}

TEST_CASE("a torn write is recognised, and an edit is not") {
  const std::string original(10'000, 'o');
  const std::string mutant(5'000, 'm');
  CHECK(is_made_of(mutant, original, mutant));
  CHECK(is_made_of(mutant + original.substr(5'000), original, mutant));
  CHECK(is_made_of(mutant.substr(0, 4096) + original.substr(4096), original, mutant));
  CHECK(is_made_of(original.substr(0, 8192), original, mutant));
  CHECK_FALSE(is_made_of(mutant + "x", original, mutant));
  CHECK_FALSE(is_made_of("x" + mutant.substr(1), original, mutant));
  CHECK_FALSE(is_made_of("", original, mutant));
  CHECK(is_made_of("bb", "aa", "bb"));
  CHECK(is_made_of("aa", "aa", "bb"));
}

TEST_CASE("two versions of one size never share a second") {
  const FileTime now(100'500ms);
  Stamps stamps;
  stamps.saw("f", "aa", now - 100ms);
  CHECK(stamps.next("f", "longer", now) == now);
  CHECK(stamps.next("f", "aa", now) == now);
  CHECK(stamps.next("f", "bb", now) == FileTime(101s));
  CHECK(stamps.next("f", "aa", now) == FileTime(102s));
  CHECK(stamps.next("g", "bb", now) == now);
}

TEST_CASE("only a mount below a folder is nested in it") {
  const std::string mounts =
      "1 0 8:1 / / rw - ext4 a rw\n2 1 8:2 / /p rw - ext4 b rw\n3 1 0:9 / /q/a\\040b rw - tmpfs c rw\n";
  CHECK(find_nested_mount(mounts, {"/p"}).empty());
  CHECK(find_nested_mount(mounts, {"/p", "/q"}) == "/q/a b");
}

TEST_CASE("a linked work tree has its own git directory") {
  const TempDir folder;
  write_file(folder.path() / "store/HEAD", "ref: refs/heads/main\n");
  write_file(folder.path() / "tree/.git", "gitdir: ../store\n");
  fs::create_directory(folder.path() / "tree/sub");
  const Project project = open_project(folder.path() / "tree/sub");
  CHECK(project.top == folder.path() / "tree");
  CHECK(journal_place(project).file == folder.path() / "store/reproof/journal");
}

TEST_CASE("build outputs are covered by the narrowest folders that hold them") {
  const TempDir home;
  ::setenv("HOME", home.path().c_str(), 1);
  const Project project{"/srv/work/repo/lib", "/srv/work/repo", std::nullopt};
  using Paths = std::vector<fs::path>;
  CHECK(folders_holding({"/srv/work/out/debug/a/x.o", "/srv/work/out/debug/t", "/opt/gen/y"}, project) ==
        Paths{"/opt/gen", "/srv/work/out/debug"});
  CHECK(folders_holding({"/srv/work/repo/t", "/srv/work/repo/out/t.o"}, project) == Paths{"/srv/work/repo"});
  CHECK(folders_holding({home.path() / ".cache/tool/4/f/x"}, project) == Paths{home.path() / ".cache/tool"});
  CHECK(is_common_folder(folders_holding({"/tmp/t"}, project).at(0), project));
  CHECK(is_common_folder(folders_holding({"/srv/work/t"}, project).at(0), project));
}

TEST_CASE("a translation resembles its source, and a log does not") {
  const std::string source = "export function admit(count: number): boolean { return count <= limit; }";
  CHECK(resembles("function admit(count){return count<=limit}export{admit}", source));
  CHECK(resembles(
      source,
      "// Licensed under some terms which are longer than this short code itself could ever become\n" +
          source));
  CHECK_FALSE(resembles("ok 1 - admit keeps the limit", source));
}
