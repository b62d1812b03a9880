// `reproof regress` on small repositories.

#include <csignal>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// Base admits too much and has no check "limit". Head has the fix and the check.
struct Fix : SampleProject {
  explicit Fix(Files base = {}, Files head = {}) {
    base.insert({{"rules.sh", replace_all(rules_sh, "-gt 10", "-gt 99")},
                 {"suite.sh", replace_all(suite_sh, "! admit 11; report $? limit\n", "")}});
    head.insert({{"rules.sh", rules_sh}, {"suite.sh", suite_sh}});
    for (const Files& files : {base, head}) {
      for (const auto& [file, bytes] : files) write(file, bytes);
      commit();
    }
  }

  [[nodiscard]] Words words(Words flags, const std::string& line = "sh suite.sh") const {
    flags.insert(flags.begin(), {"regress", "--base", "HEAD~", "--command", line, "--expect-red", "limit",
                                 "--json", report_file(), "--tests", "suite.sh"});
    return flags;
  }

  [[nodiscard]] Outcome regress(const Words& flags = {}, const std::string& line = "sh suite.sh") const {
    const Outcome printed = reproof(words(flags, line));
    return outcome(printed.status, printed.text);
  }
};

}  // namespace

TEST_CASE("regress proves a fix and leaves the checkout alone") {
  const Fix project;
  project.write("rules.sh", "uncommitted work\n");
  const Outcome outcome =
      project.regress({"--setup", "test ! -e made && touch made", "--build", "test -e made"});
  CHECK(outcome.code() == 0);
  CHECK(outcome.at("/proof") == "proven");
  CHECK(outcome.at("/runs/base/totals/total") == "2");
  CHECK(outcome.at("/changes/0/id") == "limit");
  CHECK(contains(outcome.at("/untested/0"), "uncommitted"));
  CHECK(project.sh("test $(git rev-parse HEAD~)$(git rev-parse HEAD) = " + outcome.at("/base") +
                   outcome.at("/head")) == 0);
  CHECK(project.sh(
            "test \"$(git status --porcelain)\" = ' M rules.sh' && test $(git worktree list | wc -l) = 1") ==
        0);
  CHECK(project.read("rules.sh") == "uncommitted work\n");
  CHECK(fs::is_empty(project.temporary));
}

TEST_CASE("regress leads lines and variables to each checkout, but for installed tools") {
  const std::string suite = replace_all(suite_sh, "./rules.sh", "\"$CODE/rules.sh\"");
  Fix project({{".gitignore", "env\n"}}, {{"suite.sh", suite}});
  const std::string root = project.root;
  CHECK(project.regress({}, "CODE=" + root + " sh " + root + "/suite.sh").code() == 0);

  project.write("env/pyvenv.cfg", "");
  project.write("env/tool", "sh suite.sh\n");
  project.wrapper = {"env", "CODE=" + root, "TOOL=" + root + "/env/tool"};
  CHECK(project.regress({}, "sh $TOOL").code() == 0);

  project.write(".git/info/exclude", "deps\n");
  project.write("deps/lib/tool", "sh suite.sh\n");
  project.wrapper = {"env", "CODE=" + root, "TOOLPATH=" + root + "/deps/lib"};
  CHECK(project.regress({}, "sh $TOOLPATH/tool").code() == 0);

  fs::create_directory_symlink(project.root, project.outside / "link");
  CHECK(contains(project.regress({}, "CODE=$OUTSIDE/link sh suite.sh").at("/rows/0/evidence"),
                 "from outside its checkout"));
}

TEST_CASE("regress takes its command from a fixture, and its tests from the change") {
  const Fix project;
  const Words words{"regress", "--base", "HEAD~", "--expect-red", "limit"};
  CHECK_THAT(project.reproof(words).text, Has("no fixture has a command"));
  project.fixture({breaks_limit}, {{"suite", R"(["*.sh"])"}});
  const Outcome outcome = project.reproof(words);
  CHECK(outcome.code() == 0);
  CHECK_THAT(outcome.text, Has("from the change: suite.sh\n"));
}

