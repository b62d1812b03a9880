#include <fmt/format.h>

#include "checks/tests/live/table.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string library = R"(exports.admit = (n) => n !== 0 && n <= 10;
exports.work = async () => { /*work*/ };
exports.prepare = () => { /*prepare*/ };
exports.connect = () => { /*connect*/ };
exports.tidy = () => { /*tidy*/ };
let calls = 0;
exports.steady = () => { /*steady*/ return true; };
/*top*/
)";

/// What the frameworks spell differently.
struct Dialect {
  std::string head;
  std::string slow;
  std::string retried;
  std::string before_all;
};

Files project_in(const Dialect& dialect) {
  return {{"lib.js", library},
          {"package.json", "{}"},
          {"limit.test.js", dialect.head + fmt::format(R"(
const assert = require('node:assert');
const lib = require('./lib.js');
const steady = () => assert.ok(lib.steady());
describe('guard', () => {{
  it('limit', () => assert.ok(!lib.admit(11), 'eleven is refused'));
  it('limit zero', () => assert.ok(!lib.admit(0)));
  it.skip('some day', () => {{}});
  describe('pool', () => {{ beforeEach(() => lib.prepare()); it('borrows', () => {{}}); }});
  describe('store', () => {{ {}(() => lib.connect()); it('opens', () => {{}}); it('reads', () => {{}}); }});
  describe('desk', () => {{ afterEach(() => lib.tidy()); it('writes', () => {{}}); }});
  {};
  {};
}});
)",
                                                       dialect.before_all, dialect.slow, dialect.retried)}};
}

const Dialect vitest{"", "it('finishes', () => lib.work(), 1000)", "it('holds', {retry: 2}, steady)",
                     "beforeAll"};
const Dialect jest{"", "it('finishes', () => lib.work(), 1000)",
                   "describe('again', () => it('holds', steady)); jest.retryTimes(1)", "beforeAll"};
const Dialect mocha{"", "it('finishes', () => lib.work()).timeout(1000)", "it('holds', steady).retries(2)",
                    "before"};
const Dialect node_test{"const {describe, it, before, beforeEach, afterEach} = require('node:test');",
                        "it('finishes', {timeout: 1000}, () => lib.work())",
                        "it('holds', {todo: true}, steady)", "before"};

const Row kills{"n <= 10", "n <= 11", "limit", "KILLED", "eleven is refused"};
const Row times_out{"/*work*/", "await new Promise((done) => setTimeout(done, 1300));", "finishes",
                    "INCONCLUSIVE timeout"};
const Row passes_on_retry{"/*steady*/ return true; };", "return calls++ > 0; }; exports.admit = () => true;",
                          "holds", "WRONG-RED"};

Rows every_row(const Rows& more) {
  Rows rows{kills,
            times_out,
            {"n !== 0 && ", "", "limit", "WRONG-RED"},
            {"n <= 10", "n <= 11", "eleven is refused", "KILLED"},
            {"n <= 10", "n <= 11", "some day", "ERROR skipped"},
            {"/*prepare*/", "throw new Error('no pool');", "borrows", "WRONG-RED", "no pool"},
            {"/*connect*/", "throw new Error('no store');", "reads", "WRONG-RED", "no store"},
            {"/*tidy*/", "throw new Error('no desk');", "writes", "WRONG-RED", "no desk"},
            {"/*work*/", "require('./gone.js');", "finishes", "INCONCLUSIVE unfinished"},
            {"/*top*/", "missing.call();", "limit", "INCONCLUSIVE unfinished"}};
  rows.insert(rows.end(), more.begin(), more.end());
  return rows;
}

/// Vitest needs a newer node than some systems have.
std::string newest_node() { return (frameworks_prefix() / "bin/node").string(); }
std::string tool(const std::string& path) { return (framework_modules() / path).string(); }

}  // namespace

TEST_CASE("Vitest") {
  if (!have_file(framework_modules() / "vitest") || !have_file(frameworks_prefix() / "bin/node")) return;
  const std::string command = newest_node() + " " + tool("vitest/vitest.mjs") + " run --globals --no-cache ";
  check_rows(project_in(vitest), "lib.js", command + "--pool=threads", every_row({passes_on_retry}));
  check_rows(project_in(vitest), "lib.js", command + "--reporter=tap-flat", {kills, times_out});
}

TEST_CASE("the newest Vitest") {
  const fs::path program = newest_vitest_folder() / "vitest";
  if (!have_file(program) || !have_file(frameworks_prefix() / "bin/node")) return;
  check_rows(project_in(vitest), "lib.js",
             newest_node() + " " + program.string() + " run --globals --no-cache",
             every_row({passes_on_retry}));
}

TEST_CASE("Jest") {
  if (!have_file(framework_modules() / "jest")) return;
  const std::string command = "node " + tool("jest/bin/jest.js") + " --transform={} ";
  check_rows(project_in(jest), "lib.js", command,
             every_row({passes_on_retry, {"n <= 10", "true", "guard › limit", "KILLED"}}));
  // A limit on memory makes it use a worker.
  check_rows(project_in(jest), "lib.js", command + "--verbose --workerIdleMemoryLimit=1GB",
             {kills, times_out});
}

TEST_CASE("Mocha") {
  if (!have_file(framework_modules() / "mocha")) return;
  const std::string command = "node " + tool("mocha/bin/mocha.js") + " limit.test.js ";
  check_rows(project_in(mocha), "lib.js", command,
             every_row({passes_on_retry, {"n <= 10", "true", "guard limit", "KILLED"}}));
  for (const char* flags : {"--reporter dot", "--reporter tap", "--parallel --jobs 2"})
    check_rows(project_in(mocha), "lib.js", command + flags, {kills, times_out});
}

