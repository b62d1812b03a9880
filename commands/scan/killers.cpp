#include "commands/scan/killers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/records/names.hpp"
#include "support/field_codec.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

fs::path hints_file(const Project& project) { return project.results_dir() / "last-killers"; }

/// A red check is a test's name, and perhaps details.
std::vector<std::string> red_tests(const CellResult& cell, const std::set<std::string_view>& tests) {
  std::vector<std::string> red;
  for (const std::string_view check : cell.red_checks) {
    std::string_view name = check;
    while (!name.empty() && !(output::opens_details(check.substr(name.size())) && tests.contains(name)))
      name.remove_suffix(1);
    if (!name.empty() && std::ranges::count(red, name) == 0) red.emplace_back(name);
  }
  return red;
}

/// A test that is named as a part of another, and never fails without it, is rated as that one. It would else
/// seem to be covered by what has no assertion of its own.
void fold_subtests(std::vector<CellResult>& cells, std::vector<std::string>& tests) {
  std::map<std::string, bool> is_subtest;
  for (const CellResult& cell : cells) {
    if (!cell.origin) continue;
    const std::vector<std::string>& killers = cell.origin->killing_tests;
    for (const std::string& name : killers) {
      const auto holds_it = [&](const std::string& other) {
        return name.starts_with(other + "/") || name.starts_with(other + " > ");
      };
      is_subtest.try_emplace(name, true).first->second &= std::ranges::any_of(killers, holds_it);
    }
  }
  const auto is_folded = [&](const std::string& name) { return is_subtest[name]; };
  std::erase_if(tests, is_folded);
  for (CellResult& cell : cells) {
    if (cell.origin) std::erase_if(cell.origin->killing_tests, is_folded);
  }
}

}  // namespace

void recall_hints(const Project& project, KillerLog& log) {
  try {
    for (FieldReader reader(try_read_file(hints_file(project)).value_or("")); !reader.at_end();) {
      const std::string id = reader.text();
      log.hints[id] = reader.text();
    }
  } catch (const Error&) {
    log.hints.clear();
  }
}

void keep_hints(const Project& project, const KillerLog& log, const Report& report) {
  std::map<std::string, std::string> hints = log.hints;
  for (const CellResult& cell : report.cells) {
    if (cell.verdict != Verdict::NotRun) hints.erase(cell.id);
    const auto killers = log.killers.find(cell.id);
    if (cell.verdict == Verdict::Killed && killers != log.killers.end())
      hints[cell.id] = killers->second.front();
    if (cell.verdict == Verdict::Survived && cell.reason == Reason::Reached) hints[cell.id] = "";
    if (cell.reason == Reason::Timeout) hints[cell.id] = KillerLog::hung;
  }
  if (hints == log.hints) return;
  FieldWriter writer;
  for (const auto& [id, test] : hints) writer.text(id).text(test);
  try {
    replace_file(hints_file(project), writer.bytes());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): hints are not worth the report.
  }
}

void add_killing_tests(Report& report, const KillerLog& log, Progress& progress) {
  if (!report.scan) return;
  if (!is_complete(report)) return progress.notice("no test is rated, since the scan is not complete");
  std::set<std::string_view> known;
  std::vector<std::string>& tests = report.scan->tests;
  const auto add_tests = [&](const std::vector<std::string>& names) {
    std::ranges::copy_if(names, std::back_inserter(tests),
                         [&](const std::string& name) { return known.insert(name).second; });
  };
  add_tests(log.tests);
  if (tests.empty() && !report.baselines.empty()) add_tests(report.baselines.front().checks);
  if (tests.empty())
    return progress.notice("no test is rated, since the suite does not name those that pass");

  std::size_t unnamed = 0;
  std::size_t cut_short = 0;
  for (CellResult& cell : report.cells) {
    if (cell.verdict != Verdict::Killed || !cell.origin) continue;
    const auto tried = log.killers.find(cell.id);
    cell.origin->killing_tests = tried != log.killers.end() ? tried->second : red_tests(cell, known);
    if (cell.origin->killing_tests.empty()) {
      ++unnamed;
    } else if (tried == log.killers.end() &&
               cell.marks.value_or(0) + cell.red_checks.size() < cell.baseline_marks.value_or(0)) {
      ++cut_short;
    }
  }
  fold_subtests(report.cells, tests);
  if (unnamed > 0) {
    progress.notice(
        fmt::format("no single test could be named for {}, so a test may be worth more than its rating",
                    counted(unnamed, "kill")));
  }
  if (cut_short > 0)
    progress.notice(fmt::format("the suite stopped early for {}, so later tests may kill more than is shown",
                                counted(cut_short, "kill")));
}

}  // namespace reproof
