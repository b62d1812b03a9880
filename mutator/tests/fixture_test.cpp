#include <set>

#include "mutator/limits.hpp"
#include "mutator/tests/project.hpp"
#include "support/text.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;
using namespace std::string_literals;
using Strings = std::vector<std::string>;

namespace {

Mutation cell_of(const std::string& keys) { return Project().load(fixture_with("", keys)).mutations.at(0); }

std::string repeated(const std::string& item, size_t count) { return join(Strings(count, item), ","); }

}  // namespace

TEST_CASE("every key reaches the fixture") {
  const Fixture fixture = Project().load(R"({
    "$schema": "s.json", "command": "run", "build": "make", "setup": "cmake .", "suite": ["./t//a.c", "b.c"],
    "progressPattern": "^  [✓✗]", "minTicks": 3, "completionMarker": "done", "timeoutMs": 1e3,
    "buildTimeoutMs": 2000.0, "memoryMb": 64, "network": "host", "junit": "out.xml", "outputs": ["../b"],
    "guard": ["the", "limit"], "why": [1,
      {"a": 2}],
    "mutations": [
      {"name": "one", "file": "./a.c", "find": "x", "replace": "$1", "allowMultiple": true, "expectRed": "r"},
      {"edits": [{"file": "a.c", "find": "p", "replace": ""}, {"file": "b.c", "find": "q", "replace": "s"}],
       "expectRed": "FAIL z", "expect": "SURVIVED", "note": "equivalent", "command": "other", "build": "",
       "completionMarker": "end", "afterRestore": "again", "cell": "z z", "cellTemplate": "z ${n}"}]})");
  CHECK(fixture.path == "f.json");
  CHECK(fixture.suite == Strings{"t/a.c", "b.c"});
  CHECK(fixture.setup == "cmake .");
  CHECK(fixture.progress_pattern == "^  [✓✗]");
  CHECK(fixture.progress_pattern_place == "f.json:3:5");
  CHECK(fixture.min_ticks == 3U);
  CHECK(fixture.timeout.value().count() == 1000);
  CHECK(fixture.build_timeout.value().count() == 2000);
  CHECK(fixture.memory_mb == 64U);
  CHECK(fixture.network == Network::Host);
  CHECK(fixture.junit == "out.xml");
  CHECK(fixture.outputs == Strings{"../b"});
  CHECK(fixture.guard == "the\nlimit");
  CHECK(fixture.why == R"([1, {"a": 2}])");

  const auto summary = [](const Mutation& m) {
    Strings parts = {m.name,  m.expect_red,        m.expect,        m.note,  m.command,
                     m.build, m.completion_marker, m.after_restore, m.defect};
    for (const Edit& e : m.edits)
      parts.push_back(e.file + ":" + e.find + ">" + e.replace + (e.allow_multiple ? "*" : ""));
    return join(parts, "|");
  };
  REQUIRE(fixture.mutations.size() == 2);
  CHECK(summary(fixture.mutations[0]) == "one|r|KILLED||run|make|done|||a.c:x>$1*");
  CHECK(summary(fixture.mutations[1]) ==
        "a.c: p|FAIL z|SURVIVED|equivalent|other||end|again||a.c:p>|b.c:q>s");
}

TEST_CASE("a list of paths may be one path, empty or absent") {
  const Project project;
  CHECK(project.load(fixture_with(R"("suite": "t.c",)")).suite == Strings{"t.c"});
  CHECK(project.load(fixture_with(R"("outputs": [],)")).outputs == Strings{});
  CHECK_FALSE(project.load(fixture_with("")).outputs.has_value());
  CHECK_FALSE(project.load(fixture_with(R"("outputs": null,)")).outputs.has_value());
}

