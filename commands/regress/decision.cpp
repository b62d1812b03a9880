#include "commands/regress/decision.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "checks/summary.hpp"
#include "commands/regress/comparison.hpp"
#include "support/shell_status.hpp"
#include "support/text.hpp"

namespace reproof::regress {
namespace {

/// What CTest and Automake take as "not run".
constexpr int exit_skipped = 77;

constexpr const char* advice_on_names =
    "have the suite list the tests that pass, or name its JUnit file with --results";

bool has_failure(const SuiteRun& run) {
  return std::ranges::count(run.tests, Status::Failed, &TestResult::status) > 0;
}

/// Why the command did not come to an end of its own choosing. Empty if it did.
std::string why_cut(const SuiteRun& run) {
  if (!run.obstacle.empty()) return run.obstacle;
  if (run.ending.kind != JobEnding::Kind::Exited) return "the suite " + run.ending.describe();
  if (const int signal = fatal_signal(run.ending.status); signal != 0)
    return "the suite crashed with " + ExitStatus{.signal = signal}.describe();
  if (could_not_start(run.ending.status)) return "the suite could not start: " + run.test_list.last_line;
  return "";
}

/// C's `assert` fails by aborting.
bool aborted_at_expected_assertion(const SuiteRun& run) {
  const std::vector<TestRecord>& records = run.test_list.records;
  return run.obstacle.empty() && fatal_signal(run.ending.status) == SIGABRT && !records.empty() &&
         records.back().form == TestRecord::Form::Thrown && records.back().test.is_expected;
}

const TestResult* find_test(const SuiteRun& run, const std::string& id) {
  const auto found = std::ranges::find(run.tests, id, &TestResult::id);
  return found == run.tests.end() ? nullptr : &*found;
}

/// The test with this id, or else those with this name.
std::vector<std::string> ids_called(const SuiteRun& run, const std::string& word) {
  if (find_test(run, word) != nullptr) return {word};
  std::vector<std::string> ids;
  for (const TestResult& test : run.tests) {
    if (test.name == word) ids.push_back(test.id);
  }
  return ids;
}

std::string in_quotes(const std::string& text) { return "\"" + text + "\""; }

std::string with_reason(const TestResult& test) {
  return test.reason.empty() ? "" : " (" + test.reason + ")";
}

ProofFinding inconclusive(const std::string& why) { return {Proof::Inconclusive, why}; }

ProofFinding without_red(const std::string& id, NamedCheck named) {
  const std::string name = in_quotes(id);
  switch (named) {
    case NamedCheck::Passed:
      return {Proof::PassesOnBoth,
              name +
                  " passes at base too: it does not show the defect, or the suite loads the code "
                  "from outside its checkout, as through an editable install or `npm link`"};
    case NamedCheck::Skipped:
      return inconclusive(name + " is skipped at base");
    case NamedCheck::TimedOut:
      return inconclusive(name + " timed out at base");
    case NamedCheck::OutOfMemory:
      return inconclusive(name + " ran out of memory at base");
    case NamedCheck::NotStarted:
      return inconclusive(name + " could not start at base");
    case NamedCheck::Cancelled:
    case NamedCheck::Refused:
    case NamedCheck::HookFailed:
      return inconclusive(name + " failed at base, but not in its own body");
    case NamedCheck::Unclear:
      return inconclusive(
          fmt::format("{} is only a part of the name that failed at base; {}", name, advice_on_names));
    case NamedCheck::Vanished:
      return inconclusive(name + " did not run at base; does --tests name every file that it needs?");
    case NamedCheck::Unseen:
    case NamedCheck::Red:
      break;
  }
  return inconclusive(fmt::format("no test or failed assertion is called {} on either side", name));
}

class NewTest {
 public:
  NewTest(const SuiteRun& base, const SuiteRun& head, Claim claim)
      : base_(base), head_(head), claim_(std::move(claim)) {
    // The output never holds a qualified id, so it is not looked for there.
    const TestResult* expected = find_test(head, claim_.expect_red);
    if (claim_.test_ids.empty() && expected != nullptr && expected->name != expected->id)
      claim_.test_ids = {expected->id};
    for (std::string& id : claim_.test_ids) {
      if (const std::vector<std::string> ids = ids_called(head, id); ids.size() == 1) id = ids.front();
    }
  }

