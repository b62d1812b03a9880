#pragma once
// Pure functions from what the runs showed to what may be claimed.

#include "checks/test_list.hpp"
#include "commands/regress/result.hpp"
#include "support/job_ending.hpp"

namespace reproof::regress {

/// One command's run in one checkout.
struct SuiteRun {
  /// Why there are no results, such as "the build failed (exit 2)". Empty if the command ran.
  std::string obstacle;
  JobEnding ending;
  TestList test_list;
  /// From `tests_of`.
  std::vector<TestResult> tests;
  /// The same run, with what the plug-ins reported.
  TestList reported;
};

struct Claim {
  std::string expect_red;
  /// The ids of the new tests. Empty: those that `expect_red` names.
  std::vector<std::string> test_ids;
};

struct ProofFinding {
  Proof proof = Proof::Inconclusive;
  std::string evidence;

  [[nodiscard]] Judgement judgement() const;
};

/// Does the new test fail at the expected assertion on base with head's tests, and pass at head?
ProofFinding judge_new_test(const SuiteRun& base_with_tests, const SuiteRun& head, const Claim& claim);

/// Why the run's tests cannot be taken for the whole suite. Empty if they can.
std::string why_not_whole(const SuiteRun& run);

/// Does head's suite stand no worse than base's?
Judgement judge_suite(const SuiteRun& base, const SuiteRun& head, const Comparison& comparison);

/// A further check that the user declared.
Judgement judge_check(const SuiteRun& run);

/// What a result that has its rows and comparison does not cover.
std::vector<std::string> left_untested(const Result& result, const SuiteRun& head);

}  // namespace reproof::regress
