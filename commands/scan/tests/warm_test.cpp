// Scans under the real frameworks. Each guard is mutated to never fire, in the order of the source.

#include "checks/plugins/warm_frameworks.hpp"
#include "checks/tests/live/table.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// Returns what must open a command.
std::string install_frameworks(const SampleProject& project) {
  project.write(".gitignore", "node_modules\n__pycache__\n");
  fs::create_directory(project.root / "node_modules");
  for (const char* name : {"vitest", ".bin"})
    fs::create_symlink(framework_modules() / name, project.root / "node_modules" / name);
  fs::create_symlink(newest_vitest_folder(), project.root / "node_modules/.newest");
  project.commit();
  return "PATH=" + shell_quote((frameworks_prefix() / "bin").string()) + ":\"$PATH\" ";
}

struct WarmScan {
  WarmScan(const Files& files, const std::string& command, const std::string& isolation = "overlay")
      : project(files) {
    const std::string path = install_frameworks(project);
    outcome = project.reproof({"scan", files.contains("lib.py") ? "lib.py" : "lib.js", "--operators",
                               "never_fire", "--jobs", "1", "--isolation", isolation, "--command",
                               path + command, "--json", project.report_file()});
  }

  [[nodiscard]] std::string log(const std::string& guard) const {
    return project.read(of(outcome, "never_fire", guard, "log"));
  }

  /// Its verdict, and "whole" if that took the whole command.
  [[nodiscard]] std::string grade(const std::string& guard) const {
    return of(outcome, "never_fire", guard) + (contains(log(guard), "$ PATH=") ? " whole" : "");
  }

  SampleProject project;
  Outcome outcome;
};

bool have_frameworks() {
  return overlays_work() && have({"node", "python3"}) && have_file(frameworks_prefix() / "bin/pytest") &&
         have_file(framework_modules() / "vitest") && have_file(newest_vitest_folder());
}

const std::string leaky_js = R"(
const fs = require('node:fs');
let calls = 0, cached, broken = false;
function litter(tidy) { if (tidy) return; calls += 9; globalThis.left = Array.prototype.left = process.env.LEFT = 'x'; }
function afterLitter(first) { if (first) return; }
function write(careful) { if (careful) return; fs.writeFileSync('new.txt', ''); throw new Error('wrote'); }
function afterWrite(second) { if (second) return; }
function damage(gentle) { if (gentle) return; fs.writeFileSync('data.txt', 'bad'); throw new Error('damaged'); }
function afterDamage(third) { if (third) return; }
function spin(stop) { if (stop) return; for (;;); }
function compute(big) { if (big) return 10; return 11; }
function poison(safe) { if (safe) return; broken = true; }
function atLoad(skip) { if (skip) return 0; return 7; }
function inChild(quiet) { if (quiet) return 0; return 1; }
module.exports = { litter, afterLitter, write, afterWrite, damage, afterDamage, spin, poison, inChild,
  loaded: process.argv.length > 1 && atLoad(true),
  limit: () => (cached ??= compute(true)), count: () => ++calls, isBroken: () => broken };
)";

const std::string leaky_js_tests = R"(
const assert = require('node:assert'), fs = require('node:fs'), lib = require('../lib.js');
it('starts clean', () => {
  assert.deepEqual([lib.count(), globalThis.left, [].left, process.env.LEFT], [1, undefined, undefined, undefined]);
  assert.deepEqual([fs.existsSync('new.txt'), fs.readFileSync('data.txt', 'utf8')], [false, 'good']);
});
it('runs', () => {
  for (const name of 'litter afterLitter write afterWrite damage afterDamage spin poison'.split(' ')) lib[name](true);
  lib.limit();
});
it('keeps its limit', () => assert.equal(lib.limit(), 10));
it('is whole', () => assert.ok(!lib.isBroken()));
it('loads', () => assert.equal(lib.loaded, 0));
it('has a child', () => {
  require('node:child_process').execFileSync(process.execPath, ['-e', 'process.exit(require("./lib.js").inChild(true))']);
}, 600000);
)";

