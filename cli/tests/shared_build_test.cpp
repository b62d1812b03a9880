// Written cells in C and C++ share one build, and get the verdicts of separate ones.

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string library = R"(static const int most = 10;
int admit(int n) {
  static int calls;
  if (n > most) goto refuse;
  return ++calls > 0;
refuse:
  return 0;
}
int line(int skip) { if (skip) return 0; return __LINE__; }
int unused(int n) { return n + 1; })";

const std::string checks = R"(check("limit", !admit(11)); check("line", line(0) == 10 && !line(1));)";

SampleCell in_library(const ScannedProject& project, const std::string& find, const std::string& replace,
                      const std::string& label = "limit") {
  return {find, replace, label, project.library_file};
}

std::vector<SampleCell> four_kills(const ScannedProject& project) {
  std::vector<SampleCell> cells;
  for (const char* more : {"1", "2", "3", "4"})
    cells.push_back(in_library(project, "n > most", std::string("n > most + ") + more));
  return cells;
}

Keys counted_builds() {
  return {{"build", json_string("make | grep -e '-c lib' >> $OUTSIDE/compiled; make")},
          {"command", json_string("./t")}};
}

std::size_t compilations(const ScannedProject& project) {
  return split_lines(read_file(project.outside / "compiled")).size();
}

}  // namespace

TEST_CASE("written cells share one build, and leave nothing of it") {
  const auto language = GENERATE(ScannedProject::Language::C89, ScannedProject::Language::Cpp20);
  const std::string isolation = GENERATE("auto", "copy", "in-place");
  const ScannedProject project(library, "int admit(int), line(int), unused(int);", checks, language);
  std::vector<SampleCell> cells = four_kills(project);
  cells.push_back(in_library(project, "if (skip)", "if (skip && 0)", "line"));
  project.fixture(cells, counted_builds());
  project.commit();
  CHECK(project.run({"--isolation", isolation, "-j1"}).grades() == Words(5, "KILLED"));
  CHECK(compilations(project) <= 3);
  CHECK(project.sh("test -z \"$(git status --porcelain)\" && make -s && ./t && ! grep -q reproof_on t") == 0);
}

TEST_CASE("a shared build changes no verdict") {
  const ScannedProject project(library, "int admit(int), line(int), unused(int);", checks);
  std::vector<SampleCell> cells = four_kills(project);
  cells.insert(cells.end(),
               {in_library(project, "n > most", "n >"),
                // Only by itself does it leave the parameter unused, which is an error here.
                in_library(project, "if (skip) return 0;", "", "line"),
                in_library(project, "if (skip) return 0;", "/* if (skip) return 0; */", "line"),
                in_library(project, "static int calls;", "static int calls; int n = 0;"),
                in_library(project, "most = 10", "most = 11"),
                in_library(project, "if (skip)", "if (skip > 0)", "line"),
                in_library(project, "n + 1", "n + 2"), in_library(project, "if (skip)", "if (!skip)")});
  project.fixture(cells, counted_builds());
  const Outcome outcome = project.run({"--isolation", GENERATE("auto", "in-place")});
  CHECK(outcome.grades() == Words{"KILLED", "KILLED", "KILLED", "KILLED", "ERROR build-failed",
                                  "ERROR build-failed", "ERROR build-failed", "ERROR build-failed", "KILLED",
                                  "SURVIVED reached", "UNREACHED", "WRONG-RED"});
  CHECK_THAT(outcome.text, Has("one build for 7 cells: green"));
}

TEST_CASE("a cell that compiles only beside its original is no kill") {
  const ScannedProject project(
      "int admit(int n, int m) {\n  int k = n + m;\n  return k < 11;\n}\n"
      "int reset(int m) { int k = m > 5; m = 3; return k; }",
      "int admit(int, int), reset(int);", R"(check("limit", !admit(9, 2) && reset(6));)");
  std::vector<SampleCell> cells;
  for (const char* other : {"n - m", "n && m", "n < m", "n & m"})
    cells.push_back(in_library(project, "n + m", other));
  for (const char* again : {"int k = n + 0 * m, m = 0; k += m;", "int **m = 0, k = n + !m;",
                            "int (*m)(void) = 0; int k = n + !m;"})
    cells.push_back(in_library(project, "int k = n + m;", again));
  cells.push_back(in_library(project, "k = n + m;\n  return k", "m = n;\n  return m"));
  cells.push_back(in_library(project, "m > 5", "0"));
  project.fixture(cells, counted_builds());
  const Outcome outcome = project.run();
  Words expected(4, "KILLED");
  expected.resize(9, "ERROR build-failed");
  CHECK(outcome.grades() == expected);
  CHECK_THAT(outcome.text, Has("one build for 4 cells: green"));
}

TEST_CASE("a suite that fails with the switches in gets separate builds") {
  const ScannedProject project(library, "int admit(int), line(int), unused(int);", checks);
  project.fixture(four_kills(project), {{"build", json_string("make")},
                                        {"command", json_string("! grep -q pragma lib.c && ./t")}});
  const Outcome outcome = project.run();
  CHECK(outcome.grades() == Words(4, "KILLED"));
  CHECK_THAT(outcome.text, Has("so each gets its own"));
}
