// What lets a team keep a scan: exclusions, accepted findings, and guards in macros.

#include <set>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

constexpr const char* accepted_file = "reproof-accepted.json";
const std::string two_guards =
    "int f(int n) {\n  if (n == 1) return 1;\n  if (n == 2) return 2;\n  return 0;\n}\n";

/// Only `never_fire` of `n == 2` survives.
ScannedProject with_one_survivor() {
  return {two_guards, "int f(int);", R"(check("one", f(1) == 1); check("zero", f(0) == 0);)"};
}

using Distinct = std::set<std::string>;

Distinct distinct(const Outcome& outcome, const std::string& key) {
  const Words all = column(outcome, key);
  return {all.begin(), all.end()};
}

}  // namespace

TEST_CASE("an accepted survivor passes wherever its line moves, and a new one fails") {
  const ScannedProject project = with_one_survivor();
  CHECK(project.scan({"--accept", "--reason", "2 is \"rare\""}).code() == 0);
  CHECK_THAT(project.read(accepted_file),
             Has(R"("function": "f", "original": "n == 2", "operator": "never_fire")"));

  project.write("lib.c", "/* moved */\n\n" + two_guards);
  const Outcome moved = project.scan();
  CHECK(moved.code() == 0);
  CHECK(of(moved, "never_fire", "n == 2") == "SURVIVED");
  CHECK(moved.at("/cells/5/accepted") == "2 is \"rare\"");

  project.write("lib.c", replace_all(two_guards, "  return 0", "  if (n == 3) return 3;\n  return 0"));
  const Outcome grown = project.scan();
  CHECK(grown.code() == 1);
  CHECK_THAT(grown.text, Has("`n == 3`") && !Has("in f: `n == 2`") && Has("1 accepted"));
  CHECK(project.scan({"--accept"}).code() == 0);
  CHECK_THAT(project.read(accepted_file), Has("rare") && Has("n == 3"));
}

TEST_CASE("an entry that no longer applies is listed, and only a scan that can tell drops it") {
  const ScannedProject project = with_one_survivor();
  REQUIRE(project.scan({"--accept"}).code() == 0);
  const std::string before = project.read(accepted_file);
  project.commit();
  for (const Words& narrow : {Words{"--operators", "negate"}, Words{"--since", "HEAD"},
                              Words{"--exclude-function", "f"}, Words{"--command", "false"}}) {
    Words flags = narrow;
    flags.emplace_back("--accept");
    CHECK_THAT(project.scan(flags).text, !Has("Stale"));
    CHECK(project.read(accepted_file) == before);
  }

  std::string why = "a test now kills it";
  SECTION("it is killed") {
    project.write("lib.c", replace_all(two_guards, "n == 1) return 1;\n  if (n == 2) return 2",
                                       "++n == 1) return 0;\n  if (n == 2) return 1"));
  }
  SECTION("it is gone") {
    project.write("lib.c", replace_all(two_guards, "  if (n == 2) return 2;\n", ""));
    why = "the code has changed";
  }
  const Outcome outcome = project.scan();
  CHECK_THAT(outcome.text, Has("Stale acceptance: lib.c never_fire `n == 2`") && Has(why));
  CHECK(project.scan({"--accept"}).code() == 0);
  CHECK_THAT(project.read(accepted_file), !Has(R"("n == 2", "operator": "never_fire")"));
}

TEST_CASE("a damaged file of accepted findings is refused and kept") {
  const ScannedProject project = with_one_survivor();
  const std::string damaged = R"([{"file": "lib.c", "id": "1", "reasn": "mine"}])";
  project.write(accepted_file, damaged);
  const Outcome outcome = project.scan({"--accept"});
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has("reproof-accepted.json:1:") && Has("\"reason\""));
  CHECK(project.read(accepted_file) == damaged);
}

