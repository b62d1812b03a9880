#include "runner/execution/suite_results.hpp"

#include "checks/plugins/plugins.hpp"
#include "relay/recording/refusals.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr std::chrono::minutes gathering_limit(1);

/// Says whether the line succeeded.
using RunLine = std::function<bool(const std::string& line, const OutputSink& take)>;

/// Through a job, since only the trial sees the file, and it may be too large to hold.
std::string read_junit_file(const fs::path& file, const RunLine& run_line, TranscriptReader& reader) {
  const std::string path = shell_quote(file.string());
  std::string fault;
  try {
    reader.feed_junit([&](const OutputSink& take) {
      // An exception must not leave the job running.
      const auto take_until_fault = [&](std::string_view chunk) {
        try {
          if (fault.empty()) take(chunk);
        } catch (const Error& error) {
          fault = error.what();
        }
      };
      if (!run_line("[ -f " + path + " ] && exec cat " + path + " 2>/dev/null", take_until_fault))
        fault = "the command did not write it";
    });
  } catch (const SupervisorLost&) {
    throw;
  } catch (const Error& error) {
    if (fault.empty()) fault = error.what();
  }
  return fault;
}

}  // namespace

fs::path plugin_folder(const TrialEnvironment& environment) { return environment.wire_dir / "plugins"; }

void attach_to_frameworks(const TrialSetup& setup, const TrialEnvironment& environment, Job& job) {
  SuiteLaunch launch{std::move(job.line), std::move(job.environment)};
  if (setup.loads_plugins) attach_plugins(plugin_folder(environment), environment.root, launch);
  make_go_verbose(launch);
  // Where any failure kills, the command that is measured is the one that the user would run.
  if (setup.suite.killed_by == KilledBy::NamedCheck) {
    make_ctest_explain(launch);
    launch.variables.merge(result_file_variables(environment.wire_dir, launch.variables));
  }
  job.line = std::move(launch.line);
  job.environment = std::move(launch.variables);
}

void feed_console(TranscriptReader& reader, std::string_view chunk) {
  reader.set_time(std::chrono::floor<Milliseconds>(WallClock::now().time_since_epoch()).count());
  reader.feed(chunk);
}

std::string gather_results(const TrialSetup& setup, const TrialEnvironment& environment, const Job& job,
                           const StopTime& deadline, JobEnding& ending, TranscriptReader& reader) {
  // A question runs mutated code, so it has the suite's limits.
  const RunLine run_line = [&](const std::string& line, const OutputSink& take) {
    const Job next{line, job.directory, job.environment, std::max<Milliseconds>(job.timeout, gathering_limit),
                   job.limits};
    const JobEnding its_ending = environment.supervisor.run(next, take, deadline);
    if (its_ending.kind == JobEnding::Kind::Cancelled) ending.kind = its_ending.kind;
    return its_ending.success();
  };
  const std::string& junit = setup.suite.junit;
  std::string junit_fault = junit.empty() ? "" : read_junit_file(environment.root / junit, run_line, reader);
  if (setup.loads_plugins) {
    const fs::path results = plugin_results(plugin_folder(environment));
    reader.feed_plugin_results([&](const OutputSink& take) { stream_regular_file(results, take); },
                               environment.root);
  }
  if (setup.suite.killed_by == KilledBy::NamedCheck && junit.empty())
    reader.feed_result_files(environment.wire_dir);
  for (Refusal& refusal : read_refusals(environment.wire_dir))
    reader.add_refusal(std::move(refusal.rule), refusal.time.count());
  if (ending.kind != JobEnding::Kind::Exited) return junit_fault;

  const auto run = [&](const std::string& line) {
    constexpr std::size_t longest_answer = std::size_t{16} << 20U;
    std::string answer;
    run_line(line,
             [&](std::string_view output) { answer += output.substr(0, longest_answer - answer.size()); });
    return answer;
  };
  const auto read = [&](const std::string& file) {
    return environment.supervisor.read(environment.root / file);
  };
  reader.settle_doubts({.run = run, .read = read, .command = job.line, .has_failed = !ending.success()});
  return junit_fault;
}

}  // namespace reproof
