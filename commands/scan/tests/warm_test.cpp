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

struct WarmScan {
  WarmScan(const Files& files, const std::string& command, const std::string& isolation = "overlay")
      : project(files) {
    project.write(".gitignore", "node_modules\n__pycache__\n");
    fs::create_directory(project.root / "node_modules");
    for (const char* name : {"vitest", ".bin"})
      fs::create_symlink(framework_modules() / name, project.root / "node_modules" / name);
    project.commit();
    const std::string path = "PATH=" + shell_quote((frameworks_prefix() / "bin").string()) + ":\"$PATH\" ";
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
         have_file(framework_modules() / "vitest");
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
  CHECK(warm_framework_of(R"(PATH="$PWD/node_modules/.bin:$PATH" vitest run)") == "vitest");
  CHECK(warm_framework_of("PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -B -m pytest -q") == "pytest");
  CHECK(warm_framework_of("cd a && node --expose-gc node_modules/jest/bin/jest.js") == "jest");
  CHECK(warm_framework_of(".venv/bin/python -m unittest discover") == "unittest");
  for (const char* line :
       {"mocha && node smoke.js", "jest || true", "python3 run.py -m pytest", "npm test", "npx"})
    CHECK(warm_framework_of(line).empty());
}

TEST_CASE("nothing passes between the mutants of a warm node") {
  if (!have_frameworks()) return;
  const std::string command = GENERATE("mocha --timeout 0", "jest", "vitest run --globals");
  CAPTURE(command);
  const WarmScan scan({{"package.json", "{}"},
                       {"lib.js", leaky_js},
                       {"test/lib.test.js", leaky_js_tests},
                       {"data.txt", "good"}},
                      "node_modules/.bin/" + command);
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
  const std::string command = GENERATE("jest", "vitest run --globals");
  const WarmScan scan(
      {{"package.json", "{}"},
       {"lib.js", three_guards_js},
       {"test/one.test.js", js_test_head + "it('one', () => { lib.a(1); lib.b(1); lib.c(0); });"},
       {"test/two.test.js", js_test_head + "it('two', () => { assert.ok(lib.b(1)); lib.c(1); });"}},
      "node_modules/.bin/" + command);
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

TEST_CASE("a suite that cannot be kept warm gets the whole command, and a notice") {
  if (!have_frameworks()) return;
  const WarmScan scan({{"package.json", "{}"}, {"lib.js", three_guards_js}, {"test/lib.test.mjs", R"(
import assert from 'node:assert'; import lib from '../lib.js';
it('runs', () => { assert.ok(lib.a(1)); lib.b(1); lib.c(1); });)"}},
                      "node_modules/.bin/mocha");
  CHECK_THAT(scan.outcome.text, Has("mocha cannot be kept warm"));
  CHECK(scan.grade("na") == "KILLED whole");
  CHECK(scan.grade("nb") == "SURVIVED whole");
}