const std::string leaky_py = R"(
import functools, os, sys
state = {"calls": 0, "broken": False}
def litter(tidy):
    if tidy: return
    state["calls"] += 9; os.environ["LEFT"] = "x"
def after_litter(first):
    if first: return
def write(careful):
    if careful: return
    open("new.txt", "w").close(); raise ValueError("wrote")
def after_write(second):
    if second: return
def damage(gentle):
    if gentle: return
    with open("data.txt", "w") as file: file.write("bad")
    raise ValueError("damaged")
def after_damage(third):
    if third: return
def spin(stop):
    if stop: return
    while True: pass
@functools.cache
def limit(big=True):
    if big: return 10
    return 11
def poison(safe):
    if safe: return
    state["broken"] = True
def at_load(skip):
    if skip: return 0
    return 7
def in_child(quiet):
    if quiet: return 0
    return 1
loaded = at_load(True)
)";

const std::string leaky_py_tests = R"(
import os, pathlib, subprocess, sys, unittest, lib
class Test(unittest.TestCase):
    def test_1_starts_clean_and_runs(self):
        assert lib.state["calls"] == 0 and "LEFT" not in os.environ
        assert not os.path.exists("new.txt") and pathlib.Path("data.txt").read_text() == "good"
        for name in "litter after_litter write after_write damage after_damage spin poison".split():
            getattr(lib, name)(True)
        lib.limit()
    def test_2_keeps_its_limit(self): assert lib.limit() == 10
    def test_3_is_whole(self): assert not lib.state["broken"]
    def test_4_loads(self): assert lib.loaded == 0
    def test_5_has_a_child(self):
        subprocess.run([sys.executable, "-c", 'import lib, sys; sys.exit(lib.in_child(True))'], check=True)
)";

void check_leaky_library(const WarmScan& scan) {
  INFO(scan.outcome.text);
  for (const char* guard : {"tidy", "first", "second", "third"}) {
    INFO(scan.log(guard));
    CHECK(scan.grade(guard) == "SURVIVED");
  }
  for (const char* guard : {"careful", "gentle", "big", "safe", "skip"}) {
    INFO(scan.log(guard));
    CHECK(scan.grade(guard) == "KILLED");
  }
  CHECK(scan.grade("stop") == "INCONCLUSIVE");
  CHECK_THAT(of(scan.outcome, "never_fire", "safe", "why"), Has("whole"));
  CHECK(scan.project.sh("test -z \"$(git status --porcelain)\"") == 0);
}

const std::string three_guards_js = R"(
exports.a = (na) => { if (na) return 1; return 0; };
exports.b = (nb) => { if (nb) return 1; return 0; };
exports.c = (nc) => { if (nc) return 1; return 0; };
)";

const std::string three_guards_py = R"(
def a(na):
    if na: return 1
def b(nb):
    if nb: return 1
def c(nc):
    if nc: return 1
)";

const std::string js_test_head = "const assert = require('node:assert'), lib = require('../lib.js');\n";

}  // namespace

TEST_CASE("only a line that runs one known framework is kept warm") {
  const SampleProject project(
      Files{{"package.json", R"({"scripts": {"test": "npm run -s unit", "unit": "mocha -b",
    "all": "eslint . && jest", "built": "jest", "prebuilt": "tsc", "loop": "npm run loop"}})"}});
  const auto framework_of = [&](const char* line) { return warm_framework_of(line, project.root); };
  CHECK(framework_of(R"(PATH="$PWD/node_modules/.bin:$PATH" vitest run)") == "vitest");
  CHECK(framework_of("PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -B -m pytest -q") == "pytest");
  CHECK(framework_of("cd a && node --expose-gc node_modules/jest/bin/jest.js") == "jest");
  CHECK(framework_of(".venv/bin/python -m unittest discover") == "unittest");
  CHECK(framework_of("node --import tsx --test test/*.ts") == "node:test");
  CHECK(framework_of("npm test -- --exit") == "mocha");
  for (const char* line :
       {"mocha && node smoke.js", "jest || true", "python3 run.py -m pytest", "npx", "npm run all",
        "npm run built", "npm run loop", "npm test --workspaces", "cd a && npm test"}) {
    CAPTURE(line);
    CHECK(framework_of(line).empty());
  }
}

