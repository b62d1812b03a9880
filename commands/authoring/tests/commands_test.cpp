// `init` and `add`, driven from outside with the real toolchains.

#include <csignal>

#include "commands/authoring/candidate_cells.hpp"
#include "commands/authoring/first_cell.hpp"
#include "project/toolchains/toolchain.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/keyboard.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string started = "project.mutations.json";

/// Starts a fixture, adds the removal of `guard`, and sees it killed.
void author(const Files& files, const std::string& kind, const std::string& guard, const std::string& check) {
  const SampleProject project(files);
  REQUIRE_THAT(project.reproof({"init", "--no-run"}).text, Has("Detected " + kind));
  REQUIRE_THAT(project.reproof({"add", guard, "--yes"}).text, Has("KILLED, red at \"" + check + "\""));
  const Outcome run = project.run({"-j1"});
  CHECK(run.grades() == Words{"KILLED"});
  CHECK(run.at("/cells/0/baselineMarks") == "1");
}

/// The fixture that `init` writes, which takes no toolchain.
std::string starter_for(const Files& files) {
  const SampleProject project(files);
  REQUIRE(project.reproof({"init", "--no-run"}).code() == 0);
  return project.read(started);
}

std::string command_for(const Files& files) {
  const auto found = detect_toolchains(SampleProject(files).root);
  return found.empty() ? "" : found.front().command;
}

struct Shell : SampleProject {
  Shell() { fixture({breaks_limit}); }
  [[nodiscard]] bool is_unchanged() const {
    return split(read("a.mutations.json"), '{').size() == 3 && read("rules.sh") == rules_sh;
  }
};

}  // namespace

TEST_CASE("a make project") {
  Files files = make_sources();
  files["Makefile"] += "all: $(O)/t\ncheck: all\n\t$(O)/t\n";
  author(files, "make", "a.c:1", "limit");
}

TEST_CASE("a CMake project that is not configured") {
  Files files = make_sources();
  files["CMakeLists.txt"] =
      "cmake_minimum_required(VERSION 3.22)\nproject(t C)\nenable_testing()\nadd_executable(t a.c b.c t.c)\n"
      "add_test(NAME all COMMAND t)\n";
  author(files, "cmake", "a.c:1", "limit");
}

TEST_CASE("setup repeats the choices of a configured CMake folder") {
  const SampleProject project(Files{
      {"CMakeLists.txt",
       "cmake_minimum_required(VERSION 3.22)\nproject(t NONE)\ninclude(more.cmake)\n"
       "option(DOCS \"The \\\"docs\\\" (all)\" ON)\noption(TOOLS \"Tools\" ON)\noption(FUZZ \"Fuzzers\")\n"},
      {"more.cmake", "OPTION (\n  TESTS \"Tests\"\n  OFF\n)\n"}});
  REQUIRE(project.sh("cmake -B out/a -G Ninja -DCMAKE_BUILD_TYPE=Debug -DDOCS=0 -DTOOLS=yes -DTESTS=ON") ==
          0);
  CHECK(detect_toolchains(project.root).at(0).setup ==
        "cmake -S . -B out/a -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -G Ninja -DCMAKE_BUILD_TYPE=Debug -DDOCS=0 "
        "-DTESTS=ON");
}

TEST_CASE("an npm project") {
  author({{"package.json", R"({"scripts": {"test": "node --test"}})"},
          {"a.js", "exports.admit = (n) => {\n  if (n > 10) return false;\n  return true;\n};\n"},
          {"a.test.js",
           "require('node:test')('refuses over ten', () => "
           "require('node:assert').ok(!require('./a').admit(11)));\n"}},
         "npm", "a.js:2", "a.test.js > refuses over ten");
}