TEST_CASE("the flag --unkilled runs what a report left") {
  const ScannedProject project = with_one_survivor();
  REQUIRE(project.scan().code() == 1);
  fs::copy(project.report_file(), project.outside / "saved.json");
  const Words again{"--unkilled", project.outside / "saved.json"};
  CHECK(project.scan(again).grades() == Words{"SURVIVED never-differed"});
  project.write("lib.c", "int f(int n) {\n  if (++n == 2) return 1;\n  return 0;\n}\n");
  CHECK_THAT(project.scan(again).text, Has("lacks 1 of the 1 mutant"));
}

TEST_CASE("paths, functions and calls can be left out in any language") {
  const std::string python =
      "def kept(n):\n  # trace(\n  if n: return 1\n  if log.trace(n > 1, ')'): return 2\n"
      "def debug_dump(n):\n  if n: return 1\n";
  const SampleProject project({{"app/a.py", python},
                               {"app/old/b.py", python},
                               {"app/c_pb2.py", python},
                               {"reproof.json", R"({"scan": {"exclude": ["./app/old/**", "*_pb2.py"]}})"}});
  const auto scan = [&](Words flags) {
    flags.insert(flags.begin(), {"scan", "--list", "--json", project.report_file()});
    return project.reproof(flags);
  };
  CHECK(distinct(scan({}), "file") == Distinct{"app/a.py"});
  CHECK(distinct(scan({"app/old"}), "file") == Distinct{"app/old/b.py"});
  CHECK(distinct(scan({"app/a.py", "app/c_pb2.py", "--exclude", "app/a.py"}), "file") ==
        Distinct{"app/c_pb2.py"});
  CHECK_THAT(scan({"--exclude", "app"}).text, Has("leaves no file"));
  const Outcome narrowed = scan({"--exclude-function", "debug_*", "--exclude-call", "trace"});
  CHECK(distinct(narrowed, "line") == Distinct{"3"});
  CHECK_THAT(narrowed.text, Has("an excluded call: app/a.py:4") && Has("an excluded function: app/a.py:6"));
}

TEST_CASE("an exclusion is read as .gitignore would, and one that matches nothing says so") {
  const std::string python =
      "class K:\n def m(n):\n  def inner():\n   if n: return 1\nclass L:\n def m(n):\n  if n: return 1\n";
  const SampleProject project(Files{{"app/a.py", python}, {"app/old/b.py", python}});
  for (const std::string& glob : Words{"/app/old", "old/", "old", project.root / "app/old"})
    CHECK(distinct(scan_of(project, {"--list", "--exclude", glob}), "file") == Distinct{"app/a.py"});
  for (const char* glob : {"K", "K.m", "K.*", "inner"})
    CHECK(distinct(scan_of(project, {"--list", "--exclude-function", glob}), "function") == Distinct{"L.m"});
  CHECK_THAT(scan_of(project, {"--list", "--exclude", "/old", "--exclude-function", "M.m"}).text,
             Has("--exclude /old matches no") && Has("--exclude-function M.m matches no"));
  CHECK_THAT(scan_of(project, {"--list", "--exclude", "./"}).text, Has("leaves no file"));
  CHECK_THAT(scan_of(project, {"--list", "--exclude", "!app"}).text, Has("no pattern with `!`"));
}

TEST_CASE("a scan names what it took for something else than the product") {
  const std::string guard = "exports.f = (n) => { if (n) return 1; };\n";
  const SampleProject project(
      Files{{"src/a.js", "// Run from \"vitest\".\nrequire('vitest-like');\n" + guard},
            {"src/checks.js", "require('vitest');\n" + guard},
            {"src/external/deep/b.js", guard},
            {"src/C.vue", guard},
            {"test/c.js", guard}});
  const Outcome outcome = scan_of(project, {"--list"});
  CHECK(distinct(outcome, "file") == Distinct{"src/a.js"});
  CHECK_THAT(outcome.text,
             Has("only if named: src/checks.js, src/external/\n") && Has("does not read: src/C.vue"));
  CHECK_THAT(scan_of(project, {"src/C.vue"}).text, Has("has none for src/C.vue"));
}

TEST_CASE("accepted guards of two classes outlive a change of their order") {
  const std::string a = "struct A { static int f(int n) { if (n) return 1; return 0; } };\n";
  const std::string b = replace_all(a, "A", "B");
  const std::string use = "int g(int n) { return A::f(n) + 0 * B::f(n); }\n";
  const ScannedProject project(a + b + use, "int g(int);", R"(check("g", g(1) && !g(0));)",
                               ScannedProject::Language::Cpp20);
  CHECK(distinct(project.scan({"--accept"}), "function") == Distinct{"A::f", "B::f"});
  project.write(project.library_file, b + a + use);
  const Outcome outcome = project.scan();
  CHECK(outcome.code() == 0);
  CHECK_THAT(outcome.text, !Has("Stale"));
}

TEST_CASE("a standing least score does not judge what a report left") {
  const ScannedProject project = with_one_survivor();
  project.write("reproof.json", R"({"scan": {"minScore": 50}})");
  REQUIRE(project.scan({"--accept"}).code() == 0);
  fs::copy(project.report_file(), project.outside / "saved.json");
  CHECK(project.scan({"--unkilled", project.outside / "saved.json"}).code() == 0);
}

TEST_CASE("a scan sees the flags of a CMake file that changed after the last build") {
  const std::string cmake = "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_library(l lib.c)\n";
  const SampleProject project(Files{
      {"CMakeLists.txt", cmake},
      {"lib.c", "int f(int n) {\n#ifdef MORE\nif (n) return 1;\n#endif\nif (n > 1) return 2;\nreturn 0; }"}});
  REQUIRE(project.sh("cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -B build && cmake -B other") == 0);
  CHECK_THAT(scan_of(project, {"--list"}).text, !Has("ran CMake") && !Has("`n`"));
  project.write("CMakeLists.txt", cmake + "add_compile_definitions(MORE)\n");
  CHECK_THAT(scan_of(project, {"--list"}).text, Has("ran CMake again") && Has("`n`"));
  project.write("CMakeLists.txt", cmake + "nonesuch()\n");
  CHECK_THAT(scan_of(project, {"--list"}).text, Has("CMakeLists.txt has changed, and `cmake"));
}

TEST_CASE("a guard that a macro holds is graded at each use, alike by both strategies") {
  const ScannedProject project(
      R"(#define CAP(n, low) do { if ((n) > 10 || (n) < low) return -__LINE__; } while (0)
#define NEED(c) do { if (!(c)) return -1; } while (0)
int tested(int n) { CAP(n,
  0); NEED(n != 5); return __LINE__; }
int loose(int n) { CAP(n, 0); NEED(n != 5); return 0; }
int unused(int n) { CAP(n, 0); return 0; })",
      "int tested(int); int loose(int);",
      R"(check("in", tested(0) == tested(10) && tested(0) > 0); check("five", tested(5) < 0);
    check("out", tested(11) < 0 && tested(-1) < 0); loose(1);)");
  const Outcome switched = project.scan();
  const Words verdicts = column(switched, "verdict");
  Words expected(10, "KILLED");
  expected.insert(expected.end(), 10, "SURVIVED");
  expected.insert(expected.end(), 7, "UNREACHED");
  CHECK(verdicts == expected);
  CHECK(distinct(switched, "switched") == Distinct{"true"});
  CHECK(switched.at("/gaps/0/cells/6").size() == 12);
  CHECK(column(project.scan({"--strategy", "rebuild"}), "verdict") == expected);
}

TEST_CASE("the flag --rate-tests names the tests that add no kill") {
  const ScannedProject project(two_guards, "int f(int);",
                               R"(check("one", f(1) == 1); check("both", f(1) + f(2) + 4 * f(0) == 3);
    check("idle", f(0) >= 0);)");
  const Outcome outcome = project.scan({"--rate-tests"});
  CHECK(of(outcome, "never_fire", "n == 1", "killingTests") == R"(["one","both"])");
  CHECK_THAT(outcome.text, Has("none of these mutants\nidle\n") &&
                               Has("one, with 2 kills, is covered by: both") && !Has("stopped early"));
}

TEST_CASE("a test gets no credit for another whose name only begins with its own") {
  const ScannedProject project(two_guards, "int f(int);",
                               R"(check("users", 1); check("users/limit", f(1) == 1);)");
  const Outcome outcome = project.scan({"--rate-tests"});
  CHECK(outcome.at("/cells/2/killingTests") == R"(["users/limit"])");
}

TEST_CASE("tests that CTest runs are rated one by one, and their last kills are only hints") {
  const SampleProject project(
      {{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
enable_testing()
add_executable(t lib.c tests/main.c)
foreach(n 0 1 2)
  add_test(NAME is${n} COMMAND t ${n})
endforeach()
add_test(NAME idle COMMAND t))"},
       {".gitignore", "build\n"},
       {"lib.c", two_guards},
       {"tests/main.c",
        "int f(int);\nint main(int n, char** v) { return n > 1 && f(*v[1] - '0') != *v[1] - '0'; }"}});
  REQUIRE(project.sh("cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -B build") == 0);
  const Words scan{"scan", "--timeout", "2m", "--json", project.report_file()};
  Words rating = scan;
  rating.emplace_back("--rate-tests");
  const Outcome rated = project.reproof(rating);
  CHECK(of(rated, "always_fire", "n == 1", "killingTests") == R"(["is0","is2"])");
  CHECK(rated.at("/testWorth/3/worth") == "kills-nothing");
  CHECK_THAT(project.read(".reproof/last-killers"), Has("is2"));

  project.write("tests/main.c",
                "int f(int);\nint main(int n, char** v) { return n > 1 && f(*v[1] - '0') > 9; }");
  CHECK(distinct(project.reproof(scan), "verdict") == Distinct{"SURVIVED"});
}

TEST_CASE("a parse is used again only while all that it read is unchanged") {
  const ScannedProject project(
      "#include \"tests/mode.h\"\nint f(int n) {\n#if MODE\nif (n == 1) return 1;\n#endif\nif (n) return "
      "2;\nreturn 0; }",
      "", "");
  project.write("tests/mode.h", "#define MODE 0\n");
  const auto mutants = [&] { return project.scan({"--list"}).grades().size(); };
  CHECK(mutants() == 3);
  const fs::path entry = *fs::directory_iterator(project.root / ".reproof/parses");
  const auto written = fs::last_write_time(entry);
  CHECK(mutants() == 3);
  CHECK(fs::last_write_time(entry) == written);
  project.write("tests/mode.h", "#define MODE 1\n");
  CHECK(mutants() == 6);
  fs::resize_file(entry, 100);
  CHECK(mutants() == 6);
}

TEST_CASE("a parse is not used again once an include would find another header") {
  const ScannedProject project(
      "#include \"tests/link.h\"\n#include <sub/mode.h>\nint f(int n) {\n"
      "#if MODE || LINKED || __has_include(\"tests/new.h\")\nif (n == 1) return 1;\n#endif\nif (n) return "
      "2;\nreturn 0; }",
      "", "");
  project.write("compile_commands.json",
                replace_all(project.read("compile_commands.json"), " -c ", " -Itests/1 -Itests/2 -c "));
  project.write("tests/1/sub/other.h", "");
  project.write("tests/2/sub/mode.h", "#define MODE 0\n");
  project.write("tests/off.h", "#define LINKED 0\n");
  project.write("tests/on.h", "#define LINKED 1\n");
  fs::create_symlink("off.h", project.root / "tests/link.h");
  REQUIRE(project.scan({"--list"}).grades().size() == 3);
  SECTION("it shadows the old one") { project.write("tests/1/sub/mode.h", "#define MODE 1\n"); }
  SECTION("it was missing") { project.write("tests/new.h", ""); }
  SECTION("a link leads to it") { REQUIRE(project.sh("ln -sf on.h tests/link.h") == 0); }
  CHECK(project.scan({"--list"}).grades().size() == 6);
}

TEST_CASE("an acceptance does not pass to a new guard with the same text") {
  const std::string guard = "  if (n == 2) return 2;\n";
  const ScannedProject project = with_one_survivor();
  REQUIRE(project.scan({"--accept", "--reason", "rare"}).code() == 0);
  project.commit();
  project.write("lib.c", replace_all(project.read("lib.c"), "  if (n == 1)", guard + "  if (n == 1)"));
  CHECK(project.scan({"--since", "HEAD"}).code() == 1);
  CHECK_THAT(project.scan({"--accept"}).text, Has("the number of places"));
  CHECK_THAT(project.read(accepted_file), Has(R"("twins": 2, "reason": "rare")") && !Has(R"("reason": "")"));
  CHECK(project.scan().code() == 0);
}

TEST_CASE("other operators do not make an entry stale") {
  const ScannedProject project(
      "int f(int n, int m) {\n  int r = n < 0 ? 5 : 7;\n  if (m) return r;\n  if (n < 0) return -1;\n  "
      "return n;\n}",
      "int f(int, int);", R"(check("all", f(0, 1) == 7 && f(1, 0) == 1 && f(-2, 0) == -1);)");
  REQUIRE(project.scan({"--accept", "--reason", "mine"}).code() == 0);
  CHECK_THAT(project.scan({"--accept", "--operators", "all"}).text, !Has("Stale"));
  CHECK_THAT(project.read(accepted_file), Has("mine"));
  CHECK(project.scan().code() == 0);
}

TEST_CASE("a reason outlives an inactive branch and a moved file") {
  const ScannedProject project = with_one_survivor();
  REQUIRE(project.scan({"--accept", "--reason", "rare"}).code() == 0);
  const std::string before = project.read(accepted_file);
  const std::string guard = "  if (n == 2) return 2;\n";
  project.write("lib.c", replace_all(two_guards, guard, "#ifdef TWO\n" + guard + "#endif\n"));
  CHECK(project.scan({"--accept"}).code() == 0);
  CHECK(project.read(accepted_file) == before);

  project.write("core.c", two_guards);
  REQUIRE(project.sh("rm lib.c && sed -i 's/lib\\.\\([co]\\)/core.\\1/g' Makefile compile_commands.json") ==
          0);
  CHECK(project.scan({"--accept", "--sample", "1"}).code() == 0);
  CHECK_THAT(project.read(accepted_file), Has("lib.c"));
  CHECK(project.scan({"--accept"}).code() == 0);
  CHECK_THAT(project.read(accepted_file), Has("core.c") && Has("rare") && !Has("lib.c"));
}

TEST_CASE("the flag --since takes the uses of a macro whose definition changed") {
  const std::string macros =
      "#define CAP(n) do { \\\n  if ((n) > 9) return 1; \\\n  } while (0)\n#define OUTER(n) CAP(n)\n";
  const ScannedProject project("int f(int n) {\n  OUTER(n);\n  if (n == 1) return 1;\n  return 0;\n}", macros,
                               "");
  project.commit();
  project.write("lib.h", replace_all(macros, "  } while", "  if ((n) < 0) return 2; \\\n  } while"));
  CHECK(distinct(project.scan({"lib.c", "--list", "--since", "HEAD"}), "line") == Distinct{"3"});
}

TEST_CASE("a partial scan names each unreached guard, and calls no file untested") {
  const ScannedProject project(two_guards, "int f(int);", R"(check("one", f(1) == 1);)");
  const std::string id = of(project.scan({"--list"}), "negate", "n == 2", "id");
  CHECK_THAT(project.scan({"--only", id}).text,
             Has("lib.c:4 in f: `n == 2`") && Has("negate [" + id) && !Has("no test reaches"));
}