TEST_CASE("a checkout gets the installed packages, and they lead to its own code") {
  if (!have({"python3", "node"})) return;
  const std::string checks = R"sh(code=$(.venv/bin/python -c 'import tool, mine; print(mine.__path__[0])')
[ "$code" = "$(node -p 'require("tool"); require("mine")')" ] || exit 9
echo // >> node_modules/tool/index.js
)sh";
  const Fix project({{".gitignore", ".venv\nnode_modules\n__pycache__\n"},
                     {"package.json", "{}"},
                     {"mine/index.js", "module.exports = __dirname"},
                     {"run.sh", checks + "cd $code/.. && sh suite.sh\n"}});
  project.write("node_modules/tool/index.js", "");
  REQUIRE(project.sh(
              "ln -s $PWD/mine node_modules/mine && python3 -m venv --without-pip .venv && "
              "for p in .venv/lib/*/site-packages; do touch $p/tool.py; echo $PWD > $p/mine.pth; done") == 0);
  CHECK(project.regress({"--setup", "npm ci"}, "sh run.sh").at("/proof") == "proven");
  CHECK(project.read("node_modules/tool/index.js").empty());

  project.write("package.json", R"({"dependencies": {"tool": "2"}})");
  const Outcome changed = project.regress({}, "sh run.sh");
  CHECK(changed.at("/proof") == "inconclusive");
  CHECK_THAT(changed.text, Has("no copy of node_modules, since its package.json differs"));
}

TEST_CASE("a checkout keeps the virtual environment across a tool's settings, and its links still lead out") {
  const std::string pyproject = "[project]\nversion = '1'\ndependencies = ['a']\n";
  const Fix project(
      {{".gitignore", ".venv\n"}, {"pyproject.toml", pyproject}},
      {{"pyproject.toml", replace_all(pyproject, "'1'", "'2'") + "\n[tool.ruff]\nfix = true\n"}});
  project.write(".venv/pyvenv.cfg", "");
  REQUIRE(project.sh("ln -s /bin/sh $OUTSIDE/sh && ln -s $PWD/../outside/sh .venv/sh") == 0);
  CHECK(project.regress({}, ".venv/sh suite.sh").code() == 0);
  project.write("pyproject.toml", GENERATE_COPY(replace_all(pyproject, "'a'", "'b'"),
                                                pyproject + "[tool.rye]\ndev-dependencies = ['b']\n"));
  CHECK_THAT(project.regress({}, ".venv/sh suite.sh").text, Has("no copy of .venv"));
}

TEST_CASE("regress takes the command of a fixture that has no cell yet") {
  const Fix project;
  project.write("a.mutations.json", R"({"command": "sh suite.sh", "mutations": []})");
  CHECK(project.reproof({"regress", "--base", "HEAD~", "--tests", "suite.sh", "--expect-red", "limit"})
            .code() == 0);
}

TEST_CASE("a checkout gets the version file that installing wrote, and no other ignored code") {
  const Fix project(Files{{".gitignore", "_version.py\nmade.py\n"}, {"mine/__init__.py", ""}});
  for (const char* file : {"mine/_version.py", "mine/made.py"}) project.write(file, "");
  CHECK(project.regress({}, "test -e mine/_version.py && test ! -e mine/made.py && sh suite.sh").code() == 0);
}

TEST_CASE("a checkout's build makes its own version file") {
  const Fix project;
  project.write(".git/info/exclude", "version.py\n");
  project.write("version.py", "mine");
  const std::string as_make = "[ ! version.py -ot suite.sh ] || echo own >version.py";
  CHECK(project.regress({"--build", as_make}, "grep -q own version.py && sh suite.sh").code() == 0);
}