TEST_CASE("nothing passes between the mutants of a warm node") {
  if (!have_frameworks()) return;
  const std::string command = GENERATE(".bin/mocha --timeout 0", ".bin/jest", ".bin/vitest run --globals",
                                       ".newest/vitest run --globals");
  CAPTURE(command);
  const WarmScan scan({{"package.json", "{}"},
                       {"lib.js", leaky_js},
                       {"test/lib.test.js", leaky_js_tests},
                       {"data.txt", "good"}},
                      "node_modules/" + command);
  check_leaky_library(scan);
  CHECK(scan.grade("quiet") == "KILLED whole");
}

TEST_CASE("nothing passes between the mutants of a fork server") {
  if (!have_frameworks()) return;
  const std::string framework = GENERATE("pytest", "unittest");
  const std::string isolation = framework == "pytest" ? "overlay" : "copy";
  CAPTURE(framework);
  const WarmScan scan({{"lib.py", leaky_py}, {"test_lib.py", leaky_py_tests}, {"data.txt", "good"}},
                      "python3 -m " + framework, isolation);
  check_leaky_library(scan);
  CHECK(scan.grade("quiet") == "KILLED");
}

TEST_CASE("a test that fails only without the slow ones before it does not kill") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"lib.py", three_guards_py}, {"test_lib.py", R"(
import time, lib
done = []
def test_runs(): lib.a(1); lib.b(1); lib.c(1)
def test_is_slow(): time.sleep(0.6); done.append(1)
def test_needs_it(): lib.a(1); assert done
def test_b(): assert lib.b(1)
)"}},
                      "python3 -m pytest");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "SURVIVED whole");
  CHECK(scan.grade("nb") == "KILLED");
  CHECK_THAT(scan.log("nb"), Has("part of the suite; exit 1"));
  CHECK(scan.grade("nc") == "SURVIVED");
}

TEST_CASE("a fork ends at its first red subtest") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"lib.py", three_guards_py}, {"test_lib.py", R"(
import lib
def test_all(subtests):
    with subtests.test(): lib.c(1)
    with subtests.test(): assert lib.a(1)
    with subtests.test(): assert lib.b(1)
    while not lib.a(1): pass
)"}},
                      "python3 -m pytest -p no:rerunfailures");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "KILLED");
  CHECK(scan.grade("nb") == "KILLED");
  CHECK(scan.grade("nc") == "SURVIVED");
}

TEST_CASE("a fork is made before a fixture starts its thread") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"lib.py", three_guards_py}, {"test_lib.py", R"(
import concurrent.futures, pytest, lib
@pytest.fixture(scope="session")
def pool():
    with concurrent.futures.ThreadPoolExecutor(1) as made: yield made
def test_a(pool): assert pool.submit(lib.a, 1).result()
def test_b(pool): assert pool.submit(lib.b, 1).result()
def test_c(pool): pool.submit(lib.c, 1).result()
)"}},
                      "python3 -m pytest");
  INFO(scan.outcome.text);
  CHECK(scan.grade("nb") == "KILLED");
  CHECK(scan.grade("nc") == "SURVIVED");
}

TEST_CASE("a fork that deadlocks is not waited for, but one that can be woken is") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"lib.py", three_guards_py}, {"test_lib.py", R"(
import signal, threading, lib
def test_for_ever():
    thread = threading.Thread(target=lambda: lib.a(1) or threading.Event().wait())
    thread.start(); thread.join()
def test_for_a_thread():
    event = threading.Event()
    if not lib.b(1): threading.Timer(0.4, event.set).start(); event.wait()
def test_for_a_signal():
    lock = threading.Lock(); lock.acquire()
    if not lib.c(1): signal.signal(signal.SIGALRM, lambda *_: lock.release()); signal.alarm(1); lock.acquire()
)"}},
                      "python3 -m pytest -p no:rerunfailures");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "INCONCLUSIVE");
  CHECK_THAT(of(scan.outcome, "never_fire", "na", "why"), Has("deadlocks"));
  CHECK(scan.grade("nb") == "SURVIVED");
  CHECK(scan.grade("nc") == "SURVIVED");
}

