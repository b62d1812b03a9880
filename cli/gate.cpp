#include "commands/gate/gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/grading.hpp"
#include "cli/settings.hpp"
#include "project/git/repository.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

StopTime with_budget_minutes(const Arguments& arguments, const StopTime& deadline) {
  const auto minutes = arguments.text("--budget-minutes");
  if (!minutes) return deadline;
  if (minutes->empty() || minutes->find_first_not_of("0123456789.") != std::string::npos)
    throw Error("--budget-minutes takes a number, not \"" + printable(*minutes) + "\"");
  const WallClock::time_point end = WallClock::now() + parse_duration(*minutes + "m", "--budget-minutes");
  return std::min(end, deadline.value_or(end));
}

GateOptions gate_options(const Arguments& arguments) {
  GateOptions options{.base = arguments.text("--base"),
                      .head = arguments.text("--head"),
                      .all = arguments.has("--all"),
                      .setup = arguments.text("--setup").value_or(""),
                      .defaults = {.command = arguments.text("--command").value_or(""),
                                   .build = arguments.text("--build").value_or("")},
                      .run = run_options(arguments)};
  if (!options.base && !options.all)
    throw Error("gate needs --base REV, the branch that the change is to join, or --all for every fixture");
  options.run.probe = !arguments.has("--no-probe");
  options.run.deadline = with_budget_minutes(arguments, options.run.deadline);
  return options;
}

std::optional<std::string> root_option(const Arguments& arguments) {
  if (arguments.has("--root") && arguments.has("--cwd"))
    throw Error("--root and --cwd mean the same; give one");
  return arguments.text(arguments.has("--root") ? "--root" : "--cwd");
}

/// A change must not set the terms of its own gate.
std::optional<std::string> gate_settings_at_base(const Arguments& arguments) {
  const auto base = arguments.text("--base");
  if (!base) return std::nullopt;
  const Repository repository(open_project(root_option(arguments).value_or(".")));
  return repository.read_files(repository.resolve(*base, "--base"), {settings_name})[settings_name];
}

std::string gate_rerun_line(const Arguments& arguments, const CellResult& cell) {
  std::string line = cell.rerun;
  if (line.empty()) line = fmt::format("reproof run {} --only {}", shell_quote(cell.fixture), cell.id);
  if (const auto root = root_option(arguments)) line += " --cwd " + shell_quote(*root);
  return line + as_given(arguments, {"--isolation", "--timeout", "--repeat", "--build", "--command"}) +
         flag_as_given(arguments, "--no-probe");
}

ExitCode list_shards(const Project& project, const GateOptions& options, std::size_t count) {
  TerminalProgress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  const GateShards shards = list_gate_shards(project, options, count, progress);
  progress.close();
  for (const std::string& fault : shards.faults) fmt::print(stderr, "{}\n", fault);
  fmt::print("{{\"shards\":[{}]}}\n", fmt::join(shards.with_cells, ","));
  return shards.faults.empty() ? ExitCode::Ok : ExitCode::Finding;
}

ExitCode gate(const Arguments& arguments) {
  const GateOptions options = gate_options(arguments);
  const Project project = open_project(root_option(arguments).value_or("."));
  if (const auto count = arguments.number("--list-shards", 1, most_shards)) {
    if (options.run.plan.shard) throw Error("give either --shard or --list-shards");
    return list_shards(project, options, static_cast<std::size_t>(*count));
  }
  return grade_and_report(arguments, [&](Progress& progress) {
    Report report = run_gate(project, options, progress);
    for (CellResult& cell : report.cells) cell.rerun = gate_rerun_line(arguments, cell);
    return report;
  });
}

}  // namespace

Subcommand gate_command() {
  return {"gate", "Grade the fixtures that a change touches, and fail only on what it caused",
          with_grading_options({
              {"--base", "REV", "The branch or commit that the change is to join"},
              {"--head", "REV", "The change's last commit (default: HEAD with the work tree's edits)"},
              {"--root", "DIR", "Another name for --cwd"},
              {"--all", "", "Grade every fixture, touched or not"},
              {"--setup", "LINE", "Prepares a clean checkout, where a fixture has no setup"},
              {"--build", "LINE", "The build step, where a fixture has none"},
              {"--command", "LINE", "The suite's command, where a fixture has none"},
              {"--list-shards", "N", "Only print which of N shards have cells, as JSON"},
              {"--budget-minutes", "N", "As --budget, in minutes"},
              {"--no-probe", "", "Take only killed cells as evidence that code runs"},
          }),
          gate, gate_settings_at_base};
}

}  // namespace reproof::cli