  [[nodiscard]] ProofFinding judge() const {
    if (const std::string why = why_cut(head_); !why.empty()) return inconclusive("at head, " + why);
    if (!expects_a_given_test() &&
        read_baseline(*head_.test_list.transcript, claim_.expect_red, "").named == NamedCheck::Red)
      return {Proof::FailsAtHead, in_quotes(claim_.expect_red) + " fails at head"};
    if (const std::string why = why_cut(base_); !why.empty() && !aborted_at_expected_assertion(base_))
      return inconclusive("at base with head's tests, " + why);
    if (base_.test_list.build_errors > head_.test_list.build_errors)
      return inconclusive("at base with head's tests, the command's output has a build error");

    const NamedCheck named =
        read_run(*head_.test_list.transcript, *base_.test_list.transcript, claim_.expect_red, "").named;
    if (claim_.test_ids.empty() && named != NamedCheck::Red) return without_red(claim_.expect_red, named);
    const std::vector<std::string> ids = claim_.test_ids.empty() ? named_failures() : claim_.test_ids;
    if (ids.empty())
      return inconclusive(in_quotes(claim_.expect_red) + " is in the output, but in no test's result");
    for (const std::string& id : ids) {
      if (auto fault = fault_of(id)) return *fault;
    }
    if (!claim_.test_ids.empty() && !fails_at_assertion(named)) {
      return {Proof::WrongRed,
              fmt::format("{} fails at base{}, but not at {}", in_quotes(ids.front()),
                          with_reason(*find_test(base_, ids.front())), in_quotes(claim_.expect_red))};
    }
    if (base_.ending.success())
      return inconclusive("at base a test fails but the suite exits 0; something swallows its exit code");
    const std::string more = ids.size() > 1 ? fmt::format(", like {} more", ids.size() - 1) : "";
    return {Proof::Proven, fmt::format("{} fails at base{} and passes at head{}", in_quotes(ids.front()),
                                       with_reason(*find_test(base_, ids.front())), more)};
  }

 private:
  /// Then another test of that name may fail at head.
  [[nodiscard]] bool expects_a_given_test() const {
    return std::ranges::any_of(claim_.test_ids, [&](const std::string& id) {
      const TestResult* test = find_test(head_, id);
      return test != nullptr && test->name == claim_.expect_red;
    });
  }

  /// If tests have exactly the expected name, only they count; of several, those that fail at base.
  [[nodiscard]] std::vector<std::string> named_failures() const {
    std::vector<std::string> ids;
    for (const TestResult& test : base_.tests) {
      if (test.status == Status::Failed && test.name == claim_.expect_red) ids.push_back(test.id);
    }
    if (ids.empty()) ids = ids_called(head_, claim_.expect_red);
    if (!ids.empty()) return ids;
    for (const TestResult& test : base_.tests) {
      if (test.status == Status::Failed && test.is_expected) ids.push_back(test.id);
    }
    return ids;
  }

  [[nodiscard]] std::optional<ProofFinding> fault_of(const std::string& id) const {
    const std::string name = in_quotes(id);
    const TestResult* now = find_test(head_, id);
    const TestResult* then = find_test(base_, id);
    if (const std::vector<std::string> ids = ids_called(head_, id); ids.size() > 1)
      return inconclusive(
          fmt::format("{} may mean {}; give --test-id one of these", name, join(ids, " or ")));
    if (now == nullptr)
      return inconclusive(fmt::format("head reports no test {}; {}", name, advice_on_names));
    if (now->status == Status::Failed)
      return {{Proof::FailsAtHead, name + " fails at head" + with_reason(*now)}};
    if (now->status == Status::Skipped) return inconclusive(name + " is skipped at head");
    if (then == nullptr) return without_red(id, NamedCheck::Vanished);
    if (then->status != Status::Failed)
      return without_red(id, then->status == Status::Passed ? NamedCheck::Passed : NamedCheck::Skipped);
    // A defect may be an exception, if the user says so by expecting its text.
    const bool is_stated =
        then->non_assertion_cause == "crashed" && !contains(id, claim_.expect_red) && shows_assertion(*then);
    if (then->non_assertion_cause.empty() || is_stated) return std::nullopt;
    return inconclusive(fmt::format("{} {} at base{}", name, then->non_assertion_cause, with_reason(*then)));
  }