TEST_CASE("regress knows the tests of a quiet pytest, beside those that no plug-in sees") {
  if (!have({"pytest"})) return;
  const std::string old_tests =
      "import rules\ndef test_small(): assert rules.admit(1)\ndef test_zero(): pass\n";
  const std::string fixed = "def admit(n): return n <= 10\n";
  Files base{
      {"rules.py", "def admit(n): return True\n"}, {"test_a.py", old_tests}, {"more.sh", "echo ok more\n"}};
  Files head{{"rules.py", fixed},
             {"test_a.py", old_tests + "def test_limit(): assert not rules.admit(11)\n"}};
  std::string expected;
  SECTION("a fix") { expected = "added         test_a.py::test_limit\n"; }
  SECTION("a test that is gone") {
    head["test_a.py"] = replace_all(head["test_a.py"], "test_zero", "zero");
    expected = "removed       test_a.py::test_zero";
  }
  SECTION("another runner's test that is gone") {
    head["more.sh"] = "";
    expected = "removed       more";
  }
  SECTION("another runner's test that fails under the name of one that passes") {
    base["more.sh"] = "echo ok test_small\n";
    head["more.sh"] = "echo FAIL test_small\n";
    expected = "newly-failing test_small";
  }
  SECTION("another runner's assertion") {
    head["more.sh"] = "echo ok more; python3 -c 'assert 0, \"ten is admitted\"'\n";
    expected = "ten is admitted";
  }
  SECTION("another runner's test that is gone, and whose name holds a file's") {
    base["more.sh"] = "echo ok more; echo ok old_test_a.py\n";
    head["more.sh"] = "echo ok more\n";
    expected = "removed       old_test_a.py";
  }
  SECTION("a file that is skipped as a whole") {
    base["test_b.py"] = "import pytest\npytest.importorskip('nonesuch')\n";
    expected = "added         test_a.py::test_limit\n";
  }
  SECTION("a file that does not load") {
    base["test_b.py"] = "import nonesuch\n";
    expected =
        "'nonesuch') and later tests may not have run: pytest stopped early (Interrupted: 1 error during "
        "collection)\n";
  }
  SECTION("a crash at base") {
    base["rules.py"] = "def admit(n): return n < 10 or None.x\n";
    expected = "crashed at base";
  }
  const Fix project(base, head);
  const Outcome outcome = project.reproof({"regress", "--base", "HEAD~", "--command", "sh more.sh; pytest -q",
                                           "--tests", "test_a.py", "--expect-red", "test_limit"});
  CHECK_THAT(outcome.text, Has(expected));
  CHECK((outcome.code() == 0) == expected.starts_with("added"));
}

/// The line that starts a framework's script. Empty if the test is to be skipped.
std::string javascript_runner(const std::string& script) {
  const fs::path modules = node_modules() / "../../frameworks-js/node_modules";
  const fs::path node = node_modules() / "../../frameworks/bin/node";
  if (!(fs::exists(node) && fs::exists(modules)) &&
      !skip("the frameworks are not installed. Run scripts/setup"))
    return "";
  return node.string() + " " + (modules / script).string();
}

TEST_CASE("regress knows the tests of a quiet JavaScript runner") {
  const std::string runner = GENERATE("vitest/vitest.mjs run --globals", "jest/bin/jest.js --verbose=false",
                                      "mocha/bin/mocha.js -R dot a.test.js", "mocha/bin/mocha.js a.test.js");
  const std::string command = javascript_runner(runner);
  if (command.empty()) return;
  const auto tests = [](const std::string& more) {
    return "const { admit } = require('./rules.js');\nconst assert = require('assert');\n"
           "describe('the rules', () => { it('admit one', () => assert(admit(1))); " +
           more + " });\n";
  };
  const Fix project(
      {{"package.json", "{}"}, {"rules.js", "exports.admit = () => true;\n"}, {"a.test.js", tests("")}},
      {{"rules.js", "exports.admit = (n) => n <= 10;\n"},
       {"a.test.js", tests("it('hold the limit', () => assert(!admit(11)));")}});
  const Outcome outcome = project.reproof({"regress", "--base", "HEAD~", "--command", command, "--tests",
                                           "a.test.js", "--expect-red", "hold the limit"});
  CAPTURE(runner);
  CHECK_THAT(outcome.text, Has("Proven") && Has("base-with-tests: 1 passed + 1 failed"));
}

TEST_CASE("regress compares no failing suite whose own settings stop it at a failure") {
  // The fix breaks `admit(1)`, whose test comes after an old failure.
  Files base{{"package.json", "{}"},
             {".mocharc.json", R"({"bail": true})"},
             {"vitest.config.mjs", "export default { test: { bail: 1 } };\n"},
             {"rules.js", "exports.admit = () => true;\n"},
             {"rules.py", "def admit(n): return True\n"}};
  Files head{{"rules.js", "exports.admit = () => false;\n"}, {"rules.py", "def admit(n): return False\n"}};
  const auto add_tests = [](Files& files, bool has_new) {
    files["a.test.js"] =
        std::string("const { admit } = require('./rules.js'), assert = require('assert');\n") +
        (has_new ? "it('test_limit', () => assert(!admit(11)));\n" : "") +
        "it('old', () => assert(false));\nit('small', () => assert(admit(1)));\n";
    files["test_a.py"] = std::string("import unittest, rules\nclass T(unittest.TestCase):\n") +
                         (has_new ? "  def test_limit(self): assert not rules.admit(11)\n" : "") +
                         "  def test_old(self): assert False\n  def test_small(self): assert rules.admit(1)\n"
                         "unittest.main(failfast=True, verbosity=2)\n";
  };
  add_tests(base, false);
  add_tests(head, true);
  const std::string script = GENERATE("mocha/bin/mocha.js a.test.js", "vitest/vitest.mjs run --globals", "");
  const std::string command = script.empty() ? "python3 test_a.py" : javascript_runner(script);
  if (command.empty()) return;
  const Outcome outcome = Fix(base, head)
                              .reproof({"regress", "--base", "HEAD~", "--command", command, "--tests",
                                        "a.test.js", "test_a.py", "--expect-red", "test_limit"});
  CAPTURE(command);
  CHECK_THAT(outcome.text, Has("the suite stops at a failure"));
  CHECK(outcome.code() == 1);
}