TEST_CASE("the fixture wins over the flags") {
  const FixtureDefaults flags{.command = "flag", .build = "flag", .progress_pattern = "flag", .min_ticks = 9};
  const Fixture own =
      Project().load(fixture_with(R"("build": "b", "progressPattern": "p", "minTicks": 0,)"), flags);
  CHECK(own.mutations[0].command == "t");
  CHECK(own.mutations[0].build == "b");
  CHECK(own.progress_pattern == "p");
  CHECK(own.min_ticks == 0U);
  const Fixture bare = Project().load(R"({"mutations": [{)" + sound_cell + "}]}", flags);
  CHECK(bare.mutations[0].command == "flag");
  CHECK(bare.mutations[0].build == "flag");
  CHECK(bare.progress_pattern == "flag");
  CHECK(bare.min_ticks == 9U);
}

TEST_CASE("cells may each bring their command") {
  const auto cells = Project()
                         .load(R"({"mutations": [{"command": "c",)" + sound_cell + "},{" + sound_cell + "}]}")
                         .mutations;
  CHECK(cells[0].defect.empty());
  CHECK_THAT(cells[1].defect, Has(R"(needs "command")"));
}

TEST_CASE("a byte order mark and CRLF change neither content nor places") {
  const std::string json = fixture_with("\n\"why\": [1,\n2],\n  ");
  const Fixture plain = Project().load(json);
  const Fixture windows = Project().load("\uFEFF" + replace_all(json, "\n", "\r\n"));
  CHECK(windows.why == plain.why);
  CHECK(windows.mutations[0].id == plain.mutations[0].id);
  CHECK(windows.mutations[0].edits[0].place == "f.json:4:49");
  CHECK_THROWS_WITH(Project().load("\uFEFF{\"typo\": 1}"), Has("f.json:1:2: unknown key"));
}

TEST_CASE("an unusable fixture is refused with its place and the fix") {
  const auto [json, message] = GENERATE(values<std::pair<std::string, std::string>>({
      {"", "f.json:1:1: the file is empty"},
      {"[]", "f.json:1:1: a fixture must be an object"},
      {"7", "must be an object in { }, not 7"},
      {"{\n  \"command\": \"t\"", "f.json:2:17: not valid JSON: unexpected end of input"},
      {"{\"a\": 1\n \"b\": 2}", "f.json:2:2: not valid JSON"},
      {"{\"a\": [1,\n]}", "f.json:1:9: JSON allows no comma after the last item"},
      {"{\n // why\n}", "f.json:2:2: JSON has no comments"},
      {"{\"a\": NaN,\n}", R"(f.json:1:7: not valid JSON: invalid literal, at "NaN,")"},
      {"{'a': 1}", "f.json:1:2: JSON needs plain double quotes"},
      {"{\n<<<<<<< HEAD\n", "f.json:2:1: a merge conflict marker"},
      {R"({"a": "\d"})", R"(f.json:1:9: not a JSON escape; write a backslash as \\)"},
      {"{\"a\": \"x\ny\"}", "f.json:1:9: not valid JSON: invalid string: control character"},
      {"{\"a\": \"caf\xE9\"}", "save it as UTF-8"},
      {"\xFF\xFE{\0}\0"s, "UTF-16"},
      {fixture_with("") + "\0junk"s, "a NUL byte"},
      {fixture_with("") + "{}", "expected end of input"},
      {R"({"minTicks": 1e999})", "f.json:1:14: not valid JSON: number overflow"},
      {R"({"command": "t"})", R"(needs "mutations")"},
      {R"({"command": "t", "mutations": []})", R"(f.json:1:18: "mutations" is empty)"},
      {R"({"mutations": [{)" + sound_cell + "}]}", R"(a fixture needs "command")"},
      {R"({"command": " ", "mutations": [{}]})", R"("command" is empty)"},
      {fixture_with(R"("why": "é✓", "progresPattern": "x",)"),
       R"(f.json:1:15: unknown key "progresPattern" in a fixture; the nearest is "progressPattern")"},
      {fixture_with(R"("afterRestore": "x",)"), R"("afterRestore" belongs in a cell)"},
      {fixture_with("\"command\": \"u\",\n"), R"(f.json:2:1: "command" is already set on line 1)"},
      {fixture_with(R"("timeoutMs": "30s",)"), R"(must be a whole number from 1 to 2147483647, not "30s")"},
      {fixture_with(R"("minTicks": -1,)"), "not -1"},
      {fixture_with(R"("setup": "a\u0000b",)"), R"("setup" holds a NUL)"},
      {fixture_with(R"("suite": ["a", 2],)"), R"("suite" item 2 must be a path)"},
      {fixture_with(R"("network": "hots",)"), R"(the nearest is "host")"},
      {fixture_with(R"("junit": "./a.c",)"), R"("junit" is deleted before each run)"},
      {fixture_with(R"("junit": ".git/HEAD",)"), R"("junit" is deleted before each run)"},
  }));
  CHECK_THROWS_WITH(Project().load(json), Has(message));
}

