#include "commands/regress/regress.hpp"

#include <algorithm>

#include "checks/plugins/plugins.hpp"
#include "checks/records/lines.hpp"
#include "commands/regress/comparison.hpp"
#include "project/git/repository.hpp"
#include "runner/checkout_shell.hpp"
#include "runner/installed_packages.hpp"
#include "runner/workspace/job_log.hpp"
#include "support/log_gist.hpp"
#include "support/text.hpp"

namespace reproof::regress {
namespace {

/// A checkout, and the commands that run in it.
class RevisionCheckout {
 public:
  RevisionCheckout(std::string its_name, const Repository& repository, const std::string& commit,
                   const Request& request)
      : name(std::move(its_name)),
        request_(request),
        checkout_(repository, commit),
        shell_(repository.project(), checkout_, CheckoutShell::Tools::Borrowed) {}

  void take_test_files(const RevisionCheckout& other) const {
    checkout_.take_files(other.checkout_, request_.test_files);
  }

  SuiteRun run_suite(CellLog& log) {
    JobEnding ending;
    const auto passes = [&](const std::string& step, const std::string& line) {
      if (line.empty()) return true;
      ending = run_logged(log, shell_.supervisor(), shell_.job(line, limits().build), request_.deadline);
      if (!ending.success())
        obstacle_ = "the " + step + " failed (" + ending.describe() + ")" +
                    cause_in_log(output::clean_text(log.text()));
      return ending.success();
    };
    const bool is_installed =
        only_installs_packages(request_.setup) && shell_.copy_packages().needs_no_install;
    if (is_installed || passes("setup", request_.setup)) why_no_packages = shell_.copy_packages().obstacle;
    if (!obstacle_.empty() || !passes("build", request_.build))
      return {.obstacle = obstacle_, .ending = {.kind = ending.kind}};
    return run(request_.command, request_.results, log);
  }

  /// Follows `run_suite`, which builds.
  SuiteRun run_check(const std::string& line, CellLog& log) {
    SuiteRun result = obstacle_.empty() ? run(line, "", log) : SuiteRun{.obstacle = obstacle_};
    result.tests = tests_of(result.test_list, {&result.test_list});
    return result;
  }

  const std::string name;
  /// Set by `run_suite`.
  std::string why_no_packages;

 private:
  [[nodiscard]] const fs::path& root() const { return checkout_.project().root; }
  [[nodiscard]] StepTimes limits() const { return baseline_limits(request_.limits); }

  SuiteRun run(const std::string& line, const std::string& results, CellLog& log) {
    if (!results.empty()) shell_.supervisor().remove(root() / results);
    TestListReader reader(request_.claim.expect_red, checkout_.project().top);
    TestListReader with_plugins(request_.claim.expect_red, checkout_.project().top);
    reader.feed_command(line);
    with_plugins.feed_command(line);
    Job job = shell_.job(line, limits().test);
    const fs::path plugins = checkout_.spare_dir() / "plugins";
    fs::create_directories(plugins.parent_path());
    SuiteLaunch launch{job.line, job.environment};
    attach_plugins(plugins, root(), launch);
    job.line = std::move(launch.line);
    job.environment = std::move(launch.variables);
    SuiteRun result{
        .ending = run_logged(log, shell_.supervisor(), job, request_.deadline, [&](std::string_view output) {
          reader.feed(output);
          with_plugins.feed(output);
        })};
    with_plugins.feed_plugin_results(try_read_file(plugin_results(plugins)).value_or(""), root().native());
    result.reported = with_plugins.finish();
    if (!results.empty() && result.ending.kind == JobEnding::Kind::Exited) {
      try {
        const auto xml = shell_.supervisor().read(root() / results);
        if (!xml) throw Error("the command did not write it");
        reader.feed_junit(*xml);
      } catch (const Error& error) {
        result.obstacle =
            "there are no results in " + results + " (" + result.ending.describe() + "): " + error.what();
      }
    }
    result.test_list = reader.finish();
    // Only a plug-in sees what a framework's own files set.
    result.test_list.completeness.stop = result.reported.completeness.stop;
    return result;
  }

  const Request& request_;
  Checkout checkout_;
  CheckoutShell shell_;
  std::string obstacle_;
};

void require_test_files(const Repository& repository, const Result& result) {
  for (const std::string& path : result.test_files) {
    const auto is_in = [&](const std::string& commit) {
      return !repository.git({"ls-tree", "--name-only", commit, "--", path}).empty();
    };
    if (!is_in(result.head) && !is_in(result.base)) {
      throw Error("--tests: " + path + " is not in head (" + abbreviated(result.head) +
                  "); only committed files are tested");
    }
  }
}

/// A quiet console counts tests without naming them. All runs change over together, so that their ids
/// compare.
void prefer_fuller_lists(std::initializer_list<SuiteRun*> runs) {
  const auto named = [](const TestList& list) {
    return static_cast<std::size_t>(std::ranges::count_if(
        list.records, [](const TestRecord& record) { return record.form != TestRecord::Form::Thrown; }));
  };
  const auto console_is_short = [&](const SuiteRun* run) {
    return named(run->test_list) + run->test_list.unnamed_skips < named(run->reported);
  };
  if (std::ranges::none_of(runs, console_is_short)) return;
  for (SuiteRun* run : runs) run->test_list = std::move(run->reported);
}

class Regress {
 public:
  Regress(const Project& project, const Request& request, Progress& progress)
      : repository_(project),
        request_(request),
        progress_(progress),
        result_{.base = repository_.resolve(request.base, "--base"),
                .head = repository_.resolve(request.head, "--head"),
                .test_files = request.test_files,
                .expect_red = request.claim.expect_red} {}

