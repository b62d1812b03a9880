// Bare scans of JavaScript, TypeScript and Python, under their real runners.

#include <algorithm>
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

constexpr const char* library_js = R"(#!/usr/bin/env node
'use strict'
function admit (n) { if (n > 10) return false; return true }
function loose (n) { if (n > 10) return false; return true }
function unused (n) { if (n > 10) return false; return true }
function small (n) { if (n > 10) return false; return true }
module.exports = { admit, loose, unused, small, isStrict: (function () { return !this })() })";

constexpr const char* tests_js = R"(const assert = require('assert'), lib = require('../lib.js')
it('limit', () => { assert(!lib.admit(11) && lib.isStrict); lib.loose(11); lib.small(1) }))";

constexpr const char* library_py = R"("""Rules."""
from __future__ import annotations
def admit(n):
    if 10 < n < 100: return False
    return True
class Loose:
    def __call__(self, n):
        if (big := n > 10): return big
def unused(n):
    if n > 11: return False
def small(n):
    if n > 12: return False
)";

constexpr const char* tests_py = R"(import unittest, lib
class Rules(unittest.TestCase):
    def test_limit(self):
        self.assertTrue(not lib.admit(11) and lib.__doc__)
        lib.Loose()(11), lib.small(1)
)";

Words one_of_each() { return {"KILLED", "SURVIVED reached", "UNREACHED", "SURVIVED never-differed"}; }

std::string package(const std::string& test, const std::string& more = "") {
  return R"({"scripts": {"test": )" + json_string(test) + more + "}}";
}

Outcome scan(const SampleProject& project, Words flags = {}) {
  flags.insert(flags.begin(), {"scan", "--timeout", "2m", "--json", project.report_file()});
  if (std::ranges::count(flags, "--operators") == 0) flags.insert(flags.end(), {"--operators", "never_fire"});
  return project.reproof(flags);
}

Files node_files(const std::string& script = "node --test") {
  return {{"package.json", package(script)},
          {"lib.js", library_js},
          {"test/lib.test.js", std::string("const { it } = require('node:test')\n") + tests_js}};
}

Files python_files() { return {{"src/lib.py", library_py}, {"tests/test_lib.py", tests_py}}; }

}  // namespace

TEST_CASE("a bare scan grades JavaScript and Python, with namespaces and without") {
  if (!have({"node", "python3"}) || !overlays_work()) return;
  SampleProject project(GENERATE(node_files("eslint . && c8 --100 node --test"), python_files()));
  if (GENERATE(false, true)) project.refuse_namespaces();
  project.commit();
  const Outcome outcome = scan(project);
  CHECK(outcome.grades() == one_of_each());
  CHECK_THAT(outcome.at("/cells/0/redChecks"), Has("limit"));
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("a project of two languages gets one report") {
  if (!have({"node", "python3"})) return;
  Files files = node_files();
  files.merge(python_files());
  const Words grades = scan(SampleProject(files)).grades();
  CHECK(grades.size() == 8);
  CHECK(std::ranges::count(grades, "KILLED") == 2);
}

TEST_CASE("every kind of switch does what its own mutant does") {
  if (!have({"node", "python3"})) return;
  const auto [files, command] = GENERATE(table<Files, std::string>(
      {{{{"lib.js",
          "exports.f = function (o, n) {\n  let s = 'a'\n  n > 1 && (s += 'b')\n  s = s.concat(o?.x ?? -n)\n"
          "  return !o ? [s, true] : n++\n}\n"},
         {"t.js", "process.exit(`${require('./lib').f(null, 2)}` === 'ab-2,true' ? 0 : 1)"}},
        "node t.js"},
       {{{"lib.py",
          "def f(o, n):\n    s = ['a']\n    if 0 < n < 3 and o is None: s.append(n - 1)\n"
          "    return [x for x in s if x], not o or False\n"},
         {"t.py", "import lib\nraise SystemExit(lib.f(None, 2) != (['a', 1], True))"}},
        "python3 t.py"}}));
  const SampleProject project(files);
  const auto verdicts = [&, file = files.begin()->first, command = command](const std::string& strategy) {
    return column(scan(project, {file, "--operators", "all", "--command", command, "--strategy", strategy}),
                  "verdict");
  };
  const Words switched = verdicts("schemata");
  CHECK(std::ranges::count(switched, "KILLED") >= 10);
  CHECK(switched == verdicts("rebuild"));
}

TEST_CASE("a written cell in JavaScript or Python gets a probe") {
  if (!have({"node", "python3"})) return;
  SECTION("JavaScript") {
    const SampleProject project(node_files());
    project.fixture({{"loose (n) { if (n > 10)", "loose (n) { if (n > 99)", "limit", "lib.js"},
                     {"unused (n) { if (n > 10)", "unused (n) { if (n > 99)", "limit", "lib.js"}},
                    {{"command", "\"node --test\""}});
    CHECK(project.run().grades() == Words{"SURVIVED reached", "UNREACHED"});
  }
  SECTION("Python") {
    const SampleProject project(python_files());
    project.fixture({{"n > 10", "n > 99", "test_limit", "src/lib.py"},
                     {"12: return False", "12: return 0", "test_limit", "src/lib.py"}},
                    {{"command", "\"PYTHONPATH=src python3 -m unittest discover -s tests\""}});
    CHECK(project.run().grades() == Words{"SURVIVED reached", "UNREACHED"});
  }
}

TEST_CASE("a guard that narrows a type is graded through the package's build") {
  const std::string tsc = (node_modules() / "../../frameworks-js/node_modules/.bin/tsc").lexically_normal();
  if (!have({"node", "npm", tsc})) return;
  const SampleProject project(Files{
      {"package.json",
       package("node --test",
               ", \"build\": " + json_string(tsc + " --strict --lib es5 --outDir dist src/lib.ts"))},
      {".gitignore", "dist\n"},
      {"src/lib.ts",
       "export function size(row?: { n: number }) {\n  if (!row) return 0;\n  return row.n;\n}\n"},
      {"test/lib.test.js", "require('node:test')('no row', () => { require('../dist/lib.js').size() })"}});
  CHECK(scan(project).grades() == Words{"KILLED"});
  project.fixture({{"if (!row) return 0;", "", "no row", "src/lib.ts"}},
                  {{"build", "\"npm run build\""}, {"command", "\"node --test\""}});
  CHECK(project.run().grades() == Words{"KILLED"});
}

TEST_CASE("a mutant that only widens an inferred type is graded, though another package imports it") {
  const std::string tsc = (node_modules() / "../../frameworks-js/node_modules/.bin/tsc").lexically_normal();
  if (!have({"node", "npm", tsc})) return;
  const auto member = [&](const std::string& name, const std::string& test) {
    const std::string build = "tsc --strict --lib es5 --declaration --outDir dist src/index.ts";
    return R"({"name": ")" + name + R"(", "main": "dist/index.js", "scripts": {"build": ")" + build + "\"" +
           test + "}}";
  };
  // Only the packages have scripts.
  const SampleProject project(
      Files{{"package.json", R"({"workspaces": ["core", "app"]})"},
            {".gitignore", "dist\nnode_modules\n"},
            {"core/package.json", member("core", "")},
            {"core/src/index.ts",
             "export function find(n?: number) {\n  if (n === undefined) throw 1;\n  return n;\n}\n"},
            {"app/package.json", member("app", R"(, "test": "node --test"}, "dependencies": {"core": "*")")},
            {"app/src/index.ts",
             "/** Opens the file. */\nimport { find } from 'core';\nexport const go = () => find() + 1;\n"},
            {"app/test/a.test.js",
             "require('node:test')('none', () => require('assert').throws(require('../dist').go))"}});
  REQUIRE(project.sh("mkdir -p node_modules/.bin && ln -s ../core node_modules && ln -s " + shell_quote(tsc) +
                     " node_modules/.bin") == 0);
  const Outcome outcome = scan(project, {"--strategy", GENERATE("schemata", "rebuild")});
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK_THAT(outcome.text, !Has("its own build"));
  project.fixture({{"if (n === undefined) throw 1;", "", "none", "core/src/index.ts"}},
                  {{"build", "\"npm run build --workspaces\""}, {"command", "\"cd app && node --test\""}});
  CHECK(project.run().grades() == Words{"KILLED"});
}

TEST_CASE("a written cell that compiles leaves the files that import it alone") {
  if (!have({"node"})) return;
  const SampleProject project(Files{{"package.json", package("node --test", R"(, "build": "tsc")")},
                                    {"lib.ts", "export const one = 1;\n"},
                                    {"use.ts", "import './lib';\n"}});
  project.fixture({{"= 1", "= 2", "same", "lib.ts"}},
                  {{"command", json_string("! grep -q nocheck use.ts || { echo FAIL same; exit 1; }")}});
  CHECK(project.run().grades() == Words{"UNGRADABLE no-control"});
}

TEST_CASE("an emitted cell expects a test that the whole command comes to") {
  if (!have({"node"})) return;
  const std::string test =
      "require('node:test')('t', () => require('assert')(require('../lib.js').f(1) && "
      "require('../lib.js').f(2)))";
  const SampleProject project(
      Files{{"package.json", package("node --test z/ && node --test a/")},
            {"lib.js", "exports.f = (n) => { if (n > 0) return 1; };\n"},
            // The quicker test would be tried first.
            {"z/first.test.js", "for (const end = Date.now() + 200; Date.now() < end;);\n" + test},
            {"a/second.test.js", replace_all(test, "'t'", "'u'")}});
  const Words flags{"--operators", "never_fire,negate,gt_to_le,default_return", "--emit-fixture",
                    project.root / "a.mutations.json"};
  REQUIRE(scan(project, flags).grades() == Words(3, "KILLED"));
  CHECK(project.run().grades() == Words(3, "KILLED"));
}

TEST_CASE("a scan finds a venv, a suite of doctests, and no switch among a module's names") {
  if (!have({"/usr/bin/pytest"})) return;
  const SampleProject project(
      Files{{"tox.ini", "[pytest]\naddopts = --doctest-modules lib.py\n"}, {"lib.py", R"(import dep
def f(n):
    """
    >>> f(1), [name for name in f.__globals__ if name[:2] not in ("__", "@p")]
    (1, ['dep', 'f'])
    """
    if n: return 1
)"}});
  REQUIRE(project.sh("/usr/bin/python3 -m venv --without-pip --system-site-packages venv && "
                     "for p in venv/lib/*/site-packages; do echo 'while 0:\n if 1 > len(__name__): break' > "
                     "$p/dep.py; done") == 0);
  const Outcome outcome = scan(project);
  INFO(outcome.text);
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK(outcome.at("/cells/0/switched") == "true");
}

TEST_CASE("a script that passes its limit of hits and then ends gets its verdict") {
  if (!have({"node", "python3"})) return;
  const auto [file, text, command] = GENERATE(table<std::string, std::string, std::string>(
      {{"lib.py", "def f():\n    for n in range(2_100_000):\n        if n == 3: break\n",
        "python3 -c 'import lib; lib.f()'"},
       {"lib.js", "exports.f = () => { for (let n = 0; n < 3e6; ++n) if (n == 3) break; };",
        "node -e 'require(\"./lib.js\").f()'"}}));
  const SampleProject project(Files{{file, text}});
  const Outcome outcome = project.reproof({"scan", file, "--operators", "never_fire", "--command", command,
                                           "--timeout", "20s", "--json", project.report_file()});
  INFO(outcome.text);
  CHECK(of(outcome, "never_fire", "n == 3") == "SURVIVED");
}

TEST_CASE("a scan runs a package's build only if its tests may need it") {
  if (!have({"node"})) return;
  const bool is_workspace = GENERATE(false, true);
  const SampleProject project(
      {{"package.json", R"({"scripts": {"build": "false", "test": "node --test"}})"},
       {"pnpm-workspace.yaml", is_workspace ? "packages: [a]\n" : "onlyBuiltDependencies: [a]\n"},
       {"lib.js", "exports.f = (n) => { if (n) return 1; };\n"},
       {"test/lib.test.js",
        "require('node:test')('f', () => require('node:assert')(require('../lib.js').f(1)));"}});
  const Outcome outcome = scan(project, {"--operators", "never_fire"});
  INFO(outcome.text);
  CHECK(of(outcome, "never_fire", "n") == (is_workspace ? "NOT-RUN" : "KILLED"));
}

TEST_CASE("a scan with no tests, or no interpreter, says so") {
  SampleProject project(Files{{"lib.js", library_js}});
  CHECK_THAT(scan(project).text, Has("found no tests") && Has("--command"));
  REQUIRE(project.sh("ln -s \"$(command -v git)\" $OUTSIDE") == 0);
  project.wrapper = {"env", "PATH=" + project.outside.string()};
  CHECK_THAT(scan(project, {"--list"}).text, Has("lib.js needs Node.js 18 or newer"));
}