TEST_CASE("a JavaScript file that does not load kills nothing, and a plain script's assertion does") {
  const std::string reporter = GENERATE("tap", "spec");
  const SampleProject project(Files{
      {"a.js", "exports.admit = (n) => {\n  if (n > 10) {\n    return false;\n  }\n  return true;\n};\n"},
      {"a.test.js", "const a = require('./a');\nrequire('node:test')('loads', () => a.admit(1));\n"},
      {"plain.test.js", "if (require('./a').admit(11)) process.exit(1);\n"}});
  REQUIRE(
      project.reproof({"init", "--no-run", "--command", "node --test --test-reporter=" + reporter}).code() ==
      0);
  const Outcome broken = project.reproof({"add", "a.js:2", "--replace", "", "--yes"});
  CHECK(broken.code() == 1);
  CHECK_THAT(broken.text, Has("does not parse") && Has("SyntaxError") && !Has("Went red"));
  CHECK_THAT(project.reproof({"add", "a.js:1", "--replace", "gone.admit = (n) => {"}).text,
             Has("could not start") && !Has("KILLED"));
  CHECK_THAT(project.reproof({"add", "a.js:2", "--expect-red", project.root / "plain.test.js"}).text,
             Has("KILLED, red at \"plain.test.js\""));
  CHECK_THAT(project.read(started), !Has(project.root.string()));
}

TEST_CASE("the build of a make project never runs its tests") {
  const auto build = [](const std::string& rules) {
    const SampleProject project(Files{{"Makefile", "t: t.c\n\tcc -o t t.c\n" + rules}});
    return detect_toolchains(project.root).at(0).build;
  };
  const std::string test = "test: t\n\t./t\n";
  CHECK(build(test + "all: t testdata # not test\n") == "make all");
  CHECK(build(test + "all: test\n").empty());
  CHECK(build(test + "all: t test\n") == "make t");
  CHECK(build(test + "all :: t \\\n\ttest lib\n") == "make t lib");
  CHECK(build(test + "all: t\nall: | test\n") == "make t");
  CHECK(build(test + "all: t verify\nverify: all test\n") == "make t");
  CHECK(build(test + "GOALS := $(LIB)\nGOALS += test\nall: t ${GOALS}\n") == "make t");
  CHECK(build(test + "all: t\n\t@$(MAKE) -s test\n") == "make t");
  CHECK(build(test + "all: t\n\ttest -d out\n") == "make all");
  CHECK(build("test: run\nrun: t\n\t./t\nall: t run\n") == "make t");
  CHECK(build("check: all run\nrun: t\n\t./t\nall: t\n") == "make all");
}

TEST_CASE("init says that its mutants did not build") {
  const SampleProject project(Files{{"suite.sh", ""}, {"test.sh", suite_sh}});
  CHECK_THAT(project.reproof({"init", "--build", "sh test.sh", "--command", "sh test.sh"}).text,
             Has("did not build") && Has("FAIL") && Has("\"build\" runs the tests"));
}

TEST_CASE("init names a fixture that would not be found in its next steps") {
  const SampleProject project(Files{{"suite.sh", ""}, {"test.sh", suite_sh}, {".gitignore", "out/\n"}});
  const auto init = [&](const std::string& file) {
    return project.reproof({"init", file, "--command", "true", "--no-run"}).text;
  };
  CHECK_THAT(
      project.reproof({"init", "my proofs.json", "--command", "sh test.sh"}).text,
      Has("`reproof run 'my proofs.json'`") && Has("`reproof add FILE:LINE --fixture 'my proofs.json'`"));
  CHECK_THAT(init("my proofs.json"), Has("exists") && Has("--fixture 'my proofs.json'"));
  CHECK_THAT(init("out/a.mutations.json"), Has("--fixture out/a.mutations.json"));
  CHECK_THAT(init("./mutations/a.json"), Has("`reproof add FILE:LINE`"));
}

TEST_CASE("a pytest project") {
  author({{"pytest.ini", "[pytest]\naddopts = -q\n"},
          {"a.py", "def admit(n):\n    if n > 10:\n        return False\n    return True\n"},
          {"test_a.py", "from a import admit\ndef test_limit():\n    assert not admit(11)\n"}},
         "pytest", "a.py:2", "test_a.py::test_limit");
}

TEST_CASE("a Go module") {
  const Files files{
      {"go.mod", "module a\ngo 1.18\n"},
      {"a.go",
       "package a\nfunc Admit(n int) bool {\n\tif n > 10 {\n\t\treturn false\n\t}\n\treturn true\n}\n"},
      {"a_test.go",
       "package a\nimport \"testing\"\nfunc TestLimit(t *testing.T) { if Admit(11) { t.Fail() } }\n"}};
  CHECK(starter_for(files) == R"({
  "build": "go build ./...",
  "command": "go test -v -count=1 ./...",
  "progressPattern": "^ *--- PASS: ",
  "outputs": [],
  "suite": [
    "a_test.go"
  ],
  "mutations": []
}
)");
  if (have_go()) author(files, "go", "a.go:3", "TestLimit");
}

