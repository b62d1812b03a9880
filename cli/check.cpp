#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "cli/project_options.hpp"
#include "commands/gate/change.hpp"
#include "mutator/edit/moved_anchor.hpp"
#include "mutator/edit/mutant.hpp"
#include "mutator/fixture/fixture.hpp"
#include "mutator/fixture/suite_files.hpp"
#include "project/files/listing.hpp"
#include "project/git/checkout.hpp"
#include "runner/workspace/journal.hpp"
#include "support/files.hpp"
#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

/// A line for each fault. A defect does not hide a dead anchor in the same cell.
std::vector<std::string> faults_of(Mutation cell, Sources& sources, AnchorSearch& search) {
  std::vector<std::string> faults;
  for (const std::string_view line : split_lines(cell.defect)) faults.emplace_back(line);
  cell.defect.clear();
  std::erase_if(cell.edits, [](const Edit& edit) { return edit.file.empty() || edit.find.empty(); });
  if (cell.edits.empty()) return faults;
  const auto resolved = resolve(cell, sources);
  if (const auto* problem = std::get_if<MutantProblem>(&resolved)) {
    std::ranges::move(search.explain(cell.edits, problem->message), std::back_inserter(faults));
  }
  return faults;
}

/// Not a fault, since the cells still run.
void warn_of_missing_suite_files(const fs::path& root, const Fixture& fixture) {
  for (const std::string& file : dead_suite_entries(root, fixture.suite)) {
    fmt::print(
        "{}: warning: \"suite\" names {}, which does not exist; give its path from the project's root\n",
        printable(fixture.path), excerpt(file));
  }
}

/// They are for the reviewer to judge, and so are no faults.
void list_proof_changes(const Project& project, const Arguments& arguments, const FixtureDefaults& defaults) {
  const Repository repository(project);
  const Change change = read_change(repository, arguments.text("--base").value_or(""), std::nullopt);
  std::vector<ProofChange> changes =
      read_fixture_sides(repository, project.root, change, defaults).proof_changes;
  std::set<std::string> named;
  for (const std::string& file : arguments.all("fixtures")) named.insert(real_name_in(project.root, file));
  std::erase_if(changes, [&](const ProofChange& found) {
    return !named.empty() && !named.contains(real_name_in(project.root, found.fixture));
  });
  for (const ProofChange& found : changes) {
    fmt::print("{}\n",
               printable(fmt::format("{}: {}{}: {}", found.fixture,
                                     found.name.empty() ? "" : found.name + ": ", found.kind, found.detail)));
  }
  fmt::print("{} to the proofs since {}\n", counted(changes.size(), "change"), abbreviated(change.base));
}

ExitCode check(const Arguments& arguments) {
  const Project project = chosen_project(arguments);
  if (fs::exists(journal_place(project).file)) {
    throw Error(
        "the sources may hold a mutant: an in-place run is under way or was killed. Wait for it, or run "
        "`reproof recover`",
        ExitCode::TreeUnsafe);
  }
  const fs::path& root = project.root;
  const FixtureDefaults defaults{.command = arguments.text("--command").value_or("")};
  if (arguments.has("--base")) list_proof_changes(project, arguments, defaults);
  const std::vector<fs::path> files = chosen_fixtures(project, arguments.all("fixtures"));
  std::optional<Checkout> checkout;
  if (const auto revision = arguments.text("--rev")) {
    const Repository repository(project);
    checkout.emplace(repository, repository.resolve(*revision, "--rev"));
  }
  const fs::path& source_root = checkout ? checkout->project().root : root;
  Sources sources(source_root);
  AnchorSearch search(sources, [&] { return discover_files(source_root); });
  std::set<std::string> checked;
  size_t cells = 0;
  size_t faulty_cells = 0;
  size_t unusable = 0;
  for (const fs::path& file : files) {
    FixtureInspection inspection = inspect_fixture(root, file, defaults);
    auto& [fixture, faults] = inspection;
    if (!checked.insert(fixture.path).second) continue;
    add_pattern_fault(inspection);
    if (!faults.empty()) ++unusable;
    for (const std::string& fault : faults) fmt::print("{}\n", fault);
    warn_of_missing_suite_files(source_root, fixture);
    for (Mutation& cell : fixture.mutations) {
      const auto found = faults_of(std::move(cell), sources, search);
      for (const std::string& fault : found)
        fmt::print("{}\n", checkout ? replace_all(fault, source_root.string(), root.string()) : fault);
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
                      cwd_option(),
                      {"--rev", "REV", "Look for the anchors in that revision's sources"},
                      {"--base", "REV", "Also list the cells removed, relabelled or loosened since"},
                      {"--command", "LINE", "The command of fixtures that set none, as for run"}},
          .run = check};
}

}  // namespace reproof::cli
