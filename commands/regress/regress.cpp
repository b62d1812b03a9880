#include "commands/regress/regress.hpp"

#include <algorithm>
#include <set>

#include "project/git/relocation.hpp"
#include "support/variables.hpp"
#include "project/git/checkout.hpp"
#include "project/git/repository.hpp"
#include "commands/regress/comparison.hpp"
#include "runner/schedule/cell_log.hpp"
#include "runner/workspace/run_token.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace reproof::regress {
namespace {

/// The folders of installed tools in the user's repository, which no revision holds.
std::vector<fs::path> tool_folders(const Project& project) {
  std::set<fs::path> folders{environment_variable("VIRTUAL_ENV"), environment_variable("CONDA_PREFIX")};
  for (const fs::path& parent : {project.root, project.top}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
      std::error_code unreadable;
      if (entry.path().filename() == "node_modules" || fs::exists(entry.path() / "pyvenv.cfg", unreadable))
        folders.insert(entry.path());
    }
  }
  std::erase_if(folders, [&](const fs::path& path) { return !is_within(path, project.top); });
  return {folders.begin(), folders.end()};
}

/// What variables such as PYTHONPATH list that lies in the work tree and is wholly ignored by git.
std::vector<fs::path> ignored_search_folders(const Project& project) {
  std::vector<fs::path> folders;
  for (const auto& [name, value] : whole_environment()) {
    if (!name.ends_with("PATH")) continue;
    for (const fs::path folder : split(value, ':')) {
      std::error_code unreadable;
      if (is_within(folder, project.top) && fs::exists(folder, unreadable) &&
          git_output(project, {"ls-files", "--cached", "--others", "--exclude-standard", "--", folder}) == "")
        folders.push_back(folder);
    }
  }
  return folders;
}

/// A checkout, and the commands that run in it.
class RevisionCheckout {
 public:
  RevisionCheckout(std::string its_name, const Repository& repository, const std::string& commit, const Request& request,
       Environment environment)
      : name(std::move(its_name)),
        user_(repository.project()),
        request_(request),
        environment_(std::move(environment)),
        checkout_(repository, commit),
        supervisor_(Supervisor::Kind::Guardian, checkout_.spare_dir()) {}

  void take_test_files(const RevisionCheckout& other) const {
    checkout_.take_files(other.checkout_, request_.test_files);
  }

  SuiteRun run_suite(CellLog& log) {
    for (const auto& [step, line] :
         {std::pair("setup", request_.setup), std::pair("build", request_.build)}) {
      if (line.empty()) continue;
      const JobEnding ending = log.run(supervisor_, job(line, limits().build), request_.deadline);
      if (ending.success()) continue;
      obstacle_ = std::string("the ") + step + " failed (" + ending.describe() + ")";
      return {.obstacle = obstacle_, .ending = {.kind = ending.kind}};
    }
    return run(request_.command, request_.results, log);
  }

  /// Follows `run_suite`, which builds.
  SuiteRun run_check(const std::string& line, CellLog& log) {
    SuiteRun result = obstacle_.empty() ? run(line, "", log) : SuiteRun{.obstacle = obstacle_};
    result.tests = tests_of(result.test_list, {&result.test_list});
    return result;
  }

  const std::string name;

 private:
  [[nodiscard]] const fs::path& root() const { return checkout_.project().root; }
  [[nodiscard]] StepTimes limits() const { return baseline_limits(request_.limits); }

  /// What leads to the user's files leads to the checkout's, but for tools that it has not installed itself.
  [[nodiscard]] Job job(const std::string& line, Milliseconds limit) const {
    const fs::path& top = checkout_.project().top;
    Relocation relocation(whole_environment());
    relocation.add(user_.top, top);
    const auto keep_absent = [&](const std::vector<fs::path>& folders) {
      for (const fs::path& folder : folders) {
        if (std::error_code unreadable; !fs::exists(top / folder.lexically_relative(user_.top), unreadable))
          relocation.add(folder, folder);
      }
    };
    keep_absent(tool_folders(user_));
    Job job{relocation.apply(line), root(), environment_, limit};
    job.environment.merge(relocation.changed_variables());
    // Only for searching: a line or another variable may mean to write there.
    keep_absent(ignored_search_folders(user_));
    for (const auto& [variable, value] : whole_environment()) {
      if (variable.ends_with("PATH") && job.environment.contains(variable))
        job.environment[variable] = relocation.apply(value);
    }
    return job;
  }

  SuiteRun run(const std::string& line, const std::string& results, CellLog& log) {
    if (!results.empty()) supervisor_.remove(root() / results);
    TestListReader reader(request_.claim.expect_red, checkout_.project().top);
    reader.feed_command(line);
    for (const std::string variable : {"GOFLAGS", "GTEST_FAIL_FAST"})
      reader.feed_command(variable + "=" + environment_variable(variable));
    SuiteRun result{.ending = log.run(supervisor_, job(line, limits().test), request_.deadline,
                                 [&](std::string_view output) { reader.feed(output); })};
    if (!results.empty() && result.ending.kind == JobEnding::Kind::Exited) {
      try {
        const auto xml = supervisor_.read(root() / results);
        if (!xml) throw Error("the command did not write it");
        reader.feed_junit(*xml);
      } catch (const Error& error) {
        result.obstacle =
            "there are no results in " + results + " (" + result.ending.describe() + "): " + error.what();
      }
    }
    result.test_list = reader.finish();
    return result;
  }

  const Project& user_;
  const Request& request_;
  Environment environment_;
  Checkout checkout_;
  Supervisor supervisor_;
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
    return {std::move(name), repository_, commit, request_, environment_};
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
    note_ending(run);
    result_.runs.push_back(
        {.name = side.name, .log = log.save(repository_.project(), "regress-" + side.name)});
    return run;
  }

  void note_ending(const SuiteRun& run) {
    result_.complete = result_.complete && run.ending.kind != JobEnding::Kind::Cancelled;
  }

  void judge(SuiteRun& head, SuiteRun& with_tests, SuiteRun& base) {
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
    result_.rows = {{new_test_kind, request_.command, result_.base, true, finding.judgement(),
                     finding.proof == Proof::FailsAtHead ? head_log : result_.runs[1].log},
                    {suite_kind, request_.command, result_.head, true,
                     judge_suite(base, head, result_.comparison), head_log}};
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
                            log.save(repository_.project(), log_name)});
  }

  Repository repository_;
  const Request& request_;
  Progress& progress_;
  Environment environment_ = run_environment(new_run_token());
  Result result_;
  bool has_uncommitted_work_ = false;
};

}  // namespace

Result run_regress(const Project& project, const Request& request, Progress& progress) {
  return Regress(project, request, progress).run();
}

}  // namespace reproof::regress