TEST_CASE("a Cargo package") {
  const Files files{
      {"Cargo.toml",
       "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\ndoctest = false\n"},
      {".gitignore", "target\nCargo.lock\n"},
      {"src/lib.rs",
       "pub fn admit(n: i32) -> bool {\n    if n > 10 { return false; }\n    true\n}\n"
       "#[test]\nfn limit() { assert!(!admit(11)); }\n"}};
  CHECK(starter_for(files) == R"({
  "build": "cargo test --no-run",
  "command": "cargo test --no-fail-fast",
  "progressPattern": "^test .* ok$",
  "suite": [
    "src/lib.rs"
  ],
  "mutations": []
}
)");
  CHECK_THAT(starter_for({{"Cargo.toml", "[workspace]\n"}}), Has("cargo test --workspace --no-run"));
  if (have({"cargo"})) author(files, "cargo", "src/lib.rs:2", "limit");
}

TEST_CASE("the baseline tells a red check's name from its details") {
  const Report report{.baselines = {{.checks = {"size", "size: over ten", "lim"}}}};
  const CellResult cell{.verdict = Verdict::WrongRed,
                        .red_checks = {"size: over ten: got 3", "limit: got 4"}};
  CHECK(authoring::red_names({}, report, cell) == Words{"size: over ten", "limit"});
}

TEST_CASE("a label holds no path of this machine") {
  const auto label = [](const char* name) { return authoring::portable_label({.root = "/srv/app"}, name); };
  CHECK(label("/srv/app/test/a.js") == "test/a.js");
  CHECK(label("file:///srv/app/a.mjs") == "a.mjs");
  CHECK(label("refuses to load /srv/app/a.json") == "refuses to load");
  CHECK(label("/tmp/x81/big.txt is refused") == "big.txt is refused");
  CHECK(label("GET /srv/apple and /var/tmp/a") == "GET /srv/apple and /var/tmp/a");
}

TEST_CASE("a package's test script is run as it is") {
  const auto package = [](const std::string& test) {
    return Files::value_type("package.json", R"({"scripts": {"test": ")" + test + "\"}}");
  };
  CHECK(command_for({package("tsc && jest")}) == "npm test");
  CHECK(command_for({package("jest && eslint .")}) == "npm test");
  CHECK(command_for({package("vitest"), {"pnpm-lock.yaml", ""}}) == "pnpm test");
  CHECK(command_for({package("echo no test specified")}).empty());
}

TEST_CASE("init makes a first cell, so that its fixture passes") {
  const SampleProject project(Files{{"suite.sh", ""}, {"test.sh", suite_sh}});
  REQUIRE_THAT(project.reproof({"init", "--command", "sh test.sh"}).text,
               Has("first cell is KILLED: rules.sh:2"));
  CHECK(project.reproof({"check"}).code() == 0);
  CHECK(project.run().grades() == Words{"KILLED"});
}

TEST_CASE("init covers many tests with folders and globs") {
  Files files{{"tests/unit/a.sh", ""}, {"lib/b_test.sh", ""}};
  for (char c = 'a'; c <= 'z'; ++c) files[std::string("test_") + c + ".sh"] = "";
  const SampleProject project(files);
  REQUIRE(project.reproof({"init", "--command", "sh suite.sh", "--no-run"}).code() == 0);
  CHECK_THAT(project.read(started),
             Has("[\n    \"**/*_test.sh\",\n    \"**/test*.sh\",\n    \"suite.sh\",\n    \"tests\"\n  ]"));
  CHECK_THAT(project.reproof({"check"}).text, !Has("warning"));
}

TEST_CASE("init takes any file whose name opens with test for the suite's") {
  const SampleProject project(Files{{"suite.sh", ""}, {"testall.sh", suite_sh}});
  REQUIRE(project.reproof({"init", "--command", "sh testall.sh", "--no-run"}).code() == 0);
  CHECK_THAT(project.read(started), Has("\"suite\": [\n    \"testall.sh\""));
}

