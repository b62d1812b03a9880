#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "mutator/json.hpp"
#include "mutator/keys.hpp"
#include "mutator/limits.hpp"
#include "mutator/tests/project.hpp"
#include "support/text.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;

namespace {

using Members = std::map<std::string, std::string>;

fs::path schema_path() { return testing::source_dir() / "mutator/fixture.schema.json"; }

std::string object(const Members& members) {
  std::vector<std::string> written;
  for (const auto& [key, value] : members) {
    if (!value.empty()) written.push_back(fmt::format("\"{}\": {}", key, value));
  }
  return "{" + join(written, ", ") + "}";
}

/// `members` with each key, and an unknown one, in turn left out or given each of many values.
std::vector<std::string> variations(const Members& members, std::span<const Key> known) {
  std::vector<std::string> values = {"",
                                     "null",
                                     "true",
                                     "0",
                                     "1",
                                     "-1",
                                     "1.5",
                                     "2.0",
                                     "2147483647",
                                     "2147483648",
                                     R"("")",
                                     R"(" ")",
                                     R"("v")",
                                     R"("v\u0000")",
                                     R"("host")",
                                     R"("private")",
                                     R"("NOT-RUN")",
                                     "[]",
                                     "[1]",
                                     "[null]",
                                     R"(["v"])",
                                     R"([""])",
                                     "{}",
                                     "[{}]",
                                     R"([{"file": "a", "find": "x", "replace": ""}])"};
  for (const std::string& verdict : expectable_verdicts()) values.push_back('"' + verdict + '"');
  std::vector<Key> keys(known.begin(), known.end());
  keys.push_back({"unknown", Shape::Prose});
  std::vector<std::string> objects;
  for (const Key& key : keys) {
    for (const std::string& value : values) {
      Members changed = members;
      changed[std::string(key.name)] = value;
      objects.push_back(object(changed));
    }
  }
  return objects;
}

std::vector<std::string> samples() {
  const Members edit = {{"file", R"("a")"}, {"find", R"("x")"}, {"replace", R"("")"}};
  const Members with_edits = {{"edits", "[" + object(edit) + "]"}, {"expectRed", R"("r")"}};
  Members plain = edit;
  plain["expectRed"] = R"("r")";
  Members survivor = plain;
  survivor.insert({{"expect", R"("SURVIVED")"}, {"note", R"("n")"}});

  std::vector<std::string> all = variations({{"mutations", "[" + object(plain) + "]"}}, fixture_keys());
  for (const Members& cell : {plain, with_edits, survivor}) {
    for (const auto& changed : variations(cell, cell_keys()))
      all.push_back(R"({"mutations": [)" + changed + "]}");
  }
  for (const auto& changed : variations(edit, edit_keys())) {
    all.push_back(R"({"mutations": [{"expectRed": "r", "edits": [)" + changed + "]}]}");
  }
  for (const size_t bytes : {limits::shell_line_bytes, limits::shell_line_bytes + 1}) {
    all.push_back(fixture_with(R"("build": ")" + std::string(bytes, 'x') + "\","));
  }
  return all;
}

const JsonValue& member(const JsonValue& parent, std::string_view key) {
  const auto found = std::ranges::find(parent.children, key, &JsonValue::key);
  REQUIRE(found != parent.children.end());
  return *found;
}

void check_same_keys(const JsonValue& schema, std::span<const Key> keys) {
  std::set<std::string_view> in_schema;
  std::set<std::string_view> in_reader;
  for (const JsonValue& property : member(schema, "properties").children) in_schema.insert(property.key);
  for (const Key& key : keys) in_reader.insert(key.name);
  CHECK(in_schema == in_reader);
}

}  // namespace

TEST_CASE("the schema and the reader know the same keys") {
  const std::string text = read_file(schema_path());
  const JsonValue schema = parse_json(text, "schema");
  check_same_keys(schema, fixture_keys());
  check_same_keys(member(member(schema, "$defs"), "cell"), cell_keys());
  check_same_keys(member(member(schema, "$defs"), "edit"), edit_keys());
  CHECK(member(member(member(schema, "properties"), "mutations"), "maxItems").source ==
        std::to_string(limits::cells));
}

TEST_CASE("a JSON Schema validator and the reader accept the same samples") {
  const Project project;
  const std::vector<std::string> all = samples();
  // The system's Python is the one that has the system's python3-jsonschema.
  Command validator{
      .argv = {"/usr/bin/python3", "-m", "jsonschema", "--output", "pretty", schema_path().string()},
      .directory = project.root};
  for (size_t i = 0; i < all.size(); ++i) {
    project.write(std::to_string(i), all[i]);
    validator.argv.insert(validator.argv.end(), {"-i", std::to_string(i)});
  }
  const Captured verdicts = capture(validator);
  INFO(shortened(verdicts.errors, 500));
  REQUIRE_THAT(verdicts.output, Has("SUCCESS"));
  size_t accepted = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto [fixture, faults] = inspect_fixture(project.root, std::to_string(i), {.command = "t"});
    const bool sound = faults.empty() && fixture.mutations.at(0).defect.empty();
    INFO(shortened(all[i], 300));
    CHECK(sound == contains(verdicts.output, fmt::format("[SUCCESS]===({})", i)));
    if (sound) ++accepted;
  }
  CHECK(accepted > all.size() / 4);
  CHECK(accepted < all.size() * 3 / 4);
}

TEST_CASE("the reference names every key, and its examples load") {
  const std::string page = read_file(testing::source_dir() / "docs/fixtures.md");
  for (const auto keys : {fixture_keys(), cell_keys()}) {
    for (const Key& key : keys) CHECK(contains(page, fmt::format("`{}`", key.name)));
  }
  const std::string fence = "```json\n";
  REQUIRE(contains(page, fence));
  for (size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    for (const Mutation& cell : Project().load(page.substr(at, page.find("```", at) - at)).mutations) {
      CHECK(cell.defect.empty());
    }
  }
}
