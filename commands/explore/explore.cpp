#include "commands/explore/explore.hpp"

#include <deque>

#include "runner/explore/directed_job.hpp"
#include "runner/supervisor/supervisor.hpp"
#include "runner/workspace/run_token.hpp"
#include "support/cell_log.hpp"
#include "support/parallel.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

constexpr Milliseconds first_run_limit = std::chrono::minutes(10);
constexpr int slowdown_allowed = 5;
constexpr size_t shown_output_lines = 15;

struct CommandWorker {
  TempDir folder{"reproof-explore"};
  Supervisor supervisor{Supervisor::Kind::Guardian, folder.path()};
};

/// Runs the command in place, on as many workers as there are jobs.
class CommandRuns {
 public:
  CommandRuns(const CommandRequest& request, Progress& progress)
      : request_(request), progress_(progress), workers_(request.options.jobs), limit_(request.timeout) {}

  std::vector<RunResult> run(const std::vector<Schedule>& schedules) {
    std::vector<RunResult> results(schedules.size());
    std::vector<CellLog> logs(schedules.size());
    const auto start = std::chrono::steady_clock::now();
    progress_.expect(schedules.size(), static_cast<unsigned>(workers_.size()));
    run_in_parallel(schedules.size(), static_cast<unsigned>(workers_.size()), [&](unsigned worker, size_t n) {
      progress_.started(worker, "run " + std::to_string(runs_ + n + 1));
      results[n] = run_one(workers_[worker], schedules[n], logs[n]);
      progress_.finished(worker, results[n].cancelled ? "stopped" : results[n].red() ? "red" : "green");
    });
    runs_ += schedules.size();
    if (!limit_)
      limit_ = slowdown_allowed * std::chrono::ceil<Milliseconds>(std::chrono::steady_clock::now() - start);
    for (size_t n = 0; n < results.size(); ++n) {
      if (results[n].red()) failed_output_ = logs[n].text();
    }
    return results;
  }

  [[nodiscard]] std::vector<std::string> last_failed_lines() const {
    const std::vector<std::string_view> lines = split_lines(failed_output_);
    return {lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), shown_output_lines)),
            lines.end()};
  }

 private:
  RunResult run_one(CommandWorker& worker, const Schedule& schedule, CellLog& log) const {
    TranscriptReader reader({});
    JobEnding ending;
    const auto read = [&](std::string_view output) {
      reader.feed(output);
      log.append(output);
    };
    const RunJob run = [&](Environment variables, Milliseconds extra_time) {
      variables.insert(environment_.begin(), environment_.end());
      ending = worker.supervisor.run({request_.command, std::filesystem::current_path(), variables,
                                      limit_.value_or(first_run_limit) + extra_time},
                                     read, {});
    };
    Trace trace = run_directed(schedule, request_.upstreams, worker.folder.path(), run);
    return result_of(std::move(trace), ending, *reader.finish());
  }

  const CommandRequest& request_;
  Progress& progress_;
  Environment environment_ = run_environment(new_run_token());
  std::deque<CommandWorker> workers_;
  std::optional<Milliseconds> limit_;
  size_t runs_ = 0;
  std::string failed_output_;
};

}  // namespace

CommandResult run_explore(const CommandRequest& request, Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  CommandRuns runs(request, progress);
  const RunSchedules run = [&](const std::vector<Schedule>& schedules) { return runs.run(schedules); };
  ExploreOptions options = request.options;
  options.is_out_of_time = [&] { return should_stop(request.deadline); };
  CommandResult result{
      .command = request.command,
      .exploration = request.replay ? replay_failure(*request.replay, run) : search_for_failure(options, run),
      .is_replay = request.replay.has_value(),
      .replay_line = request.replay_line};
  result.duration = std::chrono::ceil<Milliseconds>(std::chrono::steady_clock::now() - start);
  result.output = runs.last_failed_lines();
  return result;
}

ExitCode exit_code(const CommandResult& result) {
  switch (result.exploration.outcome) {
    case Outcome::NoneFound:
      return ExitCode::Ok;
    case Outcome::RedBaseline:
      return ExitCode::RedBaseline;
    case Outcome::Stopped:
      return ExitCode::Deadline;
    case Outcome::Found:
    case Outcome::Flaky:
    case Outcome::Diverged:
    case Outcome::NoTraffic:
      break;
  }
  return ExitCode::Finding;
}

}  // namespace reproof::explore