TEST_CASE("init never overwrites, and a fixture with no cell does not pass") {
  const SampleProject project;
  CHECK_THAT(project.reproof({"init"}).text, Has("found no project") && Has("--command"));
  CHECK_THAT(project.reproof({"init", "--kind", "ant"}).text, Has("--kind takes"));
  CHECK_THAT(project.reproof({"add", "rules.sh:2"}).text, Has("reproof init"));
  CHECK(project.reproof({"init", "--command", "sh suite.sh", "--no-run"}).code() == 0);
  const std::string text = project.read(started);
  for (const std::string command : {"check", "run"}) {
    const Outcome outcome = project.reproof({command});
    CHECK(outcome.code() == 2);
    CHECK_THAT(outcome.text, Has("`reproof add FILE:LINE`"));
  }
  project.commit();
  CHECK(project.reproof({"gate", "--base", "HEAD", "--all"}).code() != 0);
  CHECK(project.reproof({"init", "--command", "true"}).code() == 2);
  CHECK(project.read(started) == text);
  CHECK(project.reproof({"add", "rules.sh:3"}).code() == 0);
  CHECK(project.run().at("/cells/0/expectRed") == "limit zero");
}

TEST_CASE("add tells a check from another of its name") {
  const SampleProject project(Files{{"rules.sh", "[ $1 -gt 10 ] && echo no || true\n"}, {"suite.sh", R"sh(
echo "[pass] limit [3][3]"
got=$(sh rules.sh 1)
[ "$got" = "" ] && echo "[pass] limit [empty][empty]" && exit
echo "[fail] limit [empty][$got]"; exit 1
)sh"}});
  project.fixture({});
  CHECK_THAT(project.reproof({"add", "rules.sh:1", "--replace", "echo no", "--yes"}).text,
             Has("KILLED, red at \"limit [empty]\""));
}

TEST_CASE("init reports a red suite, and a project with no guard") {
  const SampleProject project(Files{{"suite.sh", ""}});
  const Outcome red = project.reproof({"init", "--command", "echo no database; false"});
  CHECK(red.code() == 4);
  CHECK_THAT(red.text, Has("red with no mutant") && Has("| no database"));
  project.write("rules.sh", "true\n");
  project.write("package.json", R"({"scripts": {"test": "true"}})");
  const Outcome empty = project.reproof({"init", "b.json", "--command", "true"});
  CHECK(empty.code() == 1);
  CHECK_THAT(empty.text, Has("Found no guard"));
  CHECK_THAT(project.read("b.json"), Has(R"("setup": "npm install")"));
}

TEST_CASE("init shows a red suite's checks, and its cause without colours") {
  const SampleProject project(Files{{"suite.sh", "echo FAIL limit: got 11; seq 20; false\n"},
                                    {"colours.sh", R"(printf '\033[31mno database\033[0m\n'; false)"}});
  CHECK_THAT(project.reproof({"init", "--command", "sh suite.sh"}).text, Has("red: limit: got 11"));
  CHECK_THAT(project.reproof({"init", "b.json", "--command", "sh colours.sh"}).text, Has("| no database\n"));
}

TEST_CASE("init tries further guards only if the first is not killed") {
  const bool is_first_tested = GENERATE(true, false);
  const SampleProject project(
      Files{{"rules.sh",
             "a() {\n  if [ $1 = 1 ]; then return 1; fi\n}\nb() {\n  if [ $1 = 2 ]; then return 1; fi\n}\n"},
            {"test.sh", ". ./rules.sh\nif $1 0; then echo ok admits; else echo FAIL admits; exit 1; fi\n"}});
  const Outcome outcome =
      project.reproof({"init", "--command", is_first_tested ? "sh test.sh a" : "sh test.sh b"});
  CHECK_THAT(outcome.text, Has(is_first_tested ? "KILLED: rules.sh:2" : "KILLED: rules.sh:5"));
  CHECK(contains(outcome.text, "= 2 ]") != is_first_tested);
}

TEST_CASE("a first cell is not about how a file is loaded") {
  const SampleProject project(
      Files{{"a.py",
             "if TYPE_CHECKING:\n    import b\nif __name__ == '__main__':\n    f()\nif n > 1:\n    f()\n"}});
  const auto cells = authoring::likely_cells(project.root, {SourceLanguage::Python});
  REQUIRE(cells.size() == 1);
  CHECK(cells[0].name == "negated if n > 1");
}

TEST_CASE("a first cell never lies in a fuzzer") {
  const std::string guard = "int f(int n) { if (n) return 1; return 0; }\n";
  const SampleProject project(Files{{"fuzz/a.c", guard}, {"src/b.c", guard}});
  const auto cells = authoring::likely_cells(project.root, {SourceLanguage::C});
  REQUIRE(cells.size() == 1);
  CHECK(cells[0].edit.file == "src/b.c");
}

TEST_CASE("add writes only a cell that is KILLED") {
  const Shell project;
  const auto refusal = [&](Words words, int code) {
    words.insert(words.begin(), {"add", "--isolation", "in-place"});
    const Outcome outcome = project.reproof(words);
    INFO(outcome.text);
    CHECK(outcome.code() == code);
    CHECK(project.is_unchanged());
    return outcome.text;
  };
  CHECK_THAT(refusal({"rules.sh:2", "--negate"}, 2), Has("1. small\n  2. limit\n") && Has("--expect-red"));
  CHECK_THAT(refusal({"rules.sh:2", "--expect-red", "small"}, 1), Has("WRONG-RED") && Has("1. limit\n"));
  CHECK_THAT(refusal({"rules.sh:6", "--replace", ""}, 1), Has("Nothing went red"));
  CHECK_THAT(refusal({"rules.sh:6", "--replace", "exit 3"}, 1), Has("no check by name"));
  CHECK_THAT(refusal({"rules.sh:6", "--replace", "fi", "--build", "sh -n rules.sh"}, 1),
             Has("does not build") && Has("unexpected"));
  CHECK_THAT(refusal({"rules.sh:6", "--replace", "unused=1"}, 2), Has("does not change"));
  CHECK_THAT(refusal({"rules.sh:2", "--no-run"}, 2), Has("needs --expect-red"));
  CHECK_THAT(refusal({"rule.sh:2"}, 2), Has("the nearest is \"rules.sh\""));
}

TEST_CASE("add picks the fixture, and keeps its link and mode") {
  const Shell project;
  REQUIRE(project.sh("mv a.mutations.json real; chmod 640 real; ln -s real a.mutations.json") == 0);
  project.write("b.mutations.json", R"({"command": "true", "mutations": []})");
  const Words add = {"add", "rules.sh:3", "--expect-red", "limit zero", "--name", "zero", "--no-run"};
  CHECK(project.reproof(add).code() == 0);
  CHECK(project.sh("test -L a.mutations.json && test $(stat -c %a real) = 640") == 0);
  CHECK(project.run({"a.mutations.json", "--only", "zero"}).grades() == Words{"KILLED"});
  CHECK_THAT(project.reproof(add).text, Has("has this cell already, as \"zero\""));
  CHECK_THAT(project.reproof({"add", "suite.sh:3"}).text,
             Has("--fixture: a.mutations.json, b.mutations.json"));
}

TEST_CASE("on a terminal, add asks which check must go red") {
  const Shell project;
  Keyboard keyboard(project.command({"add", "rules.sh:2", "--negate"}));
  const std::string prompt = "q to quit] ";
  CHECK_THAT(keyboard.await(prompt), Has("2. limit"));
  SECTION("a number chooses, after a wrong answer") {
    keyboard.type("9\n");
    keyboard.await(prompt);
    keyboard.type("2\n");
    keyboard.await("KILLED, red at \"limit\"");
    CHECK(keyboard.wait().success());
    CHECK(project.run().at("/cells/1/expectRed") == "limit");
  }
  SECTION("Enter takes the first") {
    keyboard.type("\n");
    keyboard.await("KILLED, red at \"small\"");
  }
  SECTION("q and Ctrl-D add nothing") {
    keyboard.type(GENERATE("q\n", "\x04"));
    CHECK(keyboard.wait().code == 1);
    CHECK(project.is_unchanged());
  }
  SECTION("Ctrl-C ends it") {
    keyboard.type("\x03");
    CHECK(keyboard.wait().signal == SIGINT);
    CHECK(project.is_unchanged());
  }
}
