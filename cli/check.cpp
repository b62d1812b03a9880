#include <fmt/format.h>

#include <set>

#include "cli/commands.hpp"
#include "mutator/fixture.hpp"
#include "mutator/mutant.hpp"
#include "mutator/quoting.hpp"
#include "runner/output/transcript.hpp"
#include "runner/workspace/journal.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

/// A line for each fault. A defect does not hide a dead anchor in the same cell.
std::vector<std::string> faults_of(Mutation cell, Sources& sources) {
  std::vector<std::string> faults;
  for (const std::string_view line : split_lines(cell.defect)) faults.emplace_back(line);
  cell.defect.clear();
  std::erase_if(cell.edits, [](const Edit& edit) { return edit.file.empty() || edit.find.empty(); });
  if (cell.edits.empty()) return faults;
  const auto resolved = resolve(cell, sources);
  if (const auto* problem = std::get_if<MutantProblem>(&resolved)) {
    for (const std::string_view line : split_lines(problem->message)) faults.emplace_back(line);
  }
  return faults;
}

void add_pattern_fault(const Fixture& fixture, std::vector<std::string>& faults) {
  try {
    if (fixture.progress_pattern) validate_progress_pattern(*fixture.progress_pattern);
  } catch (const Error& error) {
    faults.push_back(located(fixture.progress_pattern_place, error.what()));
  }
}

/// Not a fault, since the cells still run.
void warn_of_missing_suite_files(const fs::path& root, const Fixture& fixture) {
  for (const std::string& file : fixture.suite) {
    std::error_code unreadable;
    if (fs::exists(root / file, unreadable)) continue;
    fmt::print(
        "{}: warning: \"suite\" names {}, which does not exist; give its path from the project's root\n",
        printable(fixture.path), excerpt(file));
  }
}

ExitCode check(const Arguments& arguments) {
  const Project project = open_project(arguments.text("--cwd").value_or("."));
  if (fs::exists(journal_place(project).file)) {
    throw Error(
        "the sources may hold a mutant: an in-place run is under way or was killed. Wait for it, or run "
        "`reproof recover`",
        ExitCode::TreeUnsafe);
  }
  const fs::path& root = project.root;
  const auto& named = arguments.all("fixtures");
  const auto files =
      named.empty() ? discover_fixtures(root) : std::vector<fs::path>(named.begin(), named.end());
  if (files.empty()) {
    throw Error("there is no *.mutations.json or mutations/*.json below " + printable(root.string()) +
                "; name a fixture, or give the project's root with --cwd");
  }
  const FixtureDefaults defaults{.command = arguments.text("--command").value_or("")};
  Sources sources(root);
  std::set<std::string> checked;
  size_t cells = 0;
  size_t faulty_cells = 0;
  size_t unusable = 0;
  for (const fs::path& file : files) {
    auto [fixture, faults] = inspect_fixture(root, file, defaults);
    if (!checked.insert(fixture.path).second) continue;
    add_pattern_fault(fixture, faults);
    if (!faults.empty()) ++unusable;
    for (const std::string& fault : faults) fmt::print("{}\n", fault);
    warn_of_missing_suite_files(root, fixture);
    for (Mutation& cell : fixture.mutations) {
      const auto found = faults_of(std::move(cell), sources);
      for (const std::string& fault : found) fmt::print("{}\n", fault);
      ++cells;
      if (!found.empty()) ++faulty_cells;
    }
  }
  std::vector<std::string> findings;
  if (unusable > 0) findings.push_back(counted(unusable, "unusable fixture"));
  if (faulty_cells > 0) findings.push_back(counted(faulty_cells, "faulty cell"));
  fmt::print("{}, {}: {}\n", counted(checked.size(), "fixture"), counted(cells, "cell"),
             findings.empty() ? "no faults" : join(findings, ", "));
  if (unusable > 0) return ExitCode::BadInput;
  return faulty_cells > 0 ? ExitCode::Finding : ExitCode::Ok;
}

}  // namespace

Subcommand check_command() {
  return {.name = "check",
          .summary = "Validate fixtures and their anchors, building nothing",
          .options = {{"fixtures", "FIXTURE", "Default: every *.mutations.json and mutations/*.json", true},
                      {"--cwd", "DIR", "The project's root, where relative paths start"},
                      {"--command", "LINE", "The command of fixtures that set none, as for run"}},
          .run = check};
}

}  // namespace reproof::cli
