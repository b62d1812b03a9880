// Shards, merges and resumed runs, through the program.

#include <algorithm>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/locations.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// Keeps the report outside the project, and returns its path.
std::string kept(const SampleProject& project, const Outcome& outcome, const std::string& name) {
  const fs::path file = project.outside / "shards" / (name + ".json");
  write_file(file, outcome.report);
  return file;
}

Outcome merge(const SampleProject& project, const Words& reports) {
  fs::remove(project.report_file());
  return project.reproof(Words{"merge", "--json", project.report_file()} + reports);
}

/// A cell that notes its letter in `$OUTSIDE/ran`, and then runs `script`.
SampleCell noting(const std::string& letter, const std::string& script = "true") {
  return injecting("printf " + letter + " >> $OUTSIDE/ran; " + script);
}

const std::string turn_red = "admit() { [ $1 != 0 ]; }";
/// The first time, it waits to be killed.
const SampleCell hanging =
    noting("h", "[ -e $OUTSIDE/active ] || flock $OUTSIDE/alive sh -c 'touch $OUTSIDE/active; sleep 600'");

/// The letters of the cells that ran since the last call, sorted. A kill runs twice.
std::string ran(const SampleProject& project) {
  std::string letters = try_read_file(project.outside / "ran").value_or("");
  fs::remove(project.outside / "ran");
  std::ranges::sort(letters);
  return letters;
}

void kill_at_hanging_cell(const SampleProject& project, const Words& flags) {
  Process runner(project.command(Words{"run"} + flags));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  kill_everything_under(runner.pid());
  runner.wait();
  REQUIRE(eventually([&] { return !project.has_live_process(); }));
  ran(project);
}

const Words one_job{"-j1", "--timeout", "10m"};

}  // namespace

TEST_CASE("merged shards give what one run gives") {
  const SampleProject project(Files{{"other.sh", "unused=1\n"}});
  project.fixture({harmless_edit, {"unused=1", "unused=2", "limit", "other.sh"}, breaks_limit});
  project.commit();
  const Outcome whole = project.run();
  Words parts;
  for (const std::string shard : {"0/3", "1/3", "2/3"}) {
    const Outcome part = project.run({"--shard", shard});
    CHECK(part.code() == (shard == "2/3" ? 0 : 1));
    CHECK(contains(part.text, "is empty") == (shard == "2/3"));
    parts.push_back(kept(project, part, shard.substr(0, 1)));
    project.write("shard" + shard.substr(0, 1) + ".json", part.report);
  }
  const Outcome merged = merge(project, parts);
  CHECK(merged.code() == 1);
  CHECK(merged.grades() == Words{"SURVIVED control-file", "UNGRADABLE no-control", "KILLED"});
  for (const char* key : {"id", "verdict", "reason", "control"})
    CHECK(column(merged, key) == column(whole, key));

  CHECK(project.reproof(Words{"merge", "--json"} + parts).code() == 2);
  CHECK(fs::exists(parts[0]));
  const std::string stale = kept(project, merged, "merged");
  CHECK(project.reproof({"merge", "--json", stale, "absent.json"}).code() == 2);
  CHECK_FALSE(fs::exists(stale));

  const auto refusal = [&](const Words& flags) {
    parts[2] = kept(project, project.run(Words{"--shard", "2/3"} + flags), "2");
    const Outcome refused = merge(project, parts);
    CHECK(refused.code() == 2);
    CHECK(refused.report.empty());
    return refused.text;
  };
  CHECK(contains(refusal({"--repeat", "2"}), "options that bear on verdicts"));
  CHECK(contains(refusal({"--only", whole.at("/cells/0/id")}), "different cells"));
  project.write("suite.sh", suite_sh + "\n");
  CHECK(contains(refusal({}), "uncommitted work"));
}

TEST_CASE("a scan's score is judged on the merged shards, and a scan resumes") {
  const ScannedProject project(
      "int f(int n) {\n  if (n > 10) return 0;\n  if (n < -10) return 0;\n  return 1;\n}", "int f(int);",
      R"(check("limit", f(3) && !f(11));)");
  const Words flags{"--min-score",   "99",        "--writable",
                    project.outside, "--command", "echo >> $OUTSIDE/ran; ./t"};
  const Outcome whole = project.scan(flags + Words{"-j1"});
  const std::size_t runs = ran(project).size();
  const Outcome resumed = project.scan(flags + Words{"--resume"});
  CHECK(contains(resumed.text, "--resume reuses"));
  CHECK(resumed.grades() == whole.grades());
  CHECK(ran(project).size() < runs);

  Words parts;
  for (const std::string shard : {"0/2", "1/2"}) {
    const Outcome part = project.scan(flags + Words{"--shard", shard});
    CHECK(part.code() == 0);
    CHECK(contains(part.text, "one build with " + counted(part.grades().size(), "mutant")));
    CHECK(part.grades().size() < whole.grades().size());
    parts.push_back(kept(project, part, shard.substr(0, 1)));
  }
  const Outcome merged = merge(project, parts);
  CHECK(merged.code() == 1);
  CHECK(merged.grades() == whole.grades());
  CHECK(merged.at("/score") == whole.at("/score"));
}

