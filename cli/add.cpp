#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/confinement_options.hpp"
#include "cli/grading.hpp"
#include "cli/project_options.hpp"
#include "commands/authoring/candidate_cells.hpp"
#include "commands/authoring/fixture_file.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

using namespace authoring;
using Names = std::vector<std::string>;

NewCell cell_from(const Arguments& arguments, const Location& location, const Project& project) {
  Sources sources(project.root);
  SourceText& source = sources.text(location.file);
  const auto replacement = arguments.text("--replace");
  NewCell cell = replacement ? replace_line(source, location, *replacement)
                             : break_guard(source, guard_at(project.root, source, location),
                                           arguments.has("--negate") ? Breakage::Negate : Breakage::Remove);
  cell.name = arguments.text("--name").value_or(cell.name);
  cell.expect_red = arguments.text("--expect-red").value_or("");
  if (contains(cell.expect_red, project.root.string() + "/")) {
    cell.expect_red = portable_label(project, cell.expect_red);
    if (cell.expect_red.empty())
      throw Error("--expect-red is only the project's folder; name the check that must go red");
  }
  cell.build = arguments.text("--build").value_or("");
  cell.command = arguments.text("--command").value_or("");
  return cell;
}

void show(const Edit& edit) {
  fmt::print("{}\n", harmless(edit.file));
  for (const std::string_view line : split_lines(trim(edit.find))) fmt::print("  - {}\n", harmless(line));
  for (const std::string_view line : split_lines(trim(edit.replace))) fmt::print("  + {}\n", harmless(line));
  std::fflush(stdout);
}

void show(const Names& red) {
  if (!red.empty()) fmt::print("Went red:\n");
  for (size_t i = 0; i < red.size(); ++i) fmt::print("  {}. {}\n", i + 1, harmless(red[i]));
  std::fflush(stdout);
}

/// A line from the terminal. Nothing at the end of input.
std::optional<std::string> ask(const std::string& question) {
  fmt::print(stderr, "{}", question);
  std::string line;
  for (char c = 0;; line += c) {
    std::array<pollfd, 2> inputs{{{STDIN_FILENO, POLLIN, 0}, {stop_signal_fd(), POLLIN, 0}}};
    ::poll(inputs.data(), inputs.size(), -1);
    die_of_stop_signal();
    if (::read(STDIN_FILENO, &c, 1) != 1) return std::nullopt;
    if (c == '\n') return std::string(trim(line));
  }
}

std::optional<std::string> ask_for_one_of(const Names& red) {
  while (const auto answer =
             ask(fmt::format("Which check must go red? [1-{}, Enter for 1, q to quit] ", red.size()))) {
    if (answer == "q") break;
    for (size_t i = 0; i < red.size(); ++i) {
      if (answer->empty() || answer == std::to_string(i + 1) || answer == red[i]) return red[i];
    }
  }
  return std::nullopt;
}

std::optional<std::string> choose(const Arguments& arguments, const Names& red) {
  if (arguments.has("--yes")) return red.front();
  if (::isatty(STDIN_FILENO) != 0) return ask_for_one_of(red);
  if (red.size() == 1) return red.front();
  throw Error("several checks went red; choose one with --expect-red NAME, or the first with --yes");
}

/// A live progress line would draw over the prompt, so each run has its own.
Report run_alone(const Project& project, const fs::path& fixture, const RunOptions& options,
                 const NewCell& cell) {
  TerminalProgress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  return try_candidate_cells({project, fixture, options, progress}, {cell});
}

ExitCode refuse(const Project& project, const Report& report) {
  show(red_names(project, report, report.cells.at(0)));
  fmt::print("{}No cell was added.\n", explain_failure(project, report, report.cells.at(0)));
  return exit_code(report);
}

void check_flags(const Arguments& arguments) {
  if (arguments.has("--negate") && arguments.has("--replace"))
    throw Error("give --negate or --replace, not both");
  const auto label = arguments.text("--expect-red");
  if (label && trim(*label).empty()) throw Error("--expect-red is empty; name the check that must go red");
  if (arguments.has("--no-run") && !label)
    throw Error("--no-run needs --expect-red, since only a run shows what goes red");
}

ExitCode add(const Arguments& arguments) {
  const Location location = parse_location(arguments.text("guard").value_or(""));
  check_flags(arguments);
  RunOptions options = trial_options(arguments);
  options.plan.confinement = confinement_of(arguments);
  const Project project = chosen_project(arguments);
  catch_stop_signals();
  TerminalProgress notices(STDERR_FILENO, Terminal());

  NewCell cell;
  fs::path fixture = arguments.text("--fixture").value_or("");
  with_clean_tree(project, notices, [&] {
    cell = cell_from(arguments, location, project);
    if (fixture.empty()) fixture = choose_fixture(project.root, cell.edit.file);
  });
  show(cell.edit);

  if (cell.expect_red.empty()) {
    const Report first_run = run_alone(project, fixture, options, cell);
    const Names red = red_names(project, first_run, first_run.cells.at(0));
    if (red.empty()) return refuse(project, first_run);
    show(red);
    cell.expect_red = choose(arguments, red).value_or("");
    if (cell.expect_red.empty()) {
      fmt::print("No cell was added.\n");
      return ExitCode::Finding;
    }
  }
  // The label is graded as `run` will grade it, since being listed as red does not make a check a kill.
  const bool runs = !arguments.has("--no-run");
  if (runs) {
    const Report proof = run_alone(project, fixture, options, cell);
    if (exit_code(proof) != ExitCode::Ok) return refuse(project, proof);
  }
  with_clean_tree(project, notices, [&] { add_to_fixture(project.root, fixture, cell); });
  fmt::print("{}\n", harmless(fmt::format("Added \"{}\" to {}: {} \"{}\".", cell.name, fixture.string(),
                                          runs ? "KILLED, red at" : "not run, expects", cell.expect_red)));
  return ExitCode::Ok;
}

}  // namespace

Subcommand add_command() {
  return {"add", "Break the guard on a line, see which checks go red, and add the cell",
          with_trial_options(with_confinement_options({
              {"guard", "FILE:LINE",
               "The guard, from the project's root. A further :COLUMN picks one of several"},
              {"--fixture", "FIXTURE", "Default: the only one, or the only one with a cell in that file"},
              {"--negate", "", "Negate the guard instead of removing it"},
              {"--replace", "TEXT", "Replace the whole line with this instead"},
              {"--expect-red", "NAME", "The check that must go red (default: ask)"},
              {"-y,--yes", "", "Take the first check that goes red"},
              {"--name", "NAME", "The cell's name"},
              {"--command", "LINE", "A command for this cell alone"},
              {"--build", "LINE", "A build step for this cell alone"},
              {"--no-run", "", "Add the cell unproved, for a check that is yet to be written"},
          })),
          add};
}

}  // namespace reproof::cli
