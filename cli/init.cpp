#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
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

Starter choose_starter(const Arguments& arguments, const fs::path& root) {
  const auto kind = arguments.text("--kind");
  const std::string kinds = join(kind_names(), ", ");
  if (kind && std::ranges::count(kind_names(), *kind) == 0)
    throw Error(fmt::format("--kind takes one of {}, not \"{}\"", kinds, printable(*kind)));
  // Commands of the user's own need not fit what was detected, so they get its other keys only by --kind.
  Starter starter = custom_starter();
  if (kind || !arguments.has("--command")) {
    const std::vector<Starter> found = detect_project(root);
    const auto chosen = kind ? std::ranges::find(found, *kind, &Starter::kind) : found.begin();
    if (chosen == found.end()) {
      throw Error(
          fmt::format("found no project with tests in {} (looked for {}); give the line that runs the suite "
                      "with --command",
                      printable(root.string()), kind.value_or(kinds)));
    }
    starter = *chosen;
    std::vector<std::string> others;
    for (const Starter& other : found) {
      if (other.kind != starter.kind) others.push_back(other.kind);
    }
    fmt::print("Detected {}{}.\n", starter.kind,
               others.empty() ? "" : " (--kind also takes " + join(others, ", ") + ")");
  }
  starter.command = arguments.text("--command").value_or(starter.command);
  starter.build = arguments.text("--build").value_or(starter.build);
  if (trim(starter.command).empty()) throw Error("--command is empty; give the line that runs the suite");
  return starter;
}

ExitCode leave_without_cells(const NextSteps& next, ExitCode code) {
  fmt::print("The fixture has no cell yet, so it does not pass. Make one with `{}`.\n", next.add);
  return code;
}

ExitCode add_first_cell(const Stage& stage, const Starter& starter, const NextSteps& next) {
  std::vector<NewCell> cells;
  with_clean_tree(stage.project, stage.progress,
                  [&] { cells = likely_cells(stage.project.root, starter.languages); });
  if (cells.empty()) {
    fmt::print("Found no guard that is safe to try unasked.\n");
    return leave_without_cells(next, ExitCode::Ok);
  }
  stage.progress.notice(fmt::format("trying {} for a first cell", counted(cells.size(), "guard")));
  const Report survey = audition(stage, cells);
  if (const ExitCode code = exit_code(survey); code != ExitCode::Finding) {
    stage.progress.close();
    fmt::print("{}", explain_failure(stage.project, survey, survey.cells.front()));
    return leave_without_cells(next, code);
  }
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::vector<std::string> names = red_names(stage.project, survey, survey.cells.at(i));
    if (names.empty()) continue;
    cells[i].expect_red = names.front();
    const CellResult proof = audition(stage, {cells[i]}).cells.at(0);
    if (proof.verdict != Verdict::Killed) continue;
    with_clean_tree(stage.project, stage.progress,
                    [&] { add_to_fixture(stage.project.root, stage.fixture, cells[i]); });
    stage.progress.close();
    fmt::print("{}\nNext: `{}` grades it, and `{}` proves a guard of your choice.\n",
               harmless(fmt::format("Its first cell is KILLED: {}:{}, {}, {}.", proof.file,
                                    proof.line.value_or(0), proof.name, proof.why)),
               next.run, next.add);
    return ExitCode::Ok;
  }
  stage.progress.close();
  fmt::print("The suite is green, but no named check went red for the {} tried.\n{}",
             counted(cells.size(), "guard"), explain_failed_builds(stage.project, survey));
  return leave_without_cells(next, ExitCode::Ok);
}

ExitCode init(const Arguments& arguments) {
  const Project project = chosen_project(arguments);
  RunOptions options = trial_options(arguments);
  options.probe = false;
  const std::string folder = project.root.filename().string();
  const fs::path fixture = arguments.text("fixture").value_or(
      (folder.empty() || folder.starts_with('.') ? "project" : folder) + ".mutations.json");
  const Starter starter = choose_starter(arguments, project.root);
  create_fixture(project.root, fixture, render_starter(project.root, starter));
  const NextSteps next = next_steps(project.root, fixture);
  fmt::print("Wrote {}, which runs: {}\n", harmless(fixture.string()), harmless(starter.command));
  if (arguments.has("--no-run")) return leave_without_cells(next, ExitCode::Ok);

  std::fflush(stdout);
  catch_stop_signals();
  Progress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  return add_first_cell({project, fixture, options, progress}, starter, next);
}

}  // namespace

Subcommand init_command() {
  return {"init", "Start a fixture for this project, with a first cell that is KILLED",
          with_trial_options({
              {"fixture", "FIXTURE", "The file to create (default: FOLDER.mutations.json)"},
              {"--kind", "NAME", join(kind_names(), ", ") + " (default: the first of these that is found)",
               false, kind_names()},
              {"--command", "LINE", "The suite's command, in place of detection"},
              {"--build", "LINE", "The build step"},
              {"--no-run", "", "Run nothing, and leave the first cell to add"},
          }),
          init};
}

}  // namespace reproof::cli