TEST_CASE("regress shows few of many skipped tests, and its report has all") {
  const Fix project;
  const Outcome outcome = project.regress({}, "seq -f 'SKIP s%g' 40; sh suite.sh");
  CHECK_THAT(outcome.text, Has("untested: 30 more") && !Has("s20"));
  CHECK_THAT(outcome.at("/untested/19"), Has("s20"));
}

TEST_CASE("regress shows why a setup or a build failed") {
  const Fix project;
  const std::string step = GENERATE("--setup", "--build");
  CHECK_THAT(project.regress({step, R"(printf '\033[31mError: no %s\033[0m\nbye\n' tool; false)"}).text,
             Has("failed (exit 1): Error: no tool\n"));
}

TEST_CASE("regress gives base the test files as head's checkout has them") {
  const SampleProject project;
  REQUIRE(
      project.sh("git config filter.x.clean 'tr a-z n-za-m' && git config filter.x.smudge 'tr a-z n-za-m'") ==
      0);
  const std::string attributes = "*.dat filter=x\n";
  project.write(".gitattributes", GENERATE(true, false) ? attributes : "");
  project.commit();
  project.write(".gitattributes", attributes);
  project.write("t/want.dat", "hello\n");
  project.write("t/run.sh", "grep -q hello t/want.dat && echo ok greets || { echo FAIL greets; exit 1; }\n");
  project.commit();
  CHECK(contains(project
                     .reproof({"regress", "--base", "HEAD~", "--command", "sh t/run.sh", "--tests", "t",
                               "--expect-red", "greets"})
                     .text,
                 "passes at base too"));
  CHECK(project.sh("test -z \"$(git status --porcelain)\"") == 0);
}

TEST_CASE("regress compares no failing suite that was told to stop at a failure") {
  const Fix project(Files{{"old.sh", "sh suite.sh; echo FAIL old; exit 1\n"}});
  for (const std::string flags : {"-failfast", "--bail=1", "-m unittest -vf"})
    CHECK(contains(project.regress({}, "sh old.sh " + flags).at("/rows/1/evidence"), "stops at a failure"));
  const Outcome outcome = project.regress({}, "sh -f old.sh --no-fail-fast -failfast=false");
  CHECK(outcome.code() == 0);
  CHECK(contains(outcome.text, "later tests may not have run"));
  CHECK(project.regress({}, "sh suite.sh -failfast").code() == 0);
}

TEST_CASE("regress keeps its reports apart") {
  const Fix project;
  const Outcome outcome = project.regress();
  project.write("result.json", outcome.report);
  CHECK(contains(project.reproof({"report", "result.json"}).text, "is a result of regress"));
  CHECK(project.regress({"--junit", project.report_file()}).code() == 2);
}

TEST_CASE("regress takes nothing but a failed assertion for evidence") {
  const auto proof_with = [](const std::string& base_rules, const Words& flags = {}) {
    const Outcome outcome = Fix(Files{{"rules.sh", base_rules}}).regress(flags);
    CHECK(outcome.code() == 1);
    return outcome.at("/proof");
  };
  CHECK(proof_with(rules_sh) == "passes-on-both");
  CHECK(proof_with("(", {"--build", "sh -n rules.sh"}) == "inconclusive");
  CHECK(proof_with("echo FAIL limit; kill -SEGV $$") == "inconclusive");
  CHECK(proof_with("echo FAIL limit; sleep 600", {"--timeout", "500"}) == "inconclusive");
}

TEST_CASE("regress copies a folder of tests with its modes and removals") {
  const Fix project(Files{{"t/gone", ""}});
  REQUIRE(project.sh("git rm -q t/gone && mkdir t && echo true > t/new && chmod +x t/new") == 0);
  project.commit();
  CHECK(
      project
          .reproof({"regress", "--base", "HEAD~2", "--command", "{ test -e t/gone || t/new; } && sh suite.sh",
                    "--build", "! { test -e t/gone && test -e t/new; }", "--tests", "t", "suite.sh",
                    "--expect-red", "limit"})
          .code() == 0);
}

