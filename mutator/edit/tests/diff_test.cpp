#include "support/text.hpp"
#include "testing/anchored_project.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;

TEST_CASE("a diff shows whole changed lines and no context") {
  const ScratchProject project;
  project.write("a.c", "{\r\n  if (n > 10) no();\r\n  yes();\r\n}\r\n");
  CHECK(unified_diff(project.mutant({{"a.c", "10) no();\n  yes", "99) no();\n  yes"}})) ==
        "--- a/a.c\n+++ b/a.c\n@@ -2 +2 @@\n-  if (n > 10) no();\n+  if (n > 99) no();\n");
  CHECK(unified_diff(project.mutant({{"a.c", "  yes();\n", ""}})) ==
        "--- a/a.c\n+++ b/a.c\n@@ -3 +2,0 @@\n-  yes();\n");
}

TEST_CASE("git applies a diff to the same result") {
  const auto edits = GENERATE(values<std::vector<Edit>>({
      {{"a", "one\n", ""}, {"a", "four", "4\n4"}, {"b", "x", "y"}},
      {{"a", "o", "0\n", true}},
      {{"a", "two\n", "two "}},
      {{"a", "one", "zero\none"}, {"a", "five", "five\n"}},
      {{"b", "\n", ""}},
      {{"b", "x\n", "x\ny"}},
  }));
  const ScratchProject project;
  project.write("a", "one\ntwo\nthree\nfour\nfive");
  project.write("b", "x\n");
  const Mutant mutant = project.mutant(edits);
  project.write("../patch", unified_diff(mutant));
  project.sh("git init -q && git apply --unidiff-zero ../patch");
  for (const FileChange& change : mutant.changes) {
    CHECK(read_file(project.root / change.source->file) == mutated_bytes(change));
  }
}

TEST_CASE("a diff is bounded and safe to print") {
  const ScratchProject project;
  const std::string lines = replace_all(std::string(5000, '.'), ".", "x\n-\n");
  project.write("many", lines);
  project.write("wide", std::string(9000, 'a') + "\x1b\xFF guard " + std::string(9000, 'b') + "\n");
  const std::string many = unified_diff(project.mutant({{"many", "x", "y", true}}));
  CHECK(many.size() < 2000);
  CHECK_THAT(many, Has("more changes are not shown"));
  CHECK_THAT(unified_diff(project.mutant({{"many", lines, ""}})), Has("-… 9970 lines more"));
  const std::string wide = unified_diff(project.mutant({{"wide", "guard", "broken"}}));
  CHECK(wide.size() < 1000);
  CHECK_THAT(wide, Has("\\x1b\uFFFD guard") && Has(" broken"));
}