  [[nodiscard]] bool shows_assertion(const TestResult& test) const {
    return test.is_expected || test.id == claim_.expect_red || contains(test.reason, claim_.expect_red);
  }

  /// CTest shows the checks of a failed test, but as tests of their own.
  [[nodiscard]] bool fails_at_assertion(NamedCheck named) const {
    const auto is_inner_red = [](const TestResult& test) { return test.is_inner && test.is_expected; };
    return (named == NamedCheck::Red && std::ranges::any_of(base_.tests, is_inner_red)) ||
           std::ranges::any_of(claim_.test_ids,
                               [&](const std::string& id) { return shows_assertion(*find_test(base_, id)); });
  }

  const SuiteRun& base_;
  const SuiteRun& head_;
  Claim claim_;
};

/// An old failure would otherwise hide a new one outside any test. Some suites exit with their number of
/// failures, so the code may differ whenever those do.
bool ends_worse(const SuiteRun& base, const SuiteRun& head, const Comparison& comparison) {
  const auto alters_failures = [](const TestChange& change) {
    return change.kind != ChangeKind::Added &&
           (change.kind != ChangeKind::PreExisting || change.reason_changed());
  };
  return !head.ending.success() && head.ending.status.code != base.ending.status.code &&
         std::ranges::none_of(comparison.changes, alters_failures);
}

std::string describe_changes(const Comparison& comparison) {
  std::vector<std::string> counts;
  counts.reserve(all_change_kinds.size());
  for (const ChangeKind kind : all_change_kinds)
    counts.push_back(
        fmt::format("{} {}", replace_all(name_of(kind), "newly-", "newly "), comparison.count(kind)));
  return join(counts, ", ");
}

}  // namespace

Judgement ProofFinding::judgement() const {
  if (proof == Proof::Inconclusive) return {RowResult::NotRun, "inconclusive: " + evidence};
  return {proof == Proof::Proven ? RowResult::Passed : RowResult::Failed, evidence};
}

ProofFinding judge_new_test(const SuiteRun& base_with_tests, const SuiteRun& head, const Claim& claim) {
  return NewTest(base_with_tests, head, claim).judge();
}

std::string why_not_whole(const SuiteRun& run) {
  if (std::string why = why_cut(run); !why.empty()) return why;
  const TestList& test_list = run.test_list;
  if (test_list.overflowed) return "the suite reports more results than can be compared";
  if (!run.ending.success() && !has_failure(run))
    return fmt::format("the suite failed ({}) outside any test: {}", run.ending.describe(),
                       test_list.last_line);
  if (!run.ending.success() && test_list.build_errors > 0) return "the command's output has a build error";
  if (const auto failure = std::ranges::find(run.tests, Status::Failed, &TestResult::status);
      failure != run.tests.end() && !test_list.completeness.stop.empty()) {
    return fmt::format("{} fails{} and later tests may not have run: {}", in_quotes(failure->id),
                       with_reason(*failure), test_list.completeness.stop);
  }
  // Tests that share an id are one result, but each has a record.
  const auto named = static_cast<std::size_t>(std::ranges::count(
      test_list.records, false, [](const TestRecord& record) { return record.test.is_inner; }));
  if (named + test_list.unnamed_skips >= test_list.stated_total) return "";
  return fmt::format("the suite counts {} but names {}; {}", counted(test_list.stated_total, "test"), named,
                     advice_on_names);
}

Judgement judge_suite(const SuiteRun& base, const SuiteRun& head, const Comparison& comparison) {
  if (const std::string why = why_not_whole(head); !why.empty()) {
    const bool did_not_run =
        head.ending.kind == JobEnding::Kind::Cancelled || could_not_start(head.ending.status);
    return {did_not_run ? RowResult::NotRun : RowResult::Failed, "at head, " + why};
  }
  if (const std::string why = why_not_whole(base); !why.empty())
    return {RowResult::NotRun, "inconclusive: at base, " + why};
  if (head.tests.empty())
    return {RowResult::NotRun, fmt::format("inconclusive: head reports no test; {}", advice_on_names)};
  if (head.test_list.unnamed_skips > base.test_list.unnamed_skips) {
    return {RowResult::Failed,
            fmt::format("head skips {} that it does not name, and base {}",
                        counted(head.test_list.unnamed_skips, "test"), base.test_list.unnamed_skips)};
  }
  if (ends_worse(base, head, comparison)) {
    return {RowResult::Failed,
            fmt::format("the same tests fail on both sides, but head ends with {} and base with {}: {}",
                        head.ending.describe(), base.ending.describe(), head.test_list.last_line)};
  }
  const bool is_blocked = std::ranges::any_of(comparison.changes, &TestChange::blocks);
  return {is_blocked ? RowResult::Failed : RowResult::Passed, describe_changes(comparison)};
}

Judgement judge_check(const SuiteRun& run) {
  if (!run.obstacle.empty()) return {RowResult::NotRun, run.obstacle};
  const TestList& test_list = run.test_list;
  const auto evidence = [&](const std::string& more) {
    return run.ending.describe() + (more.empty() ? "" : ": " + more);
  };
  if (run.ending.kind != JobEnding::Kind::Exited)
    return {run.ending.kind == JobEnding::Kind::Cancelled ? RowResult::NotRun : RowResult::Failed,
            evidence("")};
  const auto failure = std::ranges::find(run.tests, Status::Failed, &TestResult::status);
  if (failure != run.tests.end())
    return {RowResult::Failed, evidence(in_quotes(failure->id) + " fails" + with_reason(*failure))};
  if (could_not_start(run.ending.status) || run.ending.status.code == exit_skipped)
    return {RowResult::NotRun, evidence(test_list.last_line)};

  Totals totals = totals_of(run.tests);
  totals.skipped += test_list.unnamed_skips;
  // A pipe hides the exit code of a program that is not there.
  if (!test_list.lack.empty() &&
      (!run.ending.success() || (test_list.shell_found_no_program && totals.passed == 0)))
    return {RowResult::NotRun, evidence(test_list.lack)};
  if (!run.ending.success()) return {RowResult::Failed, evidence(test_list.last_line)};
  if (totals.total() == 0) return {RowResult::Passed, evidence("")};
  const bool ran_nothing = totals.passed == 0 && test_list.stated_total <= totals.skipped;
  return {ran_nothing ? RowResult::NotRun : RowResult::Passed,
          evidence(fmt::format("{} passed, {} skipped", totals.passed, totals.skipped))};
}

std::vector<std::string> left_untested(const Result& result, const SuiteRun& head) {
  std::vector<std::string> untested;
  for (const Row& row : result.rows) {
    if (row.judgement.result == RowResult::NotRun)
      untested.push_back(row.kind + ": " + row.judgement.evidence);
  }
  for (const TestChange& change : result.comparison.changes) {
    if (change.kind == ChangeKind::NewlySkipped)
      untested.push_back(in_quotes(change.id) + " is skipped at head");
  }
  for (const std::string& id : result.comparison.skipped_on_both)
    untested.push_back(in_quotes(id) + " is skipped on both sides");
  if (head.test_list.unnamed_skips > 0)
    untested.push_back("head skips " + counted(head.test_list.unnamed_skips, "test") +
                       " that it does not name");
  if (!head.ending.success() && !head.test_list.completeness.shows_end && why_not_whole(head).empty()) {
    untested.push_back(fmt::format(
        "head's suite fails ({}) and does not show that it ran to its end, so later tests may not have run",
        head.ending.describe()));
  }
  return untested;
}

}  // namespace reproof::regress