TEST_CASE("a removed test blocks until it is explained") {
  const Fix project({}, {{"suite.sh", replace_all(suite_sh, "admit 3; report $? small\n", "")}});
  CHECK(project.regress().code() == 1);
  const Outcome explained = project.regress({"--explain", "small=covered by limit"});
  CHECK(explained.code() == 0);
  CHECK(contains(explained.text, "covered by limit"));
}

TEST_CASE("every declared check has a row, and only required ones block") {
  const Fix project;
  const Outcome outcome = project.regress({"--check", "lint=sh -n rules.sh", "--optional-check",
                                           "db=no-such-backend", "--optional-check", "style=false"});
  CHECK(outcome.code() == 0);
  CHECK(Words{outcome.at("/rows/2/result"), outcome.at("/rows/3/result"), outcome.at("/rows/4/result")} ==
        Words{"passed", "not_run", "failed"});
  CHECK(contains(outcome.at("/untested/0"), "no-such-backend"));
  CHECK(project.regress({"--check", "db=no-such-backend"}).code() == 1);
  CHECK(project.regress({"--check", "style=false"}).code() == 1);
  CHECK(project.regress({"--check", "lint=true", "--build", "false"}).at("/rows/2/result") == "not_run");
}

TEST_CASE("regress reads a results file") {
  const std::string script = R"(. ./rules.sh; admit 11 && f='<failure message="admitted"/>'
echo "<testsuite><testcase name='limit'>$f</testcase></testsuite>" > r.xml; test -z "$f")";
  const Fix project({}, {{"suite.sh", script}});
  const Outcome outcome = project.regress({"--results", "r.xml"});
  CHECK(outcome.at("/proof") == "proven");
  CHECK(contains(outcome.at("/rows/1/evidence"), "at base, there are no results in r.xml"));
}

TEST_CASE("hostile names stay text in regress's reports") {
  const std::string name = R"(::error::a|b</script>]]>`[x](y)\033[2J\377\0z)";
  const Fix project({}, {{"suite.sh", "printf 'FAIL " + name + "\\n'\n" + suite_sh}});
  const Outcome outcome =
      project.regress({"--markdown", project.outside / "r.md", "--junit", project.outside / "r.xml"});
  CHECK(outcome.code() == 1);
  CHECK(contains(outcome.at("/changes/0/id"), "a|b</script>"));
  const std::string markdown = read_file(project.outside / "r.md");
  const std::string junit = read_file(project.outside / "r.xml");
  for (const std::string& text : {outcome.text, markdown, junit}) {
    CHECK(contains(text, "script"));
    CHECK(text == valid_utf8(text));
    CHECK(text.find_first_of(std::string("\033\0", 2)) == std::string::npos);
    for (const std::string_view line : split_lines(text)) CHECK_FALSE(trim(line).starts_with("::"));
  }
  CHECK(contains(markdown, "newly-failing ``\\::error::a|b</script>]]>`[x](y)"));
  CHECK_FALSE(contains(junit, "</script>"));
}

TEST_CASE("regress refuses bad input before it runs anything") {
  const Fix project;
  for (const Words& flags :
       {Words{"--head", "HEAD~"}, Words{"--head", "nowhere"}, Words{"absent.sh"}, Words{"../x"},
        Words{"--check", "true"}, Words{"--explain", "small"}, Words{"--results", "/r.xml"}}) {
    CAPTURE(flags);
    CHECK(project.regress(flags, "touch $OUTSIDE/ran").code() == 2);
  }
  CHECK(project.reproof({"regress", "--base", "HEAD~"}).code() == 2);
  CHECK_FALSE(fs::exists(project.outside / "ran"));
}

TEST_CASE("a regress that is cut short proves nothing and leaves nothing") {
  const Fix project;
  const std::string hang = "flock $OUTSIDE/alive sh -c 'touch $OUTSIDE/active; sleep 600'";
  CHECK(project.regress({"--deadline", "1"}).code() == 5);
  Process runner(project.command(project.words({}, hang)));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  const int signal = GENERATE(SIGTERM, SIGKILL);
  runner.signal(signal);
  const Outcome outcome = project.outcome(runner.wait());
  CHECK(outcome.status.signal == signal);
  if (signal == SIGTERM) CHECK(outcome.at("/complete") == "false");
  CHECK(eventually([&] { return !project.has_live_process() && fs::is_empty(project.temporary); }));
}
