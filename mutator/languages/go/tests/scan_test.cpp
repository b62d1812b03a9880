// Scans of Go, under the real toolchain.

#include <algorithm>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// Only another package tests it.
constexpr const char* rules = R"(package rules // import "m/rules"
type Flag bool
var Loaded = atLoad(true)
func atLoad(skip Flag) int { if skip { return 0 }; return 7 }
func Admit(n int) bool { if n > 10 { return false }; return true }
func Loose(n int) bool { if n > 11 { return false }; return true }
func Small(n int) bool { if n > 12 { return false }; return true }
func Unused(n int) bool {
	if n > 13 { return false }
	return true
}
)";

Files module() {
  return {{"go.mod", "module m\ngo 1.16\n"},
          {"rules/rules.go", rules},
          {"rules/slow.go",
           "//go:build slow\n\npackage rules\nfunc Slow(n int) int { if n > 1 { return 1 }; return 0 }"},
          {"rules/testdata/broken.go", "not Go"},
          {"use_test.go", R"(package m
import ("m/rules"; "os"; "testing")
func TestLoad(t *testing.T) { if _, e := os.Stat("go.mod"); e != nil || rules.Loaded != 0 { t.Fatal() } }
func TestLimit(t *testing.T) { rules.Loose(99); rules.Small(1); if rules.Admit(11) { t.Fatal() } }
)"}};
}

}  // namespace