TEST_CASE("each project and environment of a Vitest is kept warm") {
  if (!have_frameworks()) return;
  const std::string folder = GENERATE(".bin", ".newest");
  CAPTURE(folder);
  const std::string head = "import * as lib from '../lib.js';\n";
  const WarmScan scan(
      {{"package.json", R"({"type": "module"})"},
       {"vitest.config.js",
        R"(export default { test: { projects: ['one', 'two'].map((name, groupOrder) => ({ test: {
  name, globals: true, maxWorkers: 1, sequence: { groupOrder }, env: { PART: name } } })) } };)"},
       {"lib.js", replace_all(three_guards_js, "exports.", "export const ")},
       {"test/a.test.js",
        head + "it('a', () => { lib.c(1); expect(lib.a(1) || process.env.PART).not.toBe('two'); });"},
       {"test/b.test.js",
        "// @vitest-environment node\n" + head + "it('b', () => expect(lib.b(1)).toBe(1));"}},
      "node_modules/" + folder + "/vitest run");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "KILLED");
  CHECK(scan.grade("nb") == "KILLED");
  CHECK(scan.grade("nc") == "SURVIVED");
}

TEST_CASE("each runner of a workspace is kept warm, and its other steps still count") {
  if (!have_frameworks()) return;
  const auto package = [](const std::string& name, const std::string& test) {
    return R"({"name": ")" + name + R"(", "scripts": {"test": ")" + test + "\"}}";
  };
  const auto test = [](const std::string& body) {
    return "const assert = require('node:assert'), lib = require('../../../lib.js');\n" + body;
  };
  const std::string command = GENERATE("pnpm -r test", "npm test --workspaces");
  CAPTURE(command);
  const WarmScan scan(
      {{"package.json", R"({"workspaces": ["packages/*"]})"},
       {"pnpm-workspace.yaml", "packages: ['packages/*']\n"},
       {"lib.js", three_guards_js + "exports.d = (nd) => { if (nd) return 1; };\n"
                                    "exports.e = (ne) => { if (ne) return 1; };\n"},
       {"packages/one/package.json", package("one", "mocha && node smoke/it.js")},
       {"packages/one/test/one.js", test("it('one', () => { assert.ok(lib.a(1)); lib.b(1); lib.d(1); });")},
       {"packages/one/smoke/it.js", test("assert.ok(lib.d(1));")},
       {"packages/two/package.json", package("two", "jest && vitest run --globals spec")},
       {"packages/two/test/two.test.js", test("it('two', () => { assert.ok(lib.b(1)); lib.c(1); });")},
       {"packages/two/test/two.spec.js",
        test("it('spec', () => assert.ok(lib.e(1) || typeof vi === 'undefined'));")},
       {"packages/none/package.json", package("none", "jest --passWithNoTests")}},
      "PATH=\"$PWD/node_modules/.bin:$PATH\" " + command);
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "KILLED");
  CHECK(scan.grade("nb") == "KILLED");
  CHECK(scan.grade("nc") == "SURVIVED");
  CHECK_THAT(scan.log("nc"), Has("packages/two/test/two.test.js"));
  CHECK(scan.grade("nd") == "KILLED whole");
  CHECK(scan.grade("ne") == "KILLED");
}

TEST_CASE("a runner whose failure may be forgiven is not kept warm") {
  if (!have_frameworks()) return;
  // pnpm is told to run scripts with no shell.
  const auto [manager, script] = GENERATE(table<std::string, std::string>(
      {{"npm", "mocha || true"}, {"pnpm", "mocha || true"}, {"npm", "node forgive.js"}}));
  CAPTURE(script, manager);
  const WarmScan scan(
      {{"package.json", R"({"scripts": {"pretest": "true", "test": ")" + script + "\"}}"},
       {"pnpm-workspace.yaml", "shellEmulator: true\n"},
       {"forgive.js", "require('node:child_process').spawnSync('mocha', {stdio: 'inherit'});"},
       {"lib.js", three_guards_js},
       {"test/lib.test.js",
        js_test_head + "it('runs', () => { assert.ok(lib.a(1)); lib.b(1); lib.c(1); });"}},
      "PATH=\"$PWD/node_modules/.bin:$PATH\" " + manager + " test");
  CHECK_THAT(scan.outcome.text, Has(script + "` may forgive a failure"));
  CHECK_THAT(scan.grade("na"), Has("whole") && !Has("KILLED"));
}

TEST_CASE("a mutant that only a later step can notice is killed") {
  if (!have_frameworks()) return;
  const auto [script, first, second] = GENERATE(table<std::string, std::string, std::string>({
      {"mocha one.js && mocha two.js", "if (lib.a(1)) fs.writeFileSync('out', '');", "fs.statSync('out');"},
      {"echo a >mode && mocha one.js && echo b >mode && mocha two.js",
       "assert.ok(lib.a(1) || fs.readFileSync('mode', 'utf8') !== 'a\\n');", ""},
      {"mocha one.js 2>said && node quiet.js && mocha two.js", "if (!lib.a(1)) console.error('careful');",
       ""},
  }));
  CAPTURE(script);
  const auto test = [](const std::string& body) {
    return replace_all(js_test_head, "../", "./") + "const fs = require('node:fs');\n" +
           "it('runs', () => { lib.b(1); lib.c(1); " + body + " });";
  };
  const WarmScan scan({{"package.json", R"({"scripts": {"test": ")" + script + "\"}}"},
                       {"quiet.js", "process.exit(require('node:fs').statSync('said').size);"},
                       {"lib.js", three_guards_js},
                       {"one.js", test(first)},
                       {"two.js", test(second)}},
                      "npm test");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "KILLED whole");
}

TEST_CASE("a package that stays loaded in Vitest can neither kill nor spare a mutant") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"package.json", "{}"},
                       {"lib.js", three_guards_js},
                       {"node_modules/memo/package.json", R"({"type": "module", "exports": "./index.js"})"},
                       {"node_modules/memo/index.js", "export const memo = {};"},
                       {"test/lib.test.js", "import { memo } from 'memo';\n" + js_test_head + R"(
it('b', () => { const now = lib.b(1); assert.equal(memo.b ??= now, 1); });
it('a', () => { if (!lib.a(1)) memo.spoilt = true; });
it('c', () => { assert.ok(!memo.spoilt); lib.c(1); });
)"}},
                      "node_modules/.bin/vitest run --globals");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "KILLED whole");
  CHECK(scan.grade("nb") == "KILLED whole");
  CHECK(scan.grade("nc") == "SURVIVED whole");
}

TEST_CASE("a mutant meets only the files in which it differs") {
  if (!have_frameworks()) return;
  const std::string command = GENERATE("jest", "vitest run --globals --pool=threads", "node --test");
  CAPTURE(command);
  const std::string head =
      (command == "node --test" ? "const { it } = require('node:test');\n" : "") + js_test_head;
  const WarmScan scan({{"package.json", R"({"scripts": {"test": ")" + command + "\"}}"},
                       {"lib.js", three_guards_js},
                       {"test/one.test.js", head + "it('one', () => { lib.a(1); lib.b(1); lib.c(0); });"},
                       {"test/two.test.js", head + "it('two', () => { assert.ok(lib.b(1)); lib.c(1); });"}},
                      "npm test");
  INFO(scan.outcome.text);
  CHECK(scan.grade("nb") == "KILLED");
  CHECK(scan.grade("nc") == "SURVIVED");
  CHECK_THAT(scan.log("nc"), Has("two.test.js") && !Has("one.test.js"));
}

TEST_CASE("one Vitest serves all mutants although it starts a compiler") {
  if (!have_frameworks()) return;
  const WarmScan scan(
      {{"package.json", "{}"}, {"lib.js", three_guards_js}, {"test/lib.test.ts", js_test_head + R"(
it('runs', () => { assert.ok(lib.a(1) && lib.b(1) && lib.c(1), `in ${process.pid as number}.`); });)"}},
      "node_modules/.bin/vitest run --globals");
  INFO(scan.outcome.text);
  const std::string why = of(scan.outcome, "never_fire", "na", "why");
  CHECK_THAT(why, Has("runs: in "));
  CHECK(of(scan.outcome, "never_fire", "nc", "why") == why);
}

TEST_CASE("Mocha imports ES modules afresh for each mutant") {
  if (!have_frameworks()) return;
  const WarmScan scan(
      {{"package.json", R"({"type": "module"})"},
       {"lib.js", replace_all(three_guards_js, "exports.", "export const ") + "export const loaded = c(1);"},
       {"test/lib.test.js", R"(
import assert from 'node:assert'; import * as lib from '../lib.js';
it('runs', () => { assert.ok(lib.a(1)); lib.b(1); assert.ok(lib.loaded); });)"}},
      "node_modules/.bin/mocha");
  INFO(scan.outcome.text);
  CHECK(scan.grade("na") == "KILLED");
  CHECK(scan.grade("nb") == "SURVIVED");
  CHECK(scan.grade("nc") == "KILLED");
}

TEST_CASE("a suite that cannot be kept warm gets the whole command, and a notice") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"package.json", "{}"},
                       {"lib.js", three_guards_js},
                       {"test/lib.test.js",
                        js_test_head + "it('runs', () => { assert.ok(lib.a(1)); lib.b(1); lib.c(1); });"}},
                      "node_modules/.bin/mocha --parallel");
  CHECK_THAT(scan.outcome.text, Has("mocha cannot be kept warm"));
  CHECK(scan.grade("na") == "KILLED whole");
  CHECK(scan.grade("nb") == "SURVIVED whole");
}

namespace {

struct WarmRun {
  WarmRun(const Files& files, const std::string& command, const std::vector<SampleCell>& cells)
      : project(files) {
    project.fixture(cells, {{"command", json_string(install_frameworks(project) + command)}});
    // Marks on the console need the whole command.
    project.write("a.mutations.json",
                  replace_all(project.read("a.mutations.json"), "progressPattern", "why"));
    outcome = project.run({"--jobs", "1", "--isolation", "overlay"});
  }

  [[nodiscard]] std::string log(std::size_t cell) const {
    return project.read(outcome.at("/cells/" + std::to_string(cell) + "/log"));
  }

  /// With "whole" where that took the whole command.
  [[nodiscard]] Words grades() const {
    Words all = outcome.grades();
    for (std::size_t cell = 0; cell < all.size(); ++cell)
      all[cell] += contains(log(cell), "$ PATH=") ? " whole" : "";
    return all;
  }

  SampleProject project;
  Outcome outcome;
};

/// Two kills of one size, a pass, a failure elsewhere, and a mutant that does not parse.
std::vector<SampleCell> written_cells(const std::string& file) {
  return {{"na) return 1", "na) return 2", "first", file},
          {"nb) return 1", "nb) return 2", "second", file},
          {"nc) return 1", "nc) return 2", "second", file},
          {"na) return 1", "na) return 3", "second", file},
          {"nb) return 1", "nb) return )", "second", file}};
}

const Words written_grades{"KILLED", "KILLED", "SURVIVED reached", "WRONG-RED whole", "ERROR build-failed"};

}  // namespace

TEST_CASE("written cells run in a warm node, in the files that they can affect") {
  if (!have_frameworks()) return;
  const std::string command =
      GENERATE(".bin/mocha", ".bin/jest", ".bin/vitest run --globals", ".newest/vitest run --globals", "");
  CAPTURE(command);
  const std::string head = (command.empty() ? "const { it } = require('node:test');\n" : "") + js_test_head;
  const std::string imports = "import assert from 'node:assert'; import * as lib from '../lib.js';\n";
  const bool is_esm = contains(command, "vitest");
  const WarmRun run(
      {{"package.json", "{}"},
       {"lib.js", is_esm ? replace_all(three_guards_js, "exports.", "export const ") : three_guards_js},
       {"test/one.test.js", (is_esm ? imports : head) + "it('first', () => { assert.equal(lib.a(1), 1); });"},
       {"test/two.test.js",
        (is_esm ? imports : head) + "it('second', () => { assert.equal(lib.b(1), 1); lib.c(1); });"}},
      command.empty() ? "node --test" : "node_modules/" + command, written_cells("lib.js"));
  INFO(run.outcome.text + run.log(0) + run.log(2));
  CHECK(run.grades() == written_grades);
  CHECK(run.outcome.at("/cells/0/kills") == "2");
  CHECK(run.outcome.at("/cells/0/redChecks") ==
        "[" + json_string(run.outcome.at("/cells/0/redChecks/0")) + "]");
  CHECK_THAT(run.log(1), !Has("one.test.js"));
  if (command != ".bin/mocha") CHECK_THAT(run.log(2), Has("one.test.js"));
}

TEST_CASE("written cells run in forks") {
  if (!have_frameworks()) return;
  const std::string framework = GENERATE("pytest", "unittest");
  CAPTURE(framework);
  const WarmRun run(
      {{"lib.py", replace_all(replace_all(three_guards_py, "if n", "if (n"), ": return", "): return")},
       {"test_lib.py", R"(
import unittest, lib
class Test(unittest.TestCase):
    def test_first(self): assert lib.a(1) == 1
    def test_second(self): assert lib.b(1) == 1; lib.c(1)
)"}},
      "python3 -m " + framework, [] {
        std::vector<SampleCell> cells = written_cells("lib.py");
        for (SampleCell& cell : cells) {
          cell.find = replace_all(cell.find, ") return", "): return");
          cell.replace = replace_all(cell.replace, ") return", "): return");
          cell.expect_red = "test_" + cell.expect_red;
        }
        return cells;
      }());
  INFO(run.outcome.text + run.log(0) + run.log(2));
  CHECK(run.grades() == written_grades);
  CHECK(run.outcome.at("/cells/0/kills") == "2");
}

TEST_CASE("a written cell whose check is red only once is not killed in a warm process") {
  if (!have_frameworks()) return;
  std::vector<SampleCell> cells = written_cells("lib.js");
  cells.resize(3);
  const WarmRun run(
      {{"package.json", "{}"}, {"lib.js", three_guards_js}, {"test/lib.test.js", js_test_head + R"(
const fs = require('node:fs'), mark = process.env.OUTSIDE + '/failed';
it('first', () => { if (lib.a(1) !== 1 && !fs.existsSync(mark)) { fs.writeFileSync(mark, ''); assert.fail(); } });
it('second', () => { assert.equal(lib.b(1), 1); lib.c(1); });)"}},
      "node_modules/.bin/mocha", cells);
  INFO(run.outcome.text + run.log(0));
  CHECK(run.grades() == Words{"INCONCLUSIVE flaky", "KILLED", "SURVIVED reached"});
}

TEST_CASE("Jest's global set-up is always taken down") {
  if (!have_frameworks()) return;
  std::vector<SampleCell> cells;
  for (const char* value : {"2", "3", "4"})
    cells.push_back({"na) return 1", std::string("na) return ") + value, "first", "lib.js"});
  const WarmRun run(
      {{"package.json", R"({"jest": {"globalSetup": "./up.js", "globalTeardown": "./down.js"}})"},
       {"up.js", "module.exports = () => require('fs').mkdirSync(process.env.OUTSIDE + '/held');"},
       {"down.js", "module.exports = () => require('fs').rmdirSync(process.env.OUTSIDE + '/held');"},
       {"lib.js", three_guards_js},
       {"test/lib.test.js", js_test_head + "it('first', () => { assert.equal(lib.a(1), 1); });"}},
      "node_modules/.bin/jest", cells);
  INFO(run.outcome.text);
  CHECK(run.grades() == Words(3, "KILLED whole"));
  CHECK_THAT(run.log(0), Has("it has a global set-up"));
  CHECK_FALSE(fs::exists(run.project.outside / "held"));
}
