#include "commands/gate/attribution.hpp"
#include "commands/gate/proof_changes.hpp"
#include "commands/gate/selection.hpp"
#include "project/git/relocation.hpp"
#include "reports/gate_outcome.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

namespace reproof {
namespace {

using Words = std::vector<std::string>;

Mutation cell(const std::string& name, const std::string& find, const std::string& label) {
  return {.id = name + find + label,
          .name = name,
          .edits = {{.file = "src/a.c", .find = find}},
          .expect_red = label,
          .command = "make check",
          .completion_marker = "done"};
}

const Fixture usual{
    .path = "a.mutations.json",
    .mutations = {cell("one", "if (n > 10) return;", "limit"), cell("two", "lock();", "race")},
    .suite = {"tests/t.c", "tests/data"},
    .min_ticks = 5};

CellResult result(Verdict verdict, std::optional<Attribution> attribution = {},
                  Reason reason = Reason::None) {
  return {.verdict = verdict,
          .reason = reason,
          .runs = verdict == Verdict::NotRun ? 0U : 1U,
          .attribution = attribution};
}

using Texts = std::map<std::string, std::string>;

Words selected_by(const std::string& changed, const std::vector<Fixture>& fixtures, const Texts& texts = {}) {
  const HeadFiles head{
      .list =
          [&] {
            Words names;
            for (const auto& [name, text] : texts) names.push_back(name);
            return names;
          },
      .text_of = [&](const std::string& name) { return texts.contains(name) ? texts.at(name) : ""; },
      .real_name = [](const std::string& name) { return name == "src/a.c" ? "real.c" : name; }};
  const std::set<std::string> paths = touched_fixtures(fixtures, {changed}, head);
  return {paths.begin(), paths.end()};
}

TEST_CASE("product code that holds tests selects as a test does") {
  const Texts texts{{"lib/a.rs", ""},
                    {"lib/a.go", "import \"testing\""},
                    {"lib/a.js", "if (import.meta.vitest) {}"},
                    {"lib/a.py", ">>> f(1)"},
                    {"lib/b.py", "import pytest"}};
  for (const auto& [file, text] : texts) {
    INFO(file);
    CHECK(selected_by(file, {usual}, {{file, text}}).size() == 1);
    Fixture other = usual;
    other.path = "b.mutations.json";
    other.mutations[0].edits[0].file = file;
    CHECK(selected_by(file, {usual, other}, {{file, text}}).size() == 2);
  }
  CHECK(selected_by("lib/a.py", {usual}, {{"lib/a.py", "x = 1"}}).empty());
}

TEST_CASE("a fixture is selected by itself, its suite and its targets") {
  Fixture fixture = usual;
  fixture.suite = {"checks/c.c", "checks/data", "proofs/**/*_proof.c"};
  const auto selects = [&](const std::string& file) { return !selected_by(file, {fixture}).empty(); };
  for (const std::string file : {"a.mutations.json", "checks/c.c", "src/a.c", "checks/data/x.c", "src",
                                 "real.c", "proofs/a_proof.c", "proofs/x/y/a_proof.c"}) {
    INFO(file);
    CHECK(selects(file));
  }
  for (const std::string file : {"src/a.cc", "src/b.c", "checks/data.c", "proofs/a.c", "b.mutations.json"}) {
    INFO(file);
    CHECK_FALSE(selects(file));
  }
  CHECK(cell_faults(usual, [](const std::string&) { return false; }).size() == 1);
}

TEST_CASE("a fixture is selected by a test, helper or setting that its suite does not name") {
  Fixture fixture = usual;
  fixture.suite = {"all.sh"};
  fixture.mutations[0].command = "sh start.sh";
  const Texts texts{{"all.sh", ". ./lib/asserts.sh\nfor f in cases/*; do python3 run.py $f; done"},
                    {"lib/asserts.sh", ". ./lib/deep.sh"},
                    {"run.py", "from tools.compare import same\nopen('golden.txt')"},
                    {"test_b.py", "import doubles"},
                    {"Makefile", "t: src/b.c\n\tsh publish.sh"},
                    {"publish.sh", "cat README.md"},
                    {"src/a.c", "#include \"inner.h\""},
                    {"src/more.rs", "#[test]"}};
  for (const std::string file :
       {"start.sh", "publish.sh", "lib/deep.sh", "cases/one.txt", "tools/compare.py", "golden.txt",
        "doubles/__init__.py", "test_new.py", "conftest.py", "pytest.ini", "package.json", "jest.config.js",
        ".mocharc.cjs", "sub/CMakeLists.txt", "tests/data/x.txt", "src/more.rs", "../pytest.ini"}) {
    INFO(file);
    CHECK(selected_by(file, {fixture}, texts).size() == 1);
  }
  for (const std::string file : {"README.md", "notes.txt", "src/b.c", "src/inner.h",
                                 ".github/workflows/test.yml", "../other/test_a.py"}) {
    INFO(file);
    CHECK(selected_by(file, {fixture}, texts).empty());
  }
  fixture.suite.clear();
  CHECK(selected_by("src/b.c", {fixture}, texts).size() == 1);
  CHECK(selected_by("notes.txt", {fixture}, texts).empty());
}

TEST_CASE("a fixture that names its own test is not selected by another's") {
  const auto running = [](const std::string& name, const std::string& command) {
    Fixture fixture{
        .path = name, .mutations = {cell("one", "x", "limit")}, .suite = {"tests/" + name + ".sh"}};
    fixture.mutations[0].command = command;
    return fixture;
  };
  const std::vector fixtures{running("one", "sh tests/one.sh"), running("two", "sh tests/two.sh"),
                             running("any", "make check")};
  const Texts texts{{"tests/one.sh", ""}, {"tests/two.sh", ""}, {"tests/any.sh", ""}};
  CHECK(selected_by("tests/one.sh", fixtures, texts) == Words{"any", "one"});
  CHECK(selected_by("tests/common.sh", fixtures, texts) == Words{"any", "one", "two"});
}

TEST_CASE("the cell at base has the same edit, label and command, under any name") {
  const std::vector base{usual};
  CellResult head{
      .name = "one", .edits = {{"src/a.c", "lock();", ""}}, .expect_red = "race", .command = "make check"};
  CHECK(find_base_cell(head, base).value_or(BaseCell()).mutation == &base[0].mutations[1]);
  SECTION("another edit") { head.edits[0].replace = ";"; }
  SECTION("another label") { head.expect_red = "limit"; }
  SECTION("another command") { head.command = "true"; }
  CHECK_FALSE(find_base_cell(head, base));
}

TEST_CASE("only the same finding at base is inherited") {
  const auto finding = [](const CellResult& base) {
    return attribute_cell(result(Verdict::Survived), base).attribution;
  };
  CHECK(finding(result(Verdict::Survived)) == Attribution::Inherited);
  CHECK(finding(result(Verdict::Killed)) == Attribution::New);
  CHECK(finding(result(Verdict::Ungradable)) == Attribution::New);
  CHECK(finding(result(Verdict::Survived, {}, Reason::ControlFile)) == Attribution::New);
  CHECK(finding({.expected = Verdict::Survived, .verdict = Verdict::Survived}) == Attribution::New);
  CHECK(finding(result(Verdict::NotRun)) == Attribution::Unmeasured);
  CHECK(finding(result(Verdict::NotRun, {}, Reason::RedBaseline)) == Attribution::Unmeasured);
}

TEST_CASE("a result that base's own code has no part in needs more evidence") {
  CHECK(may_only_repeat_head(result(Verdict::Ungradable), {}));
  CHECK(may_only_repeat_head(result(Verdict::Unreached), {}));
  CHECK_FALSE(may_only_repeat_head(result(Verdict::WrongRed), {}));
  CHECK_FALSE(may_only_repeat_head(result(Verdict::Survived), {}));
  const CellResult behind = result(Verdict::NotRun, {}, Reason::RedBaseline);
  CHECK(may_only_repeat_head(behind, {.failure = "exit 1", .checks = {"small"}}));
  CHECK(may_only_repeat_head(behind, {.failure = "exit 1"}));
  CHECK_FALSE(may_only_repeat_head(behind, {}));
}

TEST_CASE("a red baseline is inherited only if base is red in the same way") {
  const auto red = [](Words checks, const std::string& output = "", const std::string& folder = "/head") {
    return BaselineRun{
        {.failure = "the suite failed (exit 1)", .red_checks = std::move(checks)}, output, folder};
  };
  const auto finding = [](const BaselineRun& head, const BaselineRun& base) {
    return attribute_baseline(head, base).attribution;
  };
  CHECK(finding(red({"t1: /head/x took 12 ms"}), red({"t1: /base/x took 9 ms"}, "", "/base")) ==
        Attribution::Inherited);
  CHECK(finding(red({"t1"}), red({"t2"})) == Attribution::New);
  CHECK(finding(red({"t1", "t2"}), red({"t1"})) == Attribution::New);
  CHECK(finding(red({"t1"}), {}) == Attribution::New);
  CHECK(finding(red({}, "no server\n[exit 1]\n"), red({}, "no server\n[exit 1]\n")) ==
        Attribution::Inherited);
  CHECK(finding(red({}, "bad syntax\n[exit 1]\n"), red({}, "no server\n[exit 1]\n")) == Attribution::New);
  for (const char* lack : {"python3: No module named pytest\n", "Error: Cannot find module 'jest'\n"})
    CHECK(finding(red({}, lack), red({}, lack)) == Attribution::Unmeasured);
  for (const char* failure : {"the build failed (exit 2)", "the suite failed (exit 127)"})
    CHECK(finding({{.failure = failure}}, {{.failure = failure}}) == Attribution::Unmeasured);
}

TEST_CASE("the pass rule holds for a whole run and for a shard") {
  const CellResult kill = result(Verdict::Killed);
  const CellResult old = result(Verdict::Survived, Attribution::Inherited);
  const auto code = [](std::vector<CellResult> cells, std::optional<ShardRecord> shard = {}) {
    return static_cast<int>(
        exit_code({.cells = std::move(cells), .gate = GateRecord(), .shard = std::move(shard)}));
  };
  CHECK(code({kill, old}) == 0);
  CHECK(code({kill, result(Verdict::Survived, Attribution::New)}) == 1);
  CHECK(code({kill, result(Verdict::Survived, Attribution::Unmeasured)}) == 1);
  CHECK(code({kill, result(Verdict::Survived)}) == 1);
  CHECK(code({kill, result(Verdict::NotRun)}) == 1);
  CHECK(code({kill, result(Verdict::NotRun, Attribution::Inherited, Reason::RedBaseline)}) == 0);
  CHECK(code({kill, result(Verdict::NotRun, Attribution::New, Reason::RedBaseline)}) == 4);
  CHECK(code({old}) == 1);
  CHECK(code({old}, ShardRecord{.count = 2, .total = 1}) == 1);
  CHECK(code({old}, ShardRecord{.count = 2, .total = 2}) == 0);

  Report report{.gate = GateRecord()};
  CHECK(gate_outcome(report).sentence == "The gate passes: the change touches no fixture.");
  report.gate = GateRecord{.proof_changes = {{.kind = "removed"}}};
  CHECK_THAT(gate_outcome(report).sentence, Has("the change removes proofs"));
  report.shard = {.index = 1, .count = 2, .total = 1};
  CHECK(gate_outcome(report).sentence == "The gate passes: shard 1/2 is empty.");
  report.gate = GateRecord{.faults = {"malformed"}};
  CHECK(exit_code(report) == ExitCode::Finding);
  report.cut = EarlyEnd::Deadline;
  CHECK(exit_code(report) == ExitCode::Deadline);
  report.cells = {result(Verdict::NotRun, Attribution::New, Reason::RedBaseline)};
  CHECK(exit_code(report) == ExitCode::RedBaseline);
}

TEST_CASE("the reviewer hears of weakened proofs, and not of moved ones") {
  std::vector after{usual};
  Mutation& first = after[0].mutations[0];
  first.id = "edited";
  std::string source = "if (n > 10) return; lock(); other();";
  Words expected;
  Words dropped;
  SECTION("moved, renamed and reordered") {
    first.name = "uno";
    std::swap(first, after[0].mutations[1]);
    after[0].path = "b.mutations.json";
  }
  SECTION("an anchor follows its code to another file") {
    source = "if (size > 10) return; lock();";
    first.name = "uno";
    first.edits = {{.file = "src/b.c", .find = "if (size > 10) return;"}};
  }
  SECTION("another cell for the same check is no substitute") {
    first = cell("three", "other();", "limit");
    expected = {"removed one"};
    dropped = {"one"};
  }
  SECTION("the same name on another edit") {
    first.edits[0].find = "other();";
    expected = {"rewritten one"};
    dropped = {"one"};
  }
  SECTION("relabelled and loosened") {
    first.expect_red = "l";
    first.expect = "SURVIVED";
    expected = {"relabelled one", "loosened one"};
    dropped = {"one"};
  }
  SECTION("settings") {
    first.command = "true";
    for (Mutation& each : after[0].mutations) each.completion_marker.clear();
    after[0].min_ticks = 4;
    after[0].suite.pop_back();
    expected = {"loosened ", "loosened ", "redirected one", "unwatched "};
  }
  SECTION("a folder takes the place of its files") { after[0].suite = {"tests"}; }
  SECTION("a whole fixture") {
    after.clear();
    source = "lock();";
    expected = {"removed "};
    dropped = {"two"};
  }
  const HeadSources head{[&](const Mutation& each) {
                           const std::string& find = each.edits[0].find;
                           return contains(source, find) ? std::optional(find) : std::nullopt;
                         },
                         [](const std::string& entry) { return Words{entry}; }};
  const ProofComparison comparison = compare_proofs({&usual, 1}, after, head);
  Words found;
  for (const ProofChange& change : comparison.changes) found.push_back(change.kind + " " + change.name);
  CHECK(found == expected);
  found.clear();
  for (const DroppedProof& proof : comparison.dropped) found.push_back(proof.cell.name);
  CHECK(found == dropped);
}

TEST_CASE("relocation replaces whole paths in any spelling") {
  Relocation relocation({{"HOME", "/h"}, {"OUT", "/h/build/x"}, {"PWD", "/h/p"}, {"PATH", "/bin:/h/p/bin"}});
  relocation.add("/h/p", "/t/p");
  relocation.add("/h/build", "/t/out");
  CHECK(relocation.apply(R"(cmake -S /h/p -B/h/build && ~/build/t "$HOME/build" X=${HOME}/p/a)") ==
        R"(cmake -S /t/p -B/t/out && /t/out/t "/t/out" X=/t/p/a)");
  CHECK(relocation.apply("/h/p2 /h/build.log /x/h/p ${X}/h/p") == "/h/p2 /h/build.log /x/h/p ${X}/h/p");
  CHECK(relocation.changed_variables() ==
        Relocation::Variables{{"OUT", "/t/out/x"}, {"PATH", "/bin:/t/p/bin"}});
}

}  // namespace
}  // namespace reproof
