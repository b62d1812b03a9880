// Written cells in Go share one build, and get the verdicts of separate ones.

#include <random>

#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

Files guarded_module() {
  return {{"go.mod", "module m\ngo 1.18\n"},
          {"m.go", R"(package m
import ("errors"; "fmt"; "runtime"; "strings")
var Loaded = atLoad(3)
func atLoad(n int) int { if n > 2 { return 1 }; return 0 }
func Admit(n int) bool {
	if n > 10 { return false }
	return true
}
func Line(skip bool) int {
	_, _, line, _ := runtime.Caller(0)
	if skip { return 0 }
	return line
}
func Trim(s string) string { return strings.TrimSpace(s) }
func Local(n int) int { most := 5; if n > most { return 0 }; return n }
func Ends(n int) int { if n > 6 { return 0 }; return n /* ends */ }
func Vetted(n int) string { return fmt.Sprintf("%d", n) }
func Labelled(n int) int { again: if n > 7 { n--; goto again }; return n }
func Result(n int) (err error) {
	defer func() { if err != nil { seen = true } }()
	m, err := n, errors.New("e")
	if m > 8 && err != nil { seen = false }
	return nil
}
var seen bool
)"},
          {"m_test.go", R"(package m
import "testing"
func TestLoad(t *testing.T) { if Loaded != 1 { t.Fatal() } }
func TestLimit(t *testing.T) { if Admit(11) { t.Fatal() } }
func TestLine(t *testing.T) { if Line(false) != 10 { t.Fatal() } }
func TestRest(t *testing.T) {
	if Line(true) != 0 || Trim(" ") != "" || Local(9) != 0 || Ends(9) != 0 || Vetted(1) != "1" || Labelled(9) != 7 { t.Fatal() }
	if Result(9); seen { t.Fatal() }
}
)"}};
}

SampleCell in_module(const std::string& find, const std::string& replace,
                     const std::string& test = "TestRest") {
  return {find, replace, test, "m.go"};
}

std::vector<SampleCell> plain_go_kills() {
  return {in_module("n > 10", "n > 11", "TestLimit"),
          in_module("if n > 10 { return false }\n", "", "TestLimit"), in_module("n > 2", "n > 3", "TestLoad"),
          in_module("if skip {", "if skip && false {")};
}

}  // namespace

TEST_CASE("written cells in Go share a build, whatever go test has cached") {
  if (!have_go()) return;
  const std::string isolation = GENERATE("auto", "copy", "in-place");
  const SampleProject project(guarded_module());
  project.fixture(plain_go_kills(), {{"command", "\"go test ./...\""}, {"timeoutMs", "120000"}});
  project.commit();
  const Outcome outcome = project.run({"--isolation", isolation, "-j1"});
  INFO(outcome.text);
  CHECK(outcome.grades() == Words(4, "KILLED"));
  CHECK_THAT(outcome.text, Has("one build for 4 cells: green") && !Has("gets its own"));
  for (const std::string& log : column(outcome, "log")) CHECK_THAT(project.read(log), !Has("shared build"));
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("a cache that holds the whole baseline keeps no mutant, and forces none into the real tree") {
  if (!have_go() || !overlays_work()) return;
  const SampleProject project(guarded_module());
  // No cache has seen this one.
  const std::string limit = "n > " + std::to_string(std::random_device()() % 1'000'000'000 + 11);
  project.fixture({in_module("n > 10", limit, "TestLimit")}, {{"command", "\"go test ./...\""}});
  project.commit();
  REQUIRE(project.sh("go test -v ./... && go test ./...") == 0);
  const Outcome outcome = project.run();
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK_THAT(outcome.text, Has("(overlay") && !Has("in place"));
}

TEST_CASE("a shared build changes no verdict in Go") {
  if (!have_go()) return;
  const SampleProject project(guarded_module());
  std::vector<SampleCell> cells = plain_go_kills();
  cells.insert(cells.end(), {in_module("strings.TrimSpace(s)", "s"), in_module("n > most", "n > 50"),
                             in_module("n > 6 { return 0 }; return n /* ends */", "n > 6 { return 1 }"),
                             in_module("n > 10", "n >", "TestLimit"), in_module("\"%d\"", "\"%s\""),
                             in_module("n > 7", "n > 8"), in_module("return nil\n", "return\n"),
                             in_module("if skip {", "if !(!skip) {", "TestLine")});
  project.fixture(
      cells, {{"build", "\"go build ./...\""}, {"command", "\"go test ./...\""}, {"timeoutMs", "120000"}});
  const Outcome outcome = project.run();
  INFO(outcome.text);
  CHECK(outcome.grades() == project.run({"--whole-suite"}).grades());
  CHECK(outcome.grades()[4] == "ERROR build-failed");
  CHECK(outcome.grades()[10] == "KILLED");
  CHECK(outcome.grades()[11] == "SURVIVED reached");
  CHECK_THAT(outcome.text, Has("one build for 5 cells: green") && !Has("gets its own"));
}