TEST_CASE("a bare scan grades a module by its test programs, with namespaces and without") {
  if (!have_go() || !overlays_work()) return;
  SampleProject project(module(), "a project");
  if (GENERATE(false, true)) project.refuse_namespaces();
  project.commit();
  const Outcome outcome = scan_of(project, {"--operators", "never_fire"});
  INFO(outcome.text);
  CHECK(outcome.grades() ==
        Words{"KILLED", "KILLED", "SURVIVED reached", "SURVIVED never-differed", "UNREACHED"});
  CHECK(column(outcome, "switched") == Words(5, "true"));
  CHECK_THAT(outcome.at("/cells/1/redChecks"), Has("TestLimit"));
  CHECK(outcome.at("/scan/skipped/left out of the build") == "1");
  // Only `go test` names the package.
  const std::string log = project.read(outcome.at("/cells/2/log"));
  CHECK_THAT(log, Has("--- PASS: TestLimit") && !Has("ok  \tm"));
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("a Go method has its type's name, and a helper that panics makes a guard") {
  if (!have_go()) return;
  const SampleProject project(Files{{"go.mod", "module m\ngo 1.18\n"}, {"m.go", R"(package m
type K[T any] struct{}
func (k *K[T]) fail() { panic(1) }
func may(n int) { for n > 0 { return }; panic(1) }
func (k *K[T]) Check(n int) { if n == 1 { k.fail() }; if n == 2 { may(n) }; if n == 3 { L{}.fail() } }
type L struct{}
func (L) fail() {}
)"}});
  const Outcome outcome = scan_of(project, {"--list"});
  CHECK(column(outcome, "original") == Words(3, "n == 1"));
  CHECK(column(outcome, "function") == Words(3, "K.Check"));
}

TEST_CASE("a test is rated together with its subtests") {
  if (!have_go() || !overlays_work()) return;
  const SampleProject project(
      Files{{"go.mod", "module m\ngo 1.18\n"},
            {"m.go", "package m\nfunc Admit(n int) bool { if n > 10 { return false }; return true }\n"},
            {"m_test.go", R"(package m
import "testing"
func TestAll(t *testing.T) { t.Run("big", func(t *testing.T) { if Admit(11) { t.Fatal() } }) }
)"}});
  const Outcome outcome = scan_of(project, {"--operators", "never_fire", "--rate-tests"});
  CHECK(outcome.at("/cells/0/killingTests") == R"(["TestAll"])");
  CHECK_THAT(outcome.text, Has("1 of 1 test kill"));
}

TEST_CASE("the command's tags and a workspace's modules choose the files") {
  if (!have_go()) return;
  Files files{{"go.work", "go 1.18\nuse ./a\n"},
              {"b/go.mod", "module b\n"},
              {"b/b.go", "package b\nfunc F(n int) { if n > 1 { return } }"}};
  for (const auto& [name, text] : module()) files["a/" + name] = text;
  const SampleProject project(files);
  const Words flags{"--operators", "never_fire", "--list"};
  const Outcome bare = scan_of(project, flags);
  CHECK(column(bare, "file") == Words(5, "a/rules/rules.go"));
  CHECK(bare.at("/cells/0/command") == "go test -vet=off -count=1 ./a/...");
  Words tagged = flags;
  tagged.insert(tagged.end(), {"--command", "go test -tags slow ./a/..."});
  CHECK(column(scan_of(project, tagged), "file").back() == "a/rules/slow.go");
}

TEST_CASE("every kind of switch does what its own mutant does") {
  if (!have_go()) return;
  const std::string library = "\xEF\xBB\xBF" + replace_all(R"(package m
import "time"
type Flag bool
func F(a, b Flag, d time.Duration) (out []interface{}, text string) {
	both := a && !b
	for i := 0; i*i < 1; i++ { text += `é
` }
	if d > 2 { func() { out = append(out, -d*3) }() } else { return nil, "" }
	return append(out, both), text
}
)",
                                                           "\n", "\r\n");
  const SampleProject project(
      Files{{"go.mod", "module m\ngo 1.16\n"}, {"m.go", library}, {"m_test.go", R"(package m
import ("fmt"; "testing")
func TestF(t *testing.T) { if fmt.Sprint(F(true, false, 4)) != "[-12ns true]é\n" { t.Fatal() } })"}});
  const Outcome switched =
      scan_of(project, {"--operators", "literal,logical,removal,arithmetic,increment,negate"});
  INFO(switched.text);
  const Words verdicts = column(switched, "verdict");
  CHECK(std::ranges::count(verdicts, "KILLED") >= 10);
  CHECK(column(switched, "switched") == Words(verdicts.size(), "true"));
  CHECK(verdicts ==
        column(scan_of(project, {"--operators", "literal,logical,removal,arithmetic,increment,negate",
                                 "--strategy", "rebuild"}),
               "verdict"));
}

TEST_CASE("a switch that does not compile costs only its own mutant a build") {
  if (!have_go()) return;
  const SampleProject project(
      Files{{"go.mod", "module m\ngo 1.18\n"},
            {"m.go", "package m\nfunc F[T int | string](a T, n int) (T, int) { return a + a, n + 1 }\n"},
            {"m_test.go",
             "package m\nimport \"testing\"\n"
             "func TestF(t *testing.T) { if _, n := F(1, 1); n != 2 { t.Fatal() } }"}});
  const Outcome outcome = scan_of(project, {"--operators", "add_to_sub"});
  CHECK(outcome.grades() == Words{"ERROR build-failed", "KILLED"});
  CHECK(column(outcome, "switched") == Words{"false", "true"});
}

TEST_CASE("a written cell gets a probe") {
  if (!have_go()) return;
  const SampleProject project(module());
  project.fixture({{"n > 11", "n > 50", "TestLimit", "rules/rules.go"},
                   {"n > 13", "n > 50", "TestLimit", "rules/rules.go"}},
                  {{"command", "\"go test ./...\""}, {"timeoutMs", "120000"}});
  CHECK(project.run().grades() == Words{"SURVIVED reached", "UNREACHED"});
}

TEST_CASE("in a slow test program, a mutant meets only the tests that reach it") {
  if (!have_go() || !overlays_work()) return;
  const SampleProject project(
      Files{{"go.mod", "module m\ngo 1.18\n"},
            {"m.go", "package m\nfunc F(n int) int { if n > 1 { return 1 }; return 0 }\n"},
            {"m_test.go", R"(package m
import ("testing"; "time")
func TestSlow(t *testing.T) { time.Sleep(time.Second) }
func TestF(t *testing.T) { if F(1) != 0 || F(2) != 1 { t.Fatal() } })"}});
  const Outcome outcome = scan_of(project, {});
  CHECK(outcome.grades() == Words(4, "KILLED"));
  CHECK_THAT(project.read(outcome.at("/cells/0/log")), Has("FAIL: TestF") && !Has("TestSlow"));
}

TEST_CASE("of a file that names testing.T, only the helpers are left out, and counted") {
  if (!have_go()) return;
  const SampleProject project(Files{{"go.mod", "module m\ngo 1.18\n"}, {"m.go", R"(package m
import "testing"
// F needs no *testing.T.
func F(n int) { if n > 1 { return } }
func Check(t *testing.T, n int) { if n > 2 { return } })"}});
  const Outcome outcome = scan_of(project, {"--operators", "never_fire", "--list"});
  CHECK(column(outcome, "file") == Words{"m.go"});
  CHECK(outcome.at("/scan/skipped/a helper of tests") == "1");
}

TEST_CASE("a script's go test keeps no result for a mutant") {
  if (!have_go()) return;
  const SampleProject project(
      Files{{"go.mod", "module m\ngo 1.18\n"},
            {"t.sh", "go test -vet=off -count=1 ./a && go test -vet=off ./b"},
            {"a/a.go", "package a\nfunc F(n int) int { if n < 0 { return 0 }; return n }"},
            {"a/a_test.go", "package a\nimport \"testing\"\nfunc TestA(*testing.T) { F(-1) }"},
            {"b/b_test.go", R"(package b
import ("m/a"; "testing")
func TestB(t *testing.T) { if a.F(-1) != 0 { t.Fatal() } })"}});
  CHECK(scan_of(project, {"--operators", "never_fire", "--command", "sh t.sh", "--isolation", "copy"})
            .grades() == Words{"KILLED"});
}
