#include "runner/authoring/audition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/authoring/fixture_file.hpp"
#include "runner/output/names.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

/// A label that no output holds.
constexpr std::string_view no_label = "(no check is chosen yet)";

/// A red check is its name and then details, and the name may hold what looks like details. The baseline's
/// names settle that where the suite lists its passes.
std::string name_in(std::string_view red_check, const std::vector<BaselineResult>& baselines) {
  std::string_view longest;
  for (const BaselineResult& baseline : baselines) {
    for (const std::string& known : baseline.checks) {
      if (known.size() > longest.size() && red_check.starts_with(known) &&
          (red_check.size() == known.size() || contains(" :,", red_check.substr(known.size(), 1))))
        longest = known;
    }
  }
  return std::string(longest.empty() ? output::without_timing(red_check.substr(0, red_check.find(": ")))
                                     : longest);
}

/// The first lines of a log that speak of an error, or else its last ones.
std::string gist_of(const Project& project, const std::string& log) {
  constexpr size_t most_lines = 6;
  constexpr size_t longest_line = 200;
  if (log.empty()) return {};
  const std::string text = try_read_file(project.root / log).value_or("");
  const std::vector<std::string_view> lines = split_lines(text);
  const auto first_error = std::ranges::find_if(
      lines, [](std::string_view line) { return contains(line, "error:") || contains(line, "Error:"); });
  const size_t first = std::min(static_cast<size_t>(first_error - lines.begin()),
                                lines.size() - std::min(lines.size(), most_lines));
  std::string gist;
  for (size_t i = first; i < std::min(first + most_lines, lines.size()); ++i)
    gist += "  | " + harmless(shortened(lines[i], longest_line)) + "\n";
  return gist + "log: " + harmless(log) + "\n";
}

}  // namespace

Report audition(const Stage& stage, std::vector<NewCell> cells) {
  for (NewCell& cell : cells) {
    if (cell.expect_red.empty()) cell.expect_red = no_label;
  }
  Report report = run_fixtures(
      stage.project, [&] { return std::vector{trial_fixture(stage.project.root, stage.fixture, cells)}; },
      stage.options, stage.progress);
  if (stop_signal() != 0) stage.progress.close();
  die_of_stop_signal();
  return report;
}

std::vector<std::string> red_names(const Report& report, const CellResult& cell) {
  std::vector<std::string> names;
  if (cell.verdict != Verdict::WrongRed) return names;
  for (const std::string& check : cell.red_checks) {
    std::string name = name_in(check, report.baselines);
    if (!trim(name).empty() && std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

std::string explain_failure(const Project& project, const Report& report, const CellResult& cell) {
  for (const BaselineResult& baseline : report.baselines) {
    if (baseline.failure.empty()) continue;
    return fmt::format(
        "The suite is red with no mutant: {}\n{}Fix the suite, or the fixture's \"build\" and \"command\".\n",
        harmless(baseline.failure), gist_of(project, baseline.log));
  }
  if (cell.reason == Reason::BuildFailed) {
    return fmt::format("The mutant does not build.\n{}Try another edit, with --negate or --replace TEXT.\n",
                       gist_of(project, cell.log));
  }
  if (cell.verdict == Verdict::Survived || cell.verdict == Verdict::Ungradable ||
      cell.verdict == Verdict::Unreached) {
    return fmt::format(
        "Nothing went red: {}.\nWrite a check that fails without this guard, and add the cell again.{}\n",
        cell.verdict == Verdict::Ungradable ? "the suite passed, and may not run this code at all" : cell.why,
        cell.verdict == Verdict::Ungradable
            ? " A negated guard (--negate) that is killed shows that the code runs."
            : "");
  }
  if (cell.verdict == Verdict::WrongRed && cell.red_checks.empty()) {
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
