#include "mutator/limits.hpp"
#include "support/text.hpp"
#include "testing/anchored_project.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;
using namespace std::string_literals;

TEST_CASE("a cell needs an edit, and an edit needs an anchor") {
  const ScratchProject project;
  project.write("a", "x");
  CHECK(project.problem({}).message == "the cell has no edit");
  const MutantProblem empty = project.problem({{"a", "", "y"}});
  CHECK(empty.kind == MutantProblem::Kind::Fixture);
  CHECK_THAT(empty.message, Has(R"("find" is empty)"));
}

TEST_CASE("a file without a line end gets LF") {
  const ScratchProject project;
  project.write("a", "x");
  CHECK(mutated_bytes(project.mutant({{"a", "x", "y\nz"}}).changes.at(0)) == "y\nz");
}

TEST_CASE("the file's encoding is blamed only where it can be the cause") {
  const ScratchProject project;
  project.write("latin1", "caf\xE9 noir");
  CHECK(project.problem({{"latin1", "noire", ""}}).message.ends_with("; copy the text from the file again"));
  project.write("big-endian", "\xFE\xFF\0i\0f"s);
  CHECK_THAT(project.problem({{"big-endian", "if", ""}}).message, Has("UTF-16"));
}

TEST_CASE("an edit may reach its limits") {
  const ScratchProject project;
  project.write("many", std::string(limits::occurrences, 'x'));
  CHECK(project.mutant({{"many", "x", "y", true}}).changes.at(0).splices.size() == limits::occurrences);
  project.write("few", std::string(64, 'x'));
  const std::string replace(limits::target_bytes / 64, 'y');
  CHECK(project.mutant({{"few", "x", replace, true}}).changes.at(0).splices.size() == 64);
}

TEST_CASE("a diff leaves out lines whose edits undo each other") {
  const ScratchProject project;
  project.write("a", "bc\nd\n");
  CHECK(unified_diff(project.mutant({{"a", "b", ""}, {"a", "c", "bc"}, {"a", "d", "e"}})) ==
        "--- a/a\n+++ b/a\n@@ -2 +2 @@\n-d\n+e\n");
}

TEST_CASE("a diff starts no hunk and no file after 80 lines") {
  const ScratchProject project;
  // Two lines name the file, and each of these changes takes three.
  const std::string changes = replace_all(std::string(26, '.'), ".", "x\n");
  project.write("a", changes + "last\n");
  project.write("b", "last\n");
  const Edit filling{"a", "x", "y", true};
  const std::string full = unified_diff(project.mutant({filling}));
  REQUIRE(split_lines(full).size() == 80);
  for (const char* file : {"a", "b"}) {
    CHECK(unified_diff(project.mutant({filling, {file, "last", ""}})) ==
          full + "… more changes are not shown\n");
  }
}
