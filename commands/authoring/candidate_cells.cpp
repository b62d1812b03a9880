#include "commands/authoring/candidate_cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/records/lines.hpp"
#include "checks/records/load_errors.hpp"
#include "checks/records/names.hpp"
#include "commands/authoring/fixture_file.hpp"
#include "support/ascii.hpp"
#include "support/environment.hpp"
#include "support/log_gist.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

/// A label that no output holds.
constexpr std::string_view no_label = "(no check is chosen yet)";

/// Without its details. Empty for a file that failed as a whole, and was no check at baseline.
std::string name_in(std::string_view red_check, const std::vector<BaselineResult>& baselines) {
  std::string_view longest;
  for (const BaselineResult& baseline : baselines) {
    std::string_view known = output::known_name_in(red_check, baseline.checks);
    // A report does not say which pass was lost, but values in brackets do.
    if (!known.empty() && red_check.substr(known.size()).starts_with(" ["))
      known = output::label_for(red_check, baseline.checks, {});
    longest = std::max(longest, known);
  }
  if (!longest.empty()) return std::string(longest);
  const std::string_view name = output::without_timing(red_check.substr(0, red_check.find(": ")));
  const bool lists_passes =
      std::ranges::any_of(baselines, [](const BaselineResult& baseline) { return !baseline.checks.empty(); });
  return std::string(lists_passes && output::names_a_script(name) ? "" : name);
}

/// Where a path that starts with `folder` starts in `name`.
size_t find_folder(std::string_view name, const std::string& folder) {
  if (folder.size() < 2) return std::string_view::npos;
  size_t at = name.find(folder);
  while (at != std::string_view::npos &&
         ((at > 0 && is_word_byte(name[at - 1])) ||
          (at + folder.size() < name.size() && is_word_byte(name[at + folder.size()]))))
    at = name.find(folder, at + 1);
  return at;
}

std::string gist_of(const Project& project, const std::string& log) {
  if (log.empty()) return {};
  std::string gist;
  for (const std::string& line :
       gist_of_log(output::clean_text(try_read_file(project.root / log).value_or(""))))
    gist += "  | " + harmless(line) + "\n";
  return gist + "log: " + harmless(log) + "\n";
}

std::string why_red(const Project& project, const BaselineResult& baseline) {
  if (baseline.red_checks.empty()) return gist_of(project, baseline.log);
  constexpr size_t most_shown = 5;
  std::string text;
  for (size_t i = 0; i < std::min(most_shown, baseline.red_checks.size()); ++i)
    text += "  red: " + harmless(baseline.red_checks[i]) + "\n";
  return text + "log: " + harmless(baseline.log) + "\n";
}

}  // namespace

Report try_candidate_cells(const CellTrials& trials, std::vector<NewCell> cells) {
  RunOptions options = trials.options;
  for (NewCell& cell : cells) {
    if (!cell.expect_red.empty()) continue;
    cell.expect_red = no_label;
    options.whole_suite = true;  // A shortcut settles only a kill, which takes a label.
  }
  Report report = run_fixtures(
      trials.project, [&] { return std::vector{trial_fixture(trials.project.root, trials.fixture, cells)}; },
      options, trials.progress);
  if (stop_signal() != 0) trials.progress.close();
  die_of_stop_signal();
  return report;
}

std::string portable_label(const Project& project, std::string_view name) {
  const std::string root = project.root.string();
  for (const std::string& folder :
       {root, environment_variable("HOME"), environment_variable("TMPDIR"), std::string("/tmp")}) {
    const size_t at = find_folder(name, folder);
    if (at == std::string_view::npos) continue;
    // Outside the project, only the file's own name can be the same on another machine.
    const size_t slash =
        folder == root ? at + folder.size() : name.substr(0, name.find(' ', at + folder.size())).rfind('/');
    const size_t rest = std::max(slash, at + folder.size());
    const std::string before = portable_label(project, trim(name.substr(0, at)));
    const std::string after = portable_label(project, trim(name.substr(std::min(rest + 1, name.size()))));
    return before.size() > after.size() && !before.ends_with("://") ? before : after;
  }
  return std::string(name);
}

std::string explain_failed_builds(const Project& project, const Report& report) {
  const auto first = std::ranges::find(report.cells, Reason::BuildFailed, &CellResult::reason);
  if (first == report.cells.end()) return {};
  return fmt::format(
      "{} of {} did not build.\n{}If the fixture's \"build\" runs the tests, nothing can be killed; leave "
      "them to "
      "\"command\".\n",
      std::ranges::count(report.cells, Reason::BuildFailed, &CellResult::reason),
      counted(report.cells.size(), "mutant"), gist_of(project, first->log));
}

std::vector<std::string> red_names(const Project& project, const Report& report, const CellResult& cell) {
  std::vector<std::string> names;
  if (cell.verdict != Verdict::WrongRed) return names;
  for (const std::string& check : cell.red_checks) {
    std::string name = portable_label(project, name_in(check, report.baselines));
    if (!trim(name).empty() && std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

std::string explain_failure(const Project& project, const Report& report, const CellResult& cell) {
  for (const BaselineResult& baseline : report.baselines) {
    if (baseline.failure.empty()) continue;
    return fmt::format(
        "The suite is red with no mutant: {}\n{}Fix the suite, or the fixture's \"build\" and \"command\".\n",
        harmless(split_lines(baseline.failure).front()), why_red(project, baseline));
  }
  if (cell.reason == Reason::BuildFailed) {
    return fmt::format("The mutant does not build.\n{}Try another edit, with --negate or --replace TEXT.\n",
                       gist_of(project, cell.log));
  }
  if (cell.verdict == Verdict::Survived || cell.verdict == Verdict::Ungradable ||
      cell.verdict == Verdict::Unreached) {
    return fmt::format(
        "Nothing went red: {}.\nWrite a check that fails without this guard, and add the cell again.{}\n",
        cell.verdict == Verdict::Ungradable  ? "the suite passed, and may not run this code at all"
        : cell.verdict == Verdict::Unreached ? "the suite never runs this code"
                                             : "the suite runs this code, and passed",
        cell.verdict == Verdict::Ungradable
            ? " A negated guard (--negate) that is killed shows that the code runs."
            : "");
  }
  if (cell.reason == Reason::Unfinished) {
    return fmt::format("{}: {}\n{}If the edit broke the code, try --negate or --replace TEXT.\n",
                       name_of(cell.verdict), harmless(cell.why), gist_of(project, cell.log));
  }
  if (cell.verdict == Verdict::WrongRed && red_names(project, report, cell).empty()) {
    return fmt::format(
        "The suite failed, but no check by name.\n{}If the edit broke the code, try --negate or --replace "
        "TEXT. If a "
        "line above is a check's failure, give its text with --expect-red.\n",
        gist_of(project, cell.log));
  }
  return fmt::format("{}: {}\n{}", name_of(cell.verdict), harmless(cell.why),
                     cell.log.empty() ? "" : "log: " + harmless(cell.log) + "\n");
}

}  // namespace reproof::authoring
