#include "runner/schedule/confirmation.hpp"

#include <algorithm>

#include "checks/frameworks/selection.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// The line that runs only the file or the programs that failed. Empty for a suite that cannot be split so.
std::string line_for_red_part(const Mutation& mutation, const Trial& first, const RunTests& run_again) {
  const auto command = parse_plain_command(mutation.command);
  if (!command) return "";
  for (const std::string& check : first.checks.red_checks) {
    if (!contains(check, mutation.expect_red)) continue;
    if (std::string line = line_for_file_of(*command, check); !line.empty()) return line;
  }
  // With no output to go by, only a runner of programs is recognised. A single test of one program might fail
  // merely because it is alone.
  const TestSelection* runner = selection_for(*command, "");
  if (runner == nullptr) return "";
  std::string listing;
  run_again({.line = runner->list(*command), .tap = [&](std::string_view chunk) { listing += chunk; }});
  std::vector<ListedTest> tests = runner->read(*command, listing);
  const std::size_t all = tests.size();
  std::erase_if(tests, [&](const ListedTest& test) {
    return std::ranges::none_of(first.checks.red_checks, [&](const std::string& check) {
      return check == test.name || check.starts_with(test.name + ": ");
    });
  });
  if (const auto named = std::ranges::find(tests, mutation.expect_red, &ListedTest::name);
      named != tests.end())
    tests = {*named};
  return tests.empty() || tests.size() == all ? "" : runner->select(*command, tests);
}

}  // namespace

std::vector<Trial> rerun_red_check(const RunState& state, std::size_t cell, const Trial& first,
                                   const RunTests& run_again) {
  std::size_t whole_runs = 1;
  if (const std::string line = line_for_red_part(*state.plan.cells[cell].mutation, first, run_again);
      !line.empty()) {
    Trial part = state.read(cell, run_again({.line = line}));
    // Only the whole command prints its marker.
    part.checks.completed = true;
    if (part.cancelled() || state.is_kill(cell, part)) return {part};
    // It may need the tests before it to fail, but a pass must not be made up for by one lucky run.
    if (part.checks.named == NamedCheck::Passed) ++whole_runs;
  }
  std::vector<Trial> trials;
  while (trials.size() < whole_runs) {
    const Trial& trial = trials.emplace_back(state.read(cell, run_again({})));
    if (state.is_kill(cell, trial)) continue;
    if (!trial.cancelled() && !trial.suite.success() && trial.checks.named != NamedCheck::Passed)
      trials.clear();
    break;
  }
  return trials;
}

}  // namespace reproof