TEST_CASE("only the merged shards of a gate need a kill") {
  const bool kills = GENERATE(true, false);
  const SampleProject project(Files{{"other.sh", "unused=1\n"}});
  project.fixture({kills ? breaks_limit : harmless_edit, {"unused=1", "unused=2", "limit", "other.sh"}});
  project.commit();
  project.write("rules.sh", rules_sh + "# touched\n");
  project.commit();
  Words parts;
  for (const std::string shard : {"0/2", "1/2"}) {
    const Outcome part =
        project.reproof({"gate", "--base", "HEAD~1", "--shard", shard, "--json", project.report_file()});
    CHECK(part.code() == 0);
    parts.push_back(kept(project, part, shard.substr(0, 1)));
  }
  const Outcome merged = merge(project, parts);
  CHECK(merged.code() == (kills ? 0 : 1));
  CHECK(merged.at("/cells/1/attribution") == "inherited");
  if (!kills) return;
  const Words other_setup{"gate",    "--base", "HEAD~1", "--shard", "1/2",
                          "--setup", "true",   "--json", parts[1]};
  CHECK(project.reproof(other_setup).code() == 0);
  CHECK(merge(project, parts).code() == 2);
}

TEST_CASE("after SIGKILL, a resumed run does only what is left") {
  const Words flags = one_job + Words{"--isolation", GENERATE(from_range(isolation_modes()))};
  const SampleProject project(Files{{".gitignore", "out\n"}});
  if (GENERATE(true, false)) {
    project.fixture({noting("k", turn_red), noting("s"), hanging, noting("z")},
                    {{"build", json_string("mkdir -p out; date > out/made")}});
  } else {
    project.fixture({noting("k", turn_red), noting("s"), hanging, noting("z")});
    remove_tree(project.root / ".git");
  }
  kill_at_hanging_cell(project, flags);
  const Outcome resumed = project.run(flags + Words{"--resume"});
  INFO(resumed.text);
  CHECK(ran(project) == "hz");
  CHECK(resumed.at("/complete") == "true");
  const Outcome fresh = project.run(flags);
  CHECK(ran(project) == "hkksz");
  for (const char* key : {"verdict", "reason", "control", "redChecks", "marks"})
    CHECK(column(resumed, key) == column(fresh, key));
}

TEST_CASE("a kill that no green run has followed is not reused") {
  const SampleProject project(
      Files{{"suite.sh", "[ -e $OUTSIDE/poison ] && echo '  FAIL limit' && exit 1\n" + suite_sh}});
  project.fixture({noting("p", "[ -e $OUTSIDE/active ] || touch $OUTSIDE/poison"), noting("s"), hanging},
                  {{"build", json_string("if grep -q 'printf h' rules.sh; then . ./rules.sh; fi")}});
  kill_at_hanging_cell(project, one_job);
  fs::remove(project.outside / "poison");
  const Outcome resumed = project.run(one_job + Words{"--resume"});
  CHECK(contains(resumed.text, "reuses 1 result; not 1"));
  CHECK(resumed.grades() == Words(3, "UNGRADABLE no-control"));
}

TEST_CASE("results of a suite that failed with no mutant are not reused") {
  const SampleProject project;
  project.fixture(
      {noting("k", turn_red), noting("s", "touch $OUTSIDE/poison")},
      {{"command", json_string("[ -e $OUTSIDE/poison ] && echo '  FAIL limit' && exit 1; sh suite.sh")}});
  REQUIRE(project.run(one_job).grades().at(0) == "INCONCLUSIVE flaky");
  fs::remove(project.outside / "poison");
  CHECK(project.run(one_job + Words{"--resume"}).grades().at(0) == "INCONCLUSIVE flaky");
}

TEST_CASE("a parallel run resumes") {
  if (!overlays_work()) return;
  const SampleProject project;
  project.fixture({noting("k", turn_red), noting("l", turn_red), noting("s")});
  const Words flags{"-j2", "--timeout", "10m", "--resume"};
  const Outcome first = project.run(flags);
  CHECK(contains(first.text, "no results are saved"));
  CHECK(ran(project) == "kklls");
  CHECK(project.run(flags).grades() == first.grades());
  CHECK(ran(project).empty());
}

