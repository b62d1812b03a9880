#include "runner/run.hpp"

#include <unistd.h>

#include <set>

#include "cli/commands.hpp"
#include "reports/json_report.hpp"
#include "reports/summary.hpp"
#include "runner/schedule.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

constexpr long long most_jobs = 1024;
constexpr long long most_count = 1'000'000'000;
constexpr long long latest_epoch_ms = 9'000'000'000'000;

StopTime epoch_option(const Arguments& arguments, const std::string& name) {
  const auto epoch_ms = arguments.number(name, 0, latest_epoch_ms);
  return epoch_ms ? StopTime(WallClock::time_point(std::chrono::milliseconds(*epoch_ms))) : std::nullopt;
}

Isolation isolation_option(const Arguments& arguments) {
  const std::string name = arguments.text("--isolation").value_or("auto");
  if (name == "auto") return Isolation::Auto;
  if (name == "overlay") return Isolation::Overlay;
  if (name == "in-place") return Isolation::InPlace;
  throw Error("--isolation takes auto, overlay or in-place, not \"" + name + "\"");
}

RunOptions run_options(const Arguments& arguments) {
  RunOptions options{
      .plan = {.only = arguments.all("--only")},
      .isolation = isolation_option(arguments),
      .jobs = static_cast<unsigned>(arguments.number("--jobs", 1, most_jobs).value_or(usable_cores())),
      .repeat = static_cast<unsigned>(arguments.number("--repeat", 1, most_count).value_or(1)),
      .deadline = epoch_option(arguments, "--deadline"),
      .restore_deadline = epoch_option(arguments, "--restore-deadline")};
  if (const auto timeout = arguments.text("--timeout"))
    options.plan.timeout = parse_duration(*timeout, "--timeout");
  if (const auto budget = arguments.text("--budget")) {
    const WallClock::time_point end = WallClock::now() + parse_duration(*budget, "--budget");
    options.deadline = std::min(end, options.deadline.value_or(end));
  }
  return options;
}

std::vector<std::string> named_fixtures(const Arguments& arguments) {
  std::vector<std::string> files = arguments.all("fixtures");
  files.insert(files.end(), arguments.all("--config").begin(), arguments.all("--config").end());
  return files;
}

bool is_ad_hoc(const Arguments& arguments) {
  return arguments.has("--file") || arguments.has("--find") || arguments.has("--replace") ||
         arguments.has("--expect-red");
}

Fixture fixture_from_flags(const Arguments& arguments, const FixtureDefaults& defaults) {
  if (!named_fixtures(arguments).empty())
    throw Error("give either fixtures or one cell by --file and --find, not both");
  const auto required = [&](const std::string& name) {
    const auto value = arguments.text(name);
    if (!value)
      throw Error("a cell given by flags needs --file, --find, --replace, --expect-red and --command; " +
                  name + " is missing");
    return *value;
  };
  required("--command");
  return ad_hoc_fixture({required("--file"), required("--find"), required("--replace")},
                        required("--expect-red"), defaults);
}

std::vector<Fixture> load_fixtures(const Arguments& arguments, const Project& project) {
  const FixtureDefaults defaults{.command = arguments.text("--command").value_or(""),
                                 .build = arguments.text("--build").value_or(""),
                                 .progress_pattern = arguments.text("--progress-pattern"),
                                 .min_ticks = arguments.number("--min-ticks", 0, most_count)};
  if (is_ad_hoc(arguments)) return {fixture_from_flags(arguments, defaults)};

  const std::vector<std::string> named = named_fixtures(arguments);
  const auto files =
      named.empty() ? discover_fixtures(project.root) : std::vector<fs::path>(named.begin(), named.end());
  if (files.empty())
    throw Error("there is no *.mutations.json or mutations/*.json under " + project.root.string());
  std::vector<Fixture> fixtures;
  std::set<std::string> seen;
  for (const fs::path& file : files) {
    Fixture fixture = load_fixture(project.root, file, defaults);
    if (seen.insert(fixture.path).second) fixtures.push_back(std::move(fixture));
  }
  return fixtures;
}