TEST_CASE("node:test") {
  if (!have({"node"}) || !have_file(frameworks_prefix() / "bin/node")) return;
  for (const std::string& node : {std::string("node"), newest_node()}) {
    check_rows(project_in(node_test), "lib.js", node + " --test limit.test.js",
               every_row({{"/*steady*/", "return false;", "holds", "ERROR skipped"}}));
    for (const char* flags : {" --test --test-reporter=dot", ""})
      check_rows(project_in(node_test), "lib.js", node + flags + " limit.test.js", {kills, times_out});
  }
}

TEST_CASE("node:test: subtests, cancelled tests and plain scripts") {
  if (!have({"node"})) return;
  const Files files{
      {"lib.js", library},
      {"broken.js", "missing.call();\n"},
      {"plain.js", "require('node:assert').ok(require('./lib.js').admit(3), 'three is small');\n"},
      {"a.test.js", R"(const {test} = require('node:test'), lib = require('./lib.js');
test('sizes', (t) => t.test('twelve', () => require('node:assert').ok(!lib.admit(12), 'too many')));
test('finishes', () => lib.work());
test('comes last', () => {});
)"}};
  check_rows(files, "lib.js", "node --test a.test.js plain.js",
             {{"n <= 10", "n <= 12", "sizes", "KILLED", "too many"},
              {"/*work*/", "require('./broken.js');", "finishes", "INCONCLUSIVE unfinished"},
              {"/*work*/", "await new Promise(() => {});", "comes last", "INCONCLUSIVE unfinished"},
              {"n <= 10", "n <= 2", "plain.js", "KILLED", "three is small"},
              {"/*top*/", "require('./gone.js');", "plain.js", "INCONCLUSIVE unfinished"},
              {"/*top*/", "missing.call();", "a.test.js", "INCONCLUSIVE unfinished"}});
}

TEST_CASE("results come through package scripts, even one that sets NODE_OPTIONS") {
  if (!have({"npm"}) || !have_file(framework_modules() / "mocha") || !have_file(framework_modules() / "pnpm"))
    return;
  const std::string run = "node " + tool("mocha/bin/mocha.js") + " -R dot limit.test.js";
  const std::string script = "NODE_OPTIONS=--no-warnings " + run;
  Files files = project_in(mocha);
  files["package.json"] = R"({"name": "a", "scripts": {"test": )" + json_string(script) + "}}";
  files["run.sh"] = script;
  for (const std::string& command : {std::string("npm test"), std::string("sh run.sh"),
                                     replace_all(script, " node ", " $(node -p process.execPath) ")})
    check_rows(files, "lib.js", command, {kills});

  Files workspace{{"pnpm-workspace.yaml", "packages: [a]\n"}, {"package.json", "{}"}};
  for (const auto& [name, text] : files) workspace["a/" + name] = text;
  check_rows(workspace, "a/lib.js", "node " + tool("pnpm/bin/pnpm.cjs") + " -r test", {kills, times_out});
}

TEST_CASE("a framework that a test starts does not report, and a smoke beside the framework does") {
  if (!have_file(framework_modules() / "mocha")) return;
  const std::string run = "node " + tool("mocha/bin/mocha.js") + " -R dot ";
  Files files = project_in(mocha);
  files["outer.js"] = fmt::format(
      R"(it('limit', () => {{ require('child_process').spawnSync('{}limit.test.js', {{shell: true}}); }});
it('other', () => require('assert').ok(!require('./lib.js').admit(11)));)",
      run);
  check_rows(files, "lib.js", run + "outer.js", {{"n <= 10", "n <= 11", "limit", "WRONG-RED"}});
  check_rows(files, "rules.sh", run + "limit.test.js && sh suite.sh",
             {{"-gt 10", "-gt 1", "small", "KILLED"}, {"-gt 10", "-gt 99", "limit", "KILLED"}});
}

TEST_CASE("a wait that the relay gave up on makes only its own test inconclusive") {
  if (!have({"node"})) return;
  const Files files{
      {"lib.js", "exports.sends = true; exports.sum = 2;\n"},
      {"t.js",
       R"(const {test} = require('node:test'), {once} = require('node:events'), net = require('node:net');
const lib = require('./lib.js');
test('renews', async (t) => {
  const server = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const relay = require('node:child_process').spawn(process.env.RELAY,
    ['relay', '--protocol', 'lines', '--upstream', `127.0.0.1:${server.address().port}`]);
  t.after(() => { relay.kill(); server.close(); });
  const {listen, control} = JSON.parse((await once(relay.stdout, 'data'))[0]);
  const rules = `http://${control}/proxies/default/rules`;
  await fetch(rules, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: '{"name": "all", "action": "count"}'});
  if (lib.sends) net.connect(listen.split(':')[1], '127.0.0.1').end('RENEW\n');
  const {ok} = await fetch(`${rules}/all?wait=1&timeoutMs=${lib.sends ? 60000 : 50}`);
  await new Promise((done) => setTimeout(done, 20));
  if (!ok) throw new Error('no renewal');
});
test('adds up', () => require('node:assert').equal(lib.sum, 2));
)"}};
  check_rows(files, "lib.js", "RELAY=" + shell_quote((bin_dir() / "reproof").string()) + " node --test t.js",
             {{"true", "false", "renews", "INCONCLUSIVE unfinished", "relay"},
              {"true; exports.sum = 2", "false; exports.sum = 3", "adds up", "KILLED"}});
}
