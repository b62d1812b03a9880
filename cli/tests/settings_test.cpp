#include "testing/catch.hpp"
#include "testing/locations.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

ScannedProject with_settings(const std::string& settings) {
  ScannedProject project("int f(int n) { if (n > 1) return 1; return 0; }", "", "");
  project.write("reproof.json", settings);
  return project;
}

}  // namespace

TEST_CASE("reproof.json gives the defaults, and a flag wins") {
  const ScannedProject project = with_settings("\xEF\xBB\xBF" R"({"$schema": "x", "run": {"jobs": 1},
    "scan": {"list": true, "operators": ["negate", "boundary"], "minScore": 0, "min-score": null}})");
  CHECK(column(project.scan(), "operator") == Words{"gt_to_ge", "negate"});
  CHECK(project.scan().grades() == Words(2, "NOT-RUN"));
  const Outcome flagged = project.scan({"--operators", "negate", "--list=false"});
  CHECK(flagged.grades() == Words{"UNREACHED"});
  CHECK(flagged.code() == 0);
}

TEST_CASE("a path in reproof.json starts at the project's root") {
  const ScannedProject project = with_settings(R"({"scan": {"list": true, "markdown": "out.md"}})");
  REQUIRE(capture({{bin_dir() / "reproof", "scan", "--cwd", project.root}, project.outside}).status.success());
  CHECK_THAT(project.read("out.md"), Has("4 mutants"));
}

TEST_CASE("a fault in reproof.json is named with its place") {
  const auto [settings, message] = GENERATE(table<std::string, std::string>(
      {{R"({"scan": {"exclud": []}})", R"(reproof.json:1:11: unknown key "exclud" in "scan"; the nearest is "exclude")"},
       {R"({"scna": {}})", R"(the nearest is "scan")"},
       {R"({"run": {"job": 1}})", R"(the nearest is "jobs")"},
       {R"({"scan": {"list": "yes"}})", "must be true or false"},
       {R"({"scan": {"build": ["a", "b"]}})", "must be a string or a number"},
       {R"({"scan": {"seed": 1, "seed": 2}})", "set twice"},
       {R"({"scan": {"accept": true}})", "only be given on the command line"},
       {R"({"scan": )", "reproof.json:1:"},
       {"[]", "must be an object"}}));
  const ScannedProject project = with_settings(settings);
  const Outcome outcome = project.scan();
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has(message));
  CHECK(project.reproof({"recover"}).code() == 0);
}

TEST_CASE("the schema takes what reproof.json does") {
  const auto is_valid = [](const std::string& settings) {
    const ScannedProject project = with_settings(settings);
    // The system's Python is the one that has the system's python3-jsonschema.
    return capture({{"/usr/bin/python3", "-m", "jsonschema", "-i", project.root / "reproof.json",
                     bin_dir().parent_path() / "share/settings.schema.json"}})
        .status.success();
  };
  CHECK(is_valid(R"({"scan": {"exclude": ["a/**"], "minScore": 80, "whole-suite": true}, "run": {"jobs": 2}})"));
  CHECK_FALSE(is_valid(R"({"scan": {"exclud": []}})"));
  CHECK_FALSE(is_valid(R"({"scan": {"list": 1}})"));
}