std::string rerun_line(const Arguments& arguments, const CellResult& cell) {
  std::string line = "reproof run";
  if (!cell.fixture.empty()) line += " " + shell_quote(cell.fixture) + " --only " + cell.id;
  for (const char* name : {"--cwd", "--isolation", "--timeout", "--repeat", "--file", "--find", "--replace",
                           "--expect-red", "--build", "--command", "--progress-pattern", "--min-ticks"}) {
    if (const auto value = arguments.text(name)) line += std::string(" ") + name + " " + shell_quote(*value);
  }
  return line;
}

/// Fails before the run, not after it, and leaves no older report to be taken for this run's.
void prepare_report_file(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file) && !fs::is_directory(file)) return;
  if (fs::is_symlink(file)) return;
  replace_file(file, "");
  fs::remove(file);
}

void write_report_file(const fs::path& file, const std::string& text) {
  // A link, a pipe or a device such as /dev/stdout is written through, not replaced.
  if (fs::exists(fs::symlink_status(file))) {
    write_file(file, text);
  } else {
    replace_file(file, text);
  }
}

ExitCode run(const Arguments& arguments) {
  if (arguments.has("--recover") && named_fixtures(arguments).empty() && !is_ad_hoc(arguments)) {
    return recover_project(arguments.text("--cwd").value_or("."), false);
  }
  const RunOptions options = run_options(arguments);
  const Project project = open_project(arguments.text("--cwd").value_or("."));
  const auto json_file = arguments.text("--json");
  if (json_file) prepare_report_file(*json_file);

  catch_stop_signals();
  Progress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  Report report = run_fixtures(project, [&] { return load_fixtures(arguments, project); }, options, progress);
  progress.close();

  for (CellResult& cell : report.cells) cell.rerun = rerun_line(arguments, cell);
  // The exit code carries the result even if nobody reads the text.
  static_cast<void>(write_all(STDOUT_FILENO, render_summary(report, Terminal::of(STDOUT_FILENO))));
  if (json_file) write_report_file(*json_file, render_json(report));
  die_of_stop_signal();
  return exit_code(report);
}

}  // namespace

Subcommand run_command() {
  return {
      "run",
      "Grade the cells of fixtures",
      {
          {"fixtures", "FIXTURE", "Default: every *.mutations.json and mutations/*.json", true},
          {"--config", "FIXTURE", "Another way to name a fixture", true},
          {"--cwd", "DIR", "The project's root (default: here)"},
          {"--only", "NAME-OR-ID", "Run this cell, with the control that its verdict needs", true},
          {"-j,--jobs", "N", "Cells at a time (default: the usable cores)"},
          {"--isolation", "MODE", "auto, overlay or in-place (default: auto)"},
          {"--timeout", "TIME", "For one run of the suite, as 700, 30s or 5m (default: from the baseline)"},
          {"--repeat", "N", "Run the baseline and each cell N times, to expose flakiness"},
          {"--budget", "TIME", "Stop after this long; the cells left are NOT-RUN"},
          {"--deadline", "EPOCH_MS", "Stop at this moment"},
          {"--restore-deadline", "EPOCH_MS",
           "In place, leave the rebuild to the next command after this moment"},
          {"--json", "FILE", "Write the report as JSON"},
          {"--file", "FILE", "For one cell with no fixture: its target"},
          {"--find", "TEXT", "Its anchor"},
          {"--replace", "TEXT", "Its replacement"},
          {"--expect-red", "NAME", "The check that must go red"},
          {"--build", "LINE", "The build step, where a fixture has none"},
          {"--command", "LINE", "The suite's command, where a fixture has none"},
          {"--progress-pattern", "REGEX", "What counts as a mark, where a fixture does not say"},
          {"--min-ticks", "N", "The fewest marks of a green run, where a fixture does not say"},
          {"--recover", "", "With no fixture: only recover from a killed run"},
          {"--no-probe", "", "Take only killed cells as evidence that code runs"},
          {"--allow-dirty", "", "No effect: uncommitted work is always safe"},
      },
      run};
}

}  // namespace reproof::cli
