#pragma once
// A group is a command line that runs some of a suite's tests, and that passed with no mutant just as it is.
// So a test that fails without the others can never kill.

#include <memory>
#include <span>

#include "checks/frameworks/selection.hpp"
#include "support/job_ending.hpp"

namespace reproof {

/// A command, and the framework that selects among its tests.
struct SplitCommand {
  const TestSelection* framework = nullptr;
  PlainCommand command;
  /// What it takes to start with no test to run.
  Milliseconds start_cpu{0};
};

struct TestGroup {
  std::string line;
  Milliseconds duration{0};
  Milliseconds cpu{0};
  /// By slot: in this group, the mutant gives another value than the original.
  std::vector<bool> sees;
  /// A run that takes longer might have met the test framework's own timeout, so its failure is no kill.
  Milliseconds framework_timeout = Milliseconds::max();
  /// Every test that the suite runs before it is in some group.
  bool follows_no_gap = true;
  std::shared_ptr<const SplitCommand> part_of;
  std::vector<ListedTest> tests;

  [[nodiscard]] const std::string& name() const { return tests.empty() ? line : tests.front().name; }
};

/// Each test by itself, or runs of neighbours where a test takes less time than starting the program does.
std::vector<std::span<const ListedTest>> group_tests(std::span<const ListedTest> tests, Milliseconds whole,
                                                     Milliseconds start);

/// The groups that can see a mutant, as indices in the order to try them.
struct GroupOrder {
  std::vector<std::size_t> groups;
  /// After this many, the whole command is the better bet.
  std::size_t worthwhile = 0;
};

/// Cheap groups come first. Those of like cost keep the suite's order, so that a mutant meets the failure or
/// the hang that it would meet in the whole command. The group with `last_killer` comes before them all.
GroupOrder order_for(std::size_t slot, std::span<const TestGroup> groups, Milliseconds whole,
                     std::string_view last_killer = "");

/// A mutant has failed the last of `groups` alone, but the tests before it may leave state that hides the
/// fault. This runs it behind them: all if they are quick, and else those of its program that see the mutant.
/// Its line is empty where that takes the whole command. Nothing if no such test comes before it.
std::optional<TestGroup> behind_earlier_tests(std::size_t slot, std::span<const TestGroup> groups);

}  // namespace reproof
