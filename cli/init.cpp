#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/confinement_options.hpp"
#include "cli/grading.hpp"
#include "cli/project_options.hpp"
#include "commands/authoring/candidate_cells.hpp"
#include "commands/authoring/first_cell.hpp"
#include "commands/authoring/fixture_file.hpp"
#include "project/toolchains/toolchain.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

using namespace authoring;

std::string detected_setup(const fs::path& root) {
  try {
    const std::vector<Toolchain> found = detect_toolchains(root);
    return found.empty() ? "" : found.front().setup;
  } catch (const Error&) {
    return "";  // --command is the way round a project that cannot be read.
  }
}

Toolchain choose_toolchain(const Arguments& arguments, const fs::path& root) {
  const auto kind = arguments.text("--kind");
  const std::string kinds = join(toolchain_names(), ", ");
  if (kind && std::ranges::count(toolchain_names(), *kind) == 0)
    throw Error(fmt::format("--kind takes one of {}, not \"{}\"", kinds, printable(*kind)));
  // Commands of the user's own need not fit what was detected, so they get only its setup, unless by --kind.
  Toolchain toolchain = custom_toolchain();
  if (kind || !arguments.has("--command")) {
    const std::vector<Toolchain> found = detect_toolchains(root);
    const auto chosen = kind ? std::ranges::find(found, *kind, &Toolchain::kind) : found.begin();
    if (chosen == found.end()) {
      throw Error(
          fmt::format("found no project with tests in {} (looked for {}); give the line that runs the suite "
                      "with --command",
                      printable(root.string()), kind.value_or(kinds)));
    }
    toolchain = *chosen;
    std::vector<std::string> others;
    for (const Toolchain& other : found) {
      if (other.kind != toolchain.kind) others.push_back(other.kind);
    }
    fmt::print("Detected {}{}.\n", toolchain.kind,
               others.empty() ? "" : " (--kind also takes " + join(others, ", ") + ")");
  } else {
    toolchain.setup = detected_setup(root);
  }
  toolchain.command = arguments.text("--command").value_or(toolchain.command);
  toolchain.build = arguments.text("--build").value_or(toolchain.build);
  if (trim(toolchain.command).empty()) throw Error("--command is empty; give the line that runs the suite");
  return toolchain;
}

ExitCode leave_without_cells(const NextSteps& next, ExitCode code) {
  fmt::print("The fixture has no cell yet, so it does not pass. Make one with `{}`.\n", next.add);
  return code;
}

/// Adds the first of `cells` that a check which went red in `trial` kills. Returns whether there was one.
bool add_a_killed_cell(const CellTrials& trials, std::vector<NewCell> cells, const Report& trial,
                       const NextSteps& next) {
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::vector<std::string> names = red_names(trials.project, trial, trial.cells.at(i));
    if (names.empty()) continue;
    cells[i].expect_red = names.front();
    const CellResult proof = try_candidate_cells(trials, {cells[i]}).cells.at(0);
    if (proof.verdict != Verdict::Killed) continue;
    with_clean_tree(trials.project, trials.progress,
                    [&] { add_to_fixture(trials.project.root, trials.fixture, cells[i]); });
    trials.progress.close();
    fmt::print("{}\nNext: `{}` grades it, and `{}` proves a guard of your choice.\n",
               harmless(fmt::format("Its first cell is KILLED: {}:{}, {}, {}.", proof.file,
                                    proof.line.value_or(0), proof.name, proof.why)),
               next.run, next.add);
    return true;
  }
  return false;
}

ExitCode add_first_cell(const CellTrials& trials, const Toolchain& toolchain, const NextSteps& next) {
  std::vector<NewCell> cells;
  with_clean_tree(trials.project, trials.progress,
                  [&] { cells = likely_cells(trials.project.root, toolchain.languages); });
  if (cells.empty()) {
    fmt::print("Found no guard to try.\n");
    return leave_without_cells(next, ExitCode::Finding);
  }
  trials.progress.notice(fmt::format("trying up to {} for a first cell", counted(cells.size(), "guard")));
  // The likeliest guard is nearly always enough, and each further one costs runs of the whole suite.
  const auto rest = cells.begin() + 1;
  Report tried;
  for (const auto& batch : {std::vector(cells.begin(), rest), std::vector(rest, cells.end())}) {
    if (batch.empty()) continue;
    const Report trial = try_candidate_cells(trials, batch);
    if (const ExitCode code = exit_code(trial); code != ExitCode::Finding) {
      trials.progress.close();
      fmt::print("{}", explain_failure(trials.project, trial, trial.cells.front()));
      return leave_without_cells(next, code);
    }
    if (add_a_killed_cell(trials, batch, trial, next)) return ExitCode::Ok;
    tried.cells.insert(tried.cells.end(), trial.cells.begin(), trial.cells.end());
  }
  trials.progress.close();
  fmt::print("The suite is green, but no named check went red for the {} tried.\n{}",
             counted(cells.size(), "guard"), explain_failed_builds(trials.project, tried));
  return leave_without_cells(next, ExitCode::Finding);
}

ExitCode init(const Arguments& arguments) {
  const Project project = chosen_project(arguments);
  RunOptions options = trial_options(arguments);
  options.plan.confinement = confinement_of(arguments);
  options.probe = false;
  const std::string folder = project.root.filename().string();
  const fs::path fixture = arguments.text("fixture").value_or(
      (folder.empty() || folder.starts_with('.') ? "project" : folder) + ".mutations.json");
  const Toolchain toolchain = choose_toolchain(arguments, project.root);
  create_fixture(project.root, fixture, render_first_fixture(project.root, toolchain));
  const NextSteps next = next_steps(project.root, fixture);
  fmt::print("Wrote {}, which runs: {}\n", harmless(fixture.string()), harmless(toolchain.command));
  if (arguments.has("--no-run")) return leave_without_cells(next, ExitCode::Ok);

  std::fflush(stdout);
  catch_stop_signals();
  TerminalProgress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  return add_first_cell({project, fixture, options, progress}, toolchain, next);
}

}  // namespace

Subcommand init_command() {
  return {
      "init", "Start a fixture for this project, with a first cell that is KILLED",
      with_trial_options(with_confinement_options({
          {"fixture", "FIXTURE", "The file to create (default: FOLDER.mutations.json)"},
          {"--kind", "NAME", join(toolchain_names(), ", ") + " (default: the first of these that is found)",
           false, toolchain_names()},
          {"--command", "LINE", "The suite's command, in place of detection"},
          {"--build", "LINE", "The build step"},
          {"--no-run", "", "Run nothing, and leave the first cell to add"},
      })),
      init};
}

}  // namespace reproof::cli
