#include "runner/execution/trial_runner.hpp"

#include "relay/recording/timeline_file.hpp"
#include "runner/execution/mutant_syntax.hpp"
#include "runner/execution/suite_results.hpp"
#include "runner/explore/explored_suite.hpp"
#include "runner/workspace/run_token.hpp"

namespace reproof {
namespace {

/// No suite can print it by chance, not even one that runs reproof.
const std::string& stop_notice() {
  static const std::string notice = "\n[reproof stops the suite here; " + new_run_token() + "]\n";
  return notice;
}

const std::string& busy_notice() {
  static const std::string notice = "\n[the suite has been busy for long; " + new_run_token() + "]\n";
  return notice;
}

void run_tests(const TrialRunner& runner, const TrialEnvironment& environment, const TrialSetup& setup,
               const StepTimes& limits, const TestRun& how, CellLog& log, TrialRecord& record) {
  const Suite& suite = setup.suite;
  if (suite.explore && how.variables.empty()) {
    return explore::run_explored(setup, how, environment.wire_dir, log, record,
                                 [&](const TestRun& next, TrialRecord& into) {
                                   run_tests(runner, environment, setup, limits, next, log, into);
                                 });
  }
  TranscriptReader reader(suite.query);
  if (!suite.junit.empty()) environment.supervisor.remove(environment.root / suite.junit);
  Job job{environment.relocation.apply(how.line.empty() ? suite.command : how.line),
          environment.root,
          environment.variables,
          limits.test + how.extra_time,
          setup.limits,
          how.cpu_limit};
  if (suite.memory_mb > 0) job.limits.memory = suite.memory_mb << 20;
  job.is_measured = suite.is_confined;
  if (setup.switched_on && !how.has_full_time) job.loop_alarm = environment.switch_table;
  if (suite.killed_by == KilledBy::AnyCheck) job.stop_notice = stop_notice();
  if (how.go_on_unless_failed_beyond != nullptr) job.busy_notice = busy_notice();
  job.environment[wire_dir_variable] = environment.wire_dir;
  for (const auto& [name, value] : how.variables) job.environment[name] = value;
  bool failed_before_hang = false;
  const auto read = [&](std::string_view output) {
    if (how.tap) how.tap(output);
    if (record.is_cut) return;
    if (const std::size_t at = output.find(busy_notice()); !job.busy_notice.empty() && at != output.npos) {
      feed_console(reader, output.substr(0, at));
      output.remove_prefix(at + busy_notice().size());
      failed_before_hang = shows_failed_check(*how.go_on_unless_failed_beyond, reader.so_far());
    }
    const std::size_t cut = output.find(stop_notice());
    record.is_cut = cut != output.npos;
    feed_console(reader, output.substr(0, cut));
  };
  const auto has_failed = [&] {
    return failed_before_hang || (how.stop_at_failure_beyond != nullptr &&
                                  shows_failed_check(*how.stop_at_failure_beyond, reader.so_far()));
  };
  attach_to_frameworks(setup, environment, job);
  record.suite = run_logged(log, environment.supervisor, job, runner.deadline, read, has_failed);
  record.junit_fault = gather_results(setup, environment, job, runner.deadline, record.suite, reader);
  record.transcript = reader.finish();
}

}  // namespace

TrialRecord TrialRunner::run(unsigned worker, const TrialSetup& setup, const StepTimes& limits, CellLog& log,
                             Steps steps, const TestRun& how) const {
  const Suite& suite = setup.suite;
  TrialRecord record;
  // A suite that is run in place may have cleaned the tree.
  if (!table.empty() && !workspace.abilities().discards_writes) make_ignored_dir(project.results_dir());
  const TrialEnd end = workspace.run_trial(worker, setup, log, [&](const TrialEnvironment& environment) {
    const fs::path& table_file = environment.switch_table;
    const auto read_table = [&] {
      return table.empty() ? "" : environment.supervisor.read(table_file).value_or("");
    };
    if (!table.empty()) environment.supervisor.write(table_file, table, WallClock::now());
    record.build = check_syntax(setup, environment, SyntaxStage::BeforeBuild, deadline, log);
    if (record.build.success() && !suite.build.empty() && steps != Steps::TestOnly) {
      record.build = run_logged(
          log, environment.supervisor,
          {environment.relocation.apply(suite.build), environment.root, environment.variables, limits.build},
          deadline);
    }
    const bool is_tested = record.build.success() && steps != Steps::BuildOnly;
    if (is_tested) {
      run_tests(*this, environment, setup, limits, how, log, record);
      if (record.suite.success()) record.wire = read_wire_sample(environment.wire_dir);
      record.timeline = read_timeline(environment.wire_dir);
      if (suite.build.empty() && !record.suite.success() && shows_build_error(*record.transcript))
        record.build = check_syntax(setup, environment, SyntaxStage::AfterCompileError, deadline, log);
    }
    record.table = read_table();
    JobEnding ending = record.build.success() ? record.suite : record.build;
    if (is_tested && how.follow_up) {
      how.follow_up(record, [&](const TestRun& next) {
        TrialRecord again;
        run_tests(*this, environment, setup, limits, next, log, again);
        again.table = read_table();
        if (again.suite.kind != JobEnding::Kind::Exited) ending = again.suite;
        return again;
      });
    }
    if (!table.empty()) environment.supervisor.remove(table_file);
    return ending;
  });
  if (end.must_repeat) {
    log.append("[that run does not count]\n");
    return run(worker, setup, limits, log, steps, how);
  }
  record.restore_failure = end.restore_failure;
  record.refusal = end.refusal;
  if (!record.transcript) record.transcript = TranscriptReader(suite.query).finish();
  on_table(record.table);
  return record;
}

}  // namespace reproof