TEST_CASE("a parallel kill that no green run has followed is not reused") {
  if (!overlays_work()) return;
  const SampleProject project;
  const std::string hang_after_k =
      "[ -e $OUTSIDE/resumed ] || ! grep -qs k $OUTSIDE/ran || { sleep 0.3; touch $OUTSIDE/active; sleep "
      "600; }";
  project.fixture({injecting("sleep 0.3; printf k >> $OUTSIDE/ran; " + turn_red),
                   injecting("until grep -qs k $OUTSIDE/ran; do sleep 0.01; done; " + turn_red)},
                  {{"command", json_string("sh suite.sh && { " + hang_after_k + "; }")}});
  const Words flags{"-j2", "--timeout", "10m"};
  kill_at_hanging_cell(project, flags);
  write_file(project.outside / "resumed", "");
  CHECK(project.run(flags + Words{"--resume"}).grades().at(0) == "KILLED");
  CHECK(contains(ran(project), "k"));
}

TEST_CASE("a tracked file counts for resume, whatever its name") {
  const std::string file = GENERATE("cases.log", "empty.out");
  const SampleProject project(Files{{file, ""}});
  project.fixture({noting("k", turn_red)});
  project.commit();
  REQUIRE(project.run(one_job).code() == 0);
  project.write(file, "edited");
  CHECK_THAT(project.run(one_job + Words{"--resume"}).text, Has("changed: " + file));
  CHECK(ran(project) == "kkkk");
}

TEST_CASE("a resumed run says when its budget lets it save nothing") {
  const SampleProject project;
  project.fixture({injecting("sleep 600")});
  const Outcome outcome = project.run(one_job + Words{"--resume", "--budget", "1s"});
  CHECK(outcome.code() == 5);
  CHECK_THAT(outcome.text, Has("saved no new result"));
}

TEST_CASE("after any change, resume says what changed and starts afresh") {
  const std::string mode = GENERATE(from_range(isolation_modes()));
  const SampleProject project(Files{{".gitignore", "local\n"}, {"local", "1"}, {"expected.out", "1"}});
  project.fixture({noting("k", turn_red)}, {{"command", json_string("sh $OUTSIDE/more; sh suite.sh")}});
  write_file(project.outside / "more", "");
  Words flags = one_job + Words{"--isolation", mode, "--resume"};
  const auto expect_afresh = [&](const std::string& why) {
    const Outcome outcome = project.run(flags);
    INFO(outcome.text);
    CHECK(contains(outcome.text, why));
    CHECK(ran(project) == "kk");
  };
  expect_afresh("no results are saved");
  project.write("job.log", "text");
  CHECK(project.run(flags).code() == 0);
  CHECK(ran(project).empty());

  project.write("suite.sh", suite_sh);
  expect_afresh("changed: suite.sh");
  project.write("local", "2");
  project.write("expected.out", "2");
  expect_afresh("changed: expected.out, local");
  flags.emplace_back("--no-probe");
  expect_afresh("changed: --no-probe");
  write_file(project.outside / "more", "echo '  ok   another'");
  expect_afresh("baseline has changed");
}

TEST_CASE("the action passes its inputs as arguments, and reports a finding") {
  SampleProject project;
  project.fixture({harmless_edit});
  fs::create_directories(project.outside / "reproof/bin");
  fs::create_symlink(bin_dir() / "reproof", project.outside / "reproof/bin/reproof");
  const auto action = [&](const std::string& inputs) {
    return project.sh(
        "RUNNER_TEMP=$OUTSIDE GITHUB_OUTPUT=$OUTSIDE/outputs GITHUB_STEP_SUMMARY=$OUTSIDE/summary "
        "ACTION_ARGS= "
        "ACTION_BASE= ACTION_SHARD= ACTION_REPORTS= " +
        inputs + " " + shell_quote((source_dir() / "ci/action").string()) + " run >$OUTSIDE/printed 2>&1");
  };
  CHECK(action("ACTION_COMMAND=run ACTION_ARGS='--only\n$(echo a) *'") == 2);
  CHECK(contains(read_file(project.outside / "printed"), "\"$(echo a) *\""));
  CHECK(action("ACTION_COMMAND=run ACTION_SHARD=0/2") == 1);
  CHECK(action("ACTION_COMMAND=run ACTION_SHARD=1/2") == 0);
  CHECK(action("ACTION_COMMAND=merge ACTION_REPORTS=$OUTSIDE") == 1);
  CHECK(contains(read_file(project.outside / "summary"), "UNGRADABLE"));
  CHECK(contains(read_file(project.outside / "outputs"), "exit-code=1\nreport="));
}
