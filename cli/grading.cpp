#include "cli/grading.hpp"

#include <unistd.h>

#include "cli/project_options.hpp"
#include "cli/report_files.hpp"
#include "reports/formats/json_report.hpp"
#include "runner/plan/shard_option.hpp"
#include "runner/plan/sharding.hpp"
#include "support/environment.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

constexpr long long most_jobs = 1024;
constexpr long long latest_epoch_ms = 9'000'000'000'000;

StopTime epoch_option(const Arguments& arguments, const std::string& name) {
  const auto epoch_ms = arguments.number(name, 0, latest_epoch_ms);
  return epoch_ms ? StopTime(WallClock::time_point(std::chrono::milliseconds(*epoch_ms))) : std::nullopt;
}

Isolation isolation_option(const Arguments& arguments) {
  const std::string name = arguments.text("--isolation").value_or("auto");
  if (name == "auto") return Isolation::Auto;
  if (name == "overlay") return Isolation::Overlay;
  if (name == "copy") return Isolation::Copy;
  if (name == "in-place") return Isolation::InPlace;
  throw Error("--isolation takes auto, overlay, copy or in-place, not \"" + name + "\"");
}

}  // namespace

std::vector<Option> with_trial_options(std::vector<Option> own) {
  own.insert(own.end(), {
                            cwd_option(),
                            {"--isolation",
                             "MODE",
                             "auto, overlay, copy or in-place (default: auto)",
                             false,
                             {"auto", "overlay", "copy", "in-place"}},
                            {"--timeout", "TIME",
                             "For one run of the suite, as 700, 30s or 5m (default: from the baseline)"},
                            {"--repeat", "N", "Run the baseline and each cell N times, to expose flakiness"},
                        });
  return own;
}

RunOptions trial_options(const Arguments& arguments) {
  RunOptions options{
      .isolation = isolation_option(arguments),
      .jobs = usable_cores(),
      .repeat = static_cast<unsigned>(arguments.number("--repeat", 1, most_count).value_or(1))};
  if (const auto timeout = arguments.text("--timeout"))
    options.plan.timeout = parse_duration(*timeout, "--timeout");
  return options;
}

std::vector<Option> with_grading_options(std::vector<Option> own) {
  own = with_trial_options(std::move(own));
  own.insert(
      own.end(),
      {
          {"--only", "NAME-OR-ID", "Run this cell, with the control that its verdict needs", true},
          {"-j,--jobs", "N", "Cells at a time (default: the usable cores)"},
          {"--shard", "I/N", "Only shard I of N, from 0; auto asks GitLab or Slurm, auto/N Kubernetes"},
          {"--timings", "REPORT", "Balance the shards by the times in this JSON report"},
          {"--resume", "", "Run only what an earlier run left, if nothing has changed since"},
          {"--budget", "TIME", "Stop after this long; the cells left are NOT-RUN"},
          {"--deadline", "EPOCH_MS", "Stop at this moment"},
          {"--restore-deadline", "EPOCH_MS",
           "In place, leave the rebuild to the next command after this moment"},
      });
  return with_report_options(std::move(own));
}

StopTime deadline_option(const Arguments& arguments) {
  const StopTime deadline = epoch_option(arguments, "--deadline");
  const auto budget = arguments.text("--budget");
  if (!budget) return deadline;
  const WallClock::time_point end = WallClock::now() + parse_duration(*budget, "--budget");
  return std::min(end, deadline.value_or(end));
}

RunOptions run_options(const Arguments& arguments) {
  RunOptions options = trial_options(arguments);
  options.plan.only = arguments.all("--only");
  options.jobs = static_cast<unsigned>(arguments.number("--jobs", 1, most_jobs).value_or(options.jobs));
  options.deadline = deadline_option(arguments);
  options.restore_deadline = epoch_option(arguments, "--restore-deadline");
  options.resume = arguments.has("--resume");
  if (const auto shard = arguments.text("--shard"))
    options.plan.shard = parse_shard(*shard, environment_variable);
  if (const auto file = arguments.text("--timings"))
    options.plan.timings = timings_of(read_json_report(read_file(*file), *file));
  return options;
}

std::string as_given(const Arguments& arguments, std::initializer_list<const char*> names) {
  std::string words;
  for (const char* name : names) {
    if (const auto value = arguments.text(name)) words += std::string(" ") + name + " " + shell_quote(*value);
  }
  return words;
}

std::string flag_as_given(const Arguments& arguments, const std::string& name) {
  return arguments.has(name) ? " " + name : "";
}

ExitCode grade_and_report(const Arguments& arguments, const std::function<Report(Progress&)>& grade) {
  const ReportFiles files(arguments);

  catch_stop_signals();
  TerminalProgress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  const Report report = grade(progress);
  progress.close();

  files.publish(report);
  die_of_stop_signal();
  return exit_code(report);
}

}  // namespace reproof::cli
