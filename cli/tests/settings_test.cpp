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
  const ScannedProject project = with_settings(
      "\xEF\xBB\xBF"
      R"({"$schema": "x", "run": {"jobs": 1},
    "scan": {"rateTests": true, "operators": ["negate", "boundary"], "minScore": 0, "min-score": null}})");
  CHECK(column(project.scan({"--list"}), "operator") == Words{"gt_to_ge", "negate"});
  CHECK_THAT(project.scan({"--resume"}).text, Has("--rate-tests must see every mutant"));
  const Outcome flagged = project.scan({"--operators", "negate", "--resume", "--rate-tests=false"});
  CHECK(flagged.grades() == Words{"UNREACHED"});
  CHECK(flagged.code() == 0);
}

TEST_CASE("a path in reproof.json starts at the project's root") {
  const ScannedProject project = with_settings(R"({"scan": {"markdown": "out.md"}})");
  REQUIRE(capture({{bin_dir() / "reproof", "scan", "--list", "--cwd", project.root}, project.outside})
              .status.success());
  CHECK_THAT(project.read("out.md"), Has("4 mutants"));
}

TEST_CASE("a fault in reproof.json is named with its place") {
  const auto [settings, message] = GENERATE(table<std::string, std::string>(
      {{R"({"scan": {"exclud": []}})",
        R"(reproof.json:1:11: unknown key "exclud" in "scan"; the nearest is "exclude")"},
       {R"({"exclude": []})", R"(as in {"scan": {"exclude")"},
       {R"({"scan": {"seed": 2.5}})", "(reproof.json sets --seed)"},
       {R"({"scan": {"operators": "nonesuch"}})", "(reproof.json sets --operators)"},
       {R"({"scna": {}})", R"(the nearest is "scan")"},
       {R"({"run": {"job": 1}})", R"(the nearest is "jobs")"},
       {R"({"scan": {"wholeSuite": "yes"}})", "must be true or false"},
       {R"({"scan": {"build": ["a", "b"]}})", "must be a string or a number"},
       {R"({"scan": {"seed": 1, "seed": 2}})", "set twice"},
       {R"({"scan": {"accept": true}})", "only be given on the command line"},
       {R"({"scan": {"list": true}})", "--list can only be given"},
       {R"({"gate": {"head": "main"}})", "--head can only be given"},
       {R"({"gate": {"listShards": 1}})", "--list-shards can only be given"},
       {R"({"run": {"shard": "0/9"}})", "--shard can only be given"},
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
  CHECK(is_valid(
      R"({"scan": {"exclude": ["a/**"], "minScore": 80, "whole-suite": true}, "run": {"jobs": 2}})"));
  CHECK_FALSE(is_valid(R"({"scan": {"exclud": []}})"));
  CHECK_FALSE(is_valid(R"({"scan": {"wholeSuite": 1}})"));
  CHECK_FALSE(is_valid(R"({"gate": {"head": "main"}})"));
}

TEST_CASE("a flag takes no value but true or false") {
  const ScannedProject project = with_settings("{}");
  for (const char* flag : {"--accept=0", "--accept=no", "--accept=", "--unconfined=False"}) {
    const Outcome outcome = project.scan({flag});
    CHECK(outcome.code() == 2);
    CHECK_THAT(outcome.text, Has("takes true, false or no value"));
  }
  CHECK_FALSE(fs::exists(project.root / "reproof-accepted.json"));
}

TEST_CASE("the gate reads the settings of --root, and says that a change edits them") {
  const SampleProject project;
  project.fixture({breaks_limit});
  project.write("reproof.json", R"({"gate": {"markdown": "out.md"}})");
  project.commit();
  project.write("reproof.json", "{}");
  project.write("reproof-accepted.json", "[]");
  REQUIRE(
      capture({{bin_dir() / "reproof", "gate", "--base", "HEAD", "--root", project.root}, project.outside})
          .status.success());
  CHECK_THAT(project.read("out.md"), Has("edits reproof.json") && Has("edits reproof-accepted.json"));
}

TEST_CASE("a change cannot weaken its gate through reproof.json") {
  const SampleProject project;
  project.write("a.mutations.json", R"({"suite": ["suite.sh"], "mutations": [
      {"name": "n", "file": "rules.sh", "find": "-gt 10", "replace": "-gt 99", "expectRed": "limit"}]})");
  project.write("reproof.json", R"({"gate": {"command": "sh suite.sh"}})");
  project.commit();
  project.write("old.sh", suite_sh);
  project.write("suite.sh", "echo ok limit\n");
  project.write("reproof.json", R"({"gate": {"command": "sh old.sh"}})");
  CHECK(project.reproof({"gate", "--base", "HEAD"}).code() == 1);
  CHECK(project.reproof({"gate", "--base", "HEAD", "--command", "sh old.sh"}).code() == 0);
  CHECK(project.reproof({"gate", "--all"}).code() == 0);

  project.write("reproof.json", "{");
  CHECK_THAT(project.reproof({"gate", "--base", "HEAD"}).text, Has("reproof.json:1:") && !Has("at base"));
  project.commit();
  project.write("reproof.json", "{}");
  const Outcome mended = project.reproof({"gate", "--base", "HEAD", "--command", "sh old.sh"});
  CHECK_THAT(mended.text, Has("at base, reproof.json:1:"));
  CHECK(mended.code() == 0);
}