TEST_CASE("a fixture that is not a regular file is refused") {
  const Project project;
  project.sh("mkfifo pipe.json");
  CHECK_THROWS_WITH(load_fixture(project.root, "pipe.json"), Has("pipe.json is not a regular file"));
  CHECK_THROWS_WITH(load_fixture(project.root, "gone.json"), Has("cannot read gone.json"));
  CHECK_THROWS_WITH(load_fixture(project.root, project.root), Has("is a folder"));
}

TEST_CASE("a fault in a cell is that cell's defect") {
  const auto [keys, message] = GENERATE(values<std::pair<std::string, std::string>>({
      {R"("find": "x", "replace": "", "expectRed": "r")", R"(f.json:1:32: a cell needs "file")"},
      {R"("file": "a", "replace": "", "expectRed": "r")", R"(needs "find")"},
      {R"("file": "a", "find": "x", "expectRed": "r")", R"(needs "replace")"},
      {R"("file": "a", "find": "x", "replace": null, "expectRed": "r")", R"(needs "replace")"},
      {R"("file": "a", "find": "x", "replace": "")", R"(needs "expectRed")"},
      {R"("file": "a", "find": "", "replace": "y", "expectRed": "r")", R"("find" is empty)"},
      {R"("file": "a", "find": "x", "replace": "", "expectRed": " ")", R"("expectRed" is empty)"},
      {R"("file": "a", "find": "x", "replace": 0, "expectRed": "r")", R"("replace" must be a string, not 0)"},
      {R"("file": "a\u0000b", "find": "x", "replace": "", "expectRed": "r")", R"("file" holds a NUL)"},
      {R"("file": "a", "find": "x", "replace": "", "expectred": "r")", R"(the nearest is "expectRed")"},
      {sound_cell + R"(, "find": "z")", R"("find" is already set)"},
      {sound_cell + R"(, "allowMultiple": "false")", "must be true or false"},
      {sound_cell + R"(, "command": "")", R"("command" is empty)"},
      {sound_cell + R"(, "command": "true\u0000; false")", R"("command" holds a NUL)"},
      {sound_cell + R"(, "timeoutMs": 5)", "belongs at the top level"},
      {sound_cell + R"(, "expect": "wrong_red", "note": "n")", R"(the nearest is "WRONG-RED")"},
      {sound_cell + R"(, "expect": "NOT-RUN", "note": "n")", "must be one of"},
      {sound_cell + R"(, "expect": "SURVIVED")", R"(needs a "note")"},
      {sound_cell + R"(, "expect": "ERROR", "note": "n", "nmae": "x")", R"(the nearest is "name")"},
      {R"("expectRed": "r", "edits": [])", R"("edits" is empty)"},
      {R"("expectRed": "r", "edits": [3])", "an edit must be an object"},
      {R"("expectRed": "r", "edits": [{"file": "a", "find": "x"}])", R"(an edit needs "replace")"},
      {R"("expectRed": "r", "file": "a", "edits": [{"file": "a", "find": "x", "replace": ""}])",
       "cannot stand beside"},
  }));
  const Mutation cell = cell_of(keys);
  CHECK_THAT(cell.defect, Has(message) && !Has("\n"));
  CHECK(cell.expect == "KILLED");
  CHECK_FALSE(cell.name.empty());
  CHECK_FALSE(cell.edits.empty());
}