  Result run() && {
    check_revisions();
    progress_.expect(3 + request_.checks.size(), 1);
    RevisionCheckout head = side("head", result_.head);
    auto [at_head, with_tests] = run_heads_tests(head);
    RevisionCheckout base = side("base", result_.base);
    SuiteRun at_base = run_suite(base);

    judge(at_head, with_tests, at_base);
    for (const DeclaredCheck& check : request_.checks) run_check(check, head, base);
    result_.untested = left_untested(result_, at_head);
    if (has_uncommitted_work_) result_.untested.emplace_back("the uncommitted changes in the work tree");
    result_.notices = progress_.notices();
    return std::move(result_);
  }

 private:
  void check_revisions() {
    if (result_.base == result_.head)
      throw Error("--base and --head are the same commit; commit the fix and its test first");
    require_test_files(repository_, result_);
    has_uncommitted_work_ = request_.head == "HEAD" && !repository_.uncommitted_files().empty();
    if (!git_output(repository_.project(), {"merge-base", "--is-ancestor", result_.base, result_.head}))
      progress_.notice(
          "base is not an ancestor of head, so tests that only base has gained count as removed");
  }

  RevisionCheckout side(std::string name, const std::string& commit) const {
    return {std::move(name), repository_, commit, request_};
  }

  /// At head, and at base.
  std::pair<SuiteRun, SuiteRun> run_heads_tests(RevisionCheckout& head) {
    RevisionCheckout mixed = side("base-with-tests", result_.base);
    mixed.take_test_files(head);
    SuiteRun at_head = run_suite(head);
    return {std::move(at_head), run_suite(mixed)};
  }

  SuiteRun run_suite(RevisionCheckout& side) {
    progress_.started(0, "suite at " + side.name);
    CellLog log;
    SuiteRun run = side.run_suite(log);
    progress_.finished(0, run.obstacle.empty() ? run.ending.describe() : run.obstacle);
    if (!side.why_no_packages.empty() && !why_not_whole(run).empty())
      progress_.notice("at " + side.name + ", " + side.why_no_packages +
                       "; install its packages with --setup");
    note_ending(run);
    result_.runs.push_back(
        {.name = side.name, .log = save_log(log, repository_.project(), "regress-" + side.name)});
    return run;
  }

  void note_ending(const SuiteRun& run) {
    result_.complete = result_.complete && run.ending.kind != JobEnding::Kind::Cancelled;
  }

  void judge(SuiteRun& head, SuiteRun& with_tests, SuiteRun& base) {
    if (request_.results.empty()) prefer_fuller_lists({&head, &with_tests, &base});
    auto record = result_.runs.begin();
    for (SuiteRun* run : {&head, &with_tests, &base}) {
      run->tests = tests_of(run->test_list, {&head.test_list, &with_tests.test_list, &base.test_list});
      if (run->obstacle.empty()) {
        record->totals = totals_of(run->tests);
        record->totals->skipped += run->test_list.unnamed_skips;
      }
      ++record;
    }
    // The tests that a broken run never reached were not removed, and are not new on the other side.
    if (why_not_whole(head).empty() && why_not_whole(base).empty())
      result_.comparison = compare(base.tests, head.tests, request_.explanations);
    for (const std::string& unused : result_.comparison.unused_explanations)
      progress_.notice("--explain matches no removed or newly skipped test: " + unused);

    const ProofFinding finding = judge_new_test(with_tests, head, request_.claim);
    result_.proof = finding.proof;
    const std::string& head_log = result_.runs[0].log;
    const bool is_broken_at_base = why_not_whole(head).empty() && !why_not_whole(base).empty();
    result_.rows = {
        {new_test_kind, request_.command, result_.base, true, finding.judgement(),
         finding.proof == Proof::FailsAtHead ? head_log : result_.runs[1].log},
        {suite_kind, request_.command, result_.head, true, judge_suite(base, head, result_.comparison),
         is_broken_at_base ? result_.runs[2].log : head_log}};
  }

  void run_check(const DeclaredCheck& check, RevisionCheckout& head, RevisionCheckout& base) {
    progress_.started(0, check.kind);
    CellLog log;
    const SuiteRun run = head.run_check(check.command, log);
    note_ending(run);
    Judgement judgement = judge_check(run);
    // Base tells the reader whose fault it is. It never excuses the row.
    if (judgement.result == RowResult::Failed) {
      log.append("[at base]\n");
      judgement.evidence +=
          "; at base: " + std::string(name_of(judge_check(base.run_check(check.command, log)).result));
    }
    progress_.finished(0, std::string(name_of(judgement.result)));
    const std::string log_name = "regress-check-" + std::to_string(result_.rows.size() - 1);
    result_.rows.push_back({check.kind, check.command, result_.head, check.required, judgement,
                            save_log(log, repository_.project(), log_name)});
  }

  Repository repository_;
  const Request& request_;
  Progress& progress_;
  Result result_;
  bool has_uncommitted_work_ = false;
};

}  // namespace

Result run_regress(const Project& project, const Request& request, Progress& progress) {
  return Regress(project, request, progress).run();
}

}  // namespace reproof::regress
