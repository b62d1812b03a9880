#include "mutator/tests/project.hpp"
#include "support/text.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;

namespace {

Captured check(const Project& project, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {(testing::bin_dir() / "reproof").string(), "check"});
  return capture({.argv = arguments, .directory = project.root});
}

}  // namespace

TEST_CASE("check passes sound fixtures, and runs and writes nothing") {
  const Project project;
  project.write("sub/a.c", "x");
  project.write("sub/a.mutations.json", fixture_with(R"("build": "touch built", "setup": "touch set",)"));
  const Captured result = check(project, {"--cwd", "sub", "a.mutations.json", "./a.mutations.json"});
  CHECK(result.status.success());
  CHECK(result.output == "1 fixture, 1 cell: no faults\n");
  CHECK(std::distance(fs::recursive_directory_iterator(project.root), {}) == 3);
}

TEST_CASE("check reports every fault of every fixture") {
  const Project project;
  project.write("a.c", "x\nlimit = 10\nx\n");
  project.write("a.mutations.json", R"({"command": "t", "mutations": [
{"file": "a.c", "find": "x", "replace": "y", "expectRed": "r"},
{"file": "a.c", "find": "limit = 11", "replace": "", "expectred": "r"},
{"file": "a.c", "find": "10", "replace": "", "expectRed": "r"}]})");
  const Captured finding = check(project);
  CHECK(finding.status.code == 1);
  CHECK_THAT(finding.output,
             Has(R"(a.mutations.json:2:17: "find" occurs 2 times in a.c, on lines 1, 3)") &&
                 Has(R"(a.mutations.json:3:54: unknown key "expectred")") &&
                 Has(R"(a.mutations.json:3:17: "find" is not in a.c: the nearest is line 2)") &&
                 Has("1 fixture, 3 cells: 2 faulty cells\n"));

  project.write("0.mutations.json", "{");
  project.write("mutations/b.json", fixture_with(R"("sute": "t", "minTicks": "3",)"));
  const Captured unusable = check(project);
  CHECK(unusable.status.code == 2);
  CHECK(split_lines(unusable.output).size() == 8);
  CHECK_THAT(unusable.output, Has("3 fixtures, 4 cells: 2 unusable fixtures, 3 faulty cells\n"));
}

TEST_CASE("check compiles the progress pattern") {
  const Project project;
  project.write("a.c", "x");
  project.write("good.mutations.json", fixture_with(R"("progressPattern": "^[ \\t]*[✓✗]",)"));
  CHECK(check(project).status.success());
  project.write("bad.mutations.json", fixture_with(R"("progressPattern": "^  [ok",)"));
  const Captured result = check(project);
  CHECK(result.status.code == 2);
  CHECK_THAT(result.output, Has("bad.mutations.json:1:2: ") && Has("[ok") && Has("1 unusable fixture"));
}

TEST_CASE("check warns of a suite file that is gone") {
  const Project project;
  project.write("a.c", "x");
  project.write("a.mutations.json", fixture_with(R"("suite": ["a.c", "moved.c"],)"));
  const Captured result = check(project);
  CHECK(result.status.success());
  CHECK_THAT(result.output, Has(R"(a.mutations.json: warning: "suite" names "moved.c")") && !Has("\"a.c\""));
}

TEST_CASE("check takes the command that run would be given") {
  const Project project;
  project.write("a.c", "x");
  project.write("a.mutations.json", R"({"mutations": [{)" + sound_cell + "}]}");
  CHECK(check(project).status.code == 2);
  CHECK(check(project, {"--command", "t"}).status.success());
}

TEST_CASE("check does not pass when it has nothing to check") {
  const Project project;
  const auto [arguments, message] = GENERATE(values<std::pair<std::vector<std::string>, std::string>>({
      {{}, "there is no *.mutations.json"},
      {{"gone.json"}, "cannot read gone.json"},
      {{"--cwd", "gone"}, "gone is not a folder"},
      {{"--nonsense"}, "--nonsense"},
  }));
  const Captured result = check(project, arguments);
  CHECK(result.status.code == 2);
  CHECK_THAT(result.output + result.errors, Has(message));
}

TEST_CASE("check prints the suggestion") {
  const Project project;
  project.write("b.c", "if (size >\n limit) return;\n");
  project.write(
      "a.mutations.json",
      fixture_with("", R"("file": "a.c", "find": "size > limit", "replace": "0", "expectRed": "r")"));
  const Captured result = check(project);
  CHECK(result.status.code == 1);
  CHECK_THAT(result.output,
             Has(R"(the guard is now at b.c:1; write "file": "b.c", "find": "size >\n limit")"));
}

TEST_CASE("check guesses at the nearest line only if it cannot say where the guard is") {
  const Project project;
  project.write("a.c", "if (size > 3) return;\n");
  project.write("b.c", "if (size > limit) return;\n");
  project.write(
      "a.mutations.json",
      fixture_with("", R"("file": "a.c", "find": "size > limit", "replace": "0", "expectRed": "r")"));
  CHECK_THAT(check(project).output,
             Has("\"find\" is not in a.c\n") && Has("is now at b.c:1") && !Has("nearest") && !Has("again"));
  project.write("c.c", "if (size > limit) return;\n");
  CHECK_THAT(check(project).output, Has("the nearest is line 1") && Has("may now be at"));
}