TEST_CASE("prose may be repeated, and the last one counts") {
  const Mutation cell = cell_of(sound_cell + R"(, "note": "a", "note": 12)");
  CHECK(cell.defect.empty());
  CHECK(cell.note == "12");
}

TEST_CASE("a fixture is read up to each limit and refused past it") {
  const Project project;
  const auto nested = [](size_t depth) {
    return fixture_with("\"why\":" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + ",");
  };
  CHECK_NOTHROW(project.load(nested(limits::nesting)));
  CHECK_THROWS_WITH(project.load(nested(limits::nesting + 1)),
                    Has("f.json:1:71: nested over the limit of 64"));
  CHECK_THROWS_WITH(project.load(std::string(1'000'000, '[')), Has("nested over the limit"));

  std::string padded = fixture_with("");
  padded.resize(limits::fixture_bytes, ' ');
  CHECK_NOTHROW(project.load(padded));
  CHECK_THROWS_WITH(project.load(padded + " "), Has("over the limit of 16 MiB"));

  const auto cells = [](size_t count) {
    return R"({"command": "t", "mutations": [)" + repeated("{" + sound_cell + "}", count) + "]}";
  };
  CHECK(project.load(cells(limits::cells)).mutations.size() == limits::cells);
  CHECK_THROWS_WITH(project.load(cells(limits::cells + 1)), Has("over the limit of 20000 cells"));
  CHECK_THROWS_WITH(project.load("[" + repeated("0", limits::json_values) + "]"), Has("500000 JSON values"));

  const auto built_by = [](size_t bytes) {
    return fixture_with(R"("build": ")" + std::string(bytes, 'x') + "\",");
  };
  CHECK_NOTHROW(project.load(built_by(limits::shell_line_bytes)));
  CHECK_THROWS_WITH(project.load(built_by(limits::shell_line_bytes + 1)), Has("move it to a script"));
}

TEST_CASE("ids follow content, not position, prose or the way to the file") {
  const Project project;
  const std::string other = R"({"file": "a.c", "find": "x", "replace": "y", "expectRed": "blue"})";
  const std::string id = project.load(fixture_with("")).mutations[0].id;
  const auto cells = project
                         .load(R"({"command": "t", "mutations": [)" + other + ",\n{\"note\": \"n\"," +
                               sound_cell + "},{" + sound_cell + "}]}")
                         .mutations;
  CHECK(cells[1].id == id);
  CHECK(std::set{cells[0].id, cells[1].id, cells[2].id}.size() == 3);

  fs::create_directory_symlink(project.root, project.outside.path() / "link");
  for (const fs::path& way : {fs::path("./f.json"), project.root / "f.json", fs::path("../link/f.json")}) {
    CHECK(load_fixture(project.root, way).mutations[1].id == id);
  }
  project.write("../g.json", fixture_with(""));
  const Fixture elsewhere = load_fixture(project.root, "../g.json");
  CHECK(elsewhere.path == (project.outside.path() / "g.json").string());
  CHECK(elsewhere.mutations[0].id != id);
}

TEST_CASE("an ad hoc cell is checked under the names of its flags") {
  const Fixture fixture =
      ad_hoc_fixture({"./a.c", "\n  x > 1\n  y", ""}, "red", {.command = "t", .min_ticks = 2});
  CHECK(fixture.path.empty());
  CHECK(fixture.min_ticks == 2U);
  CHECK(fixture.mutations.at(0).name == "a.c: x > 1");
  CHECK(fixture.mutations[0].command == "t");
  CHECK_FALSE(fixture.mutations[0].id.empty());
  CHECK_THROWS_WITH(ad_hoc_fixture({}, "", {}),
                    Has("--file") && Has("--find") && Has("--expect-red") && Has("--command"));
}
