#include "runner/explore/explored_suite.hpp"

#include <utility>

#include "relay/recording/wire_tally.hpp"
#include "runner/explore/directed_job.hpp"
#include "runner/explore/schedule_file.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

using RunInto = std::function<void(const TestRun&, TrialRecord&)>;
using IsFailure = std::function<bool(const TrialRecord&)>;

bool is_any_failure(const TrialRecord& record) { return !record.suite.success(); }

/// The runs of one trial. They share its tree, so they go one at a time.
class SuiteRuns {
 public:
  SuiteRuns(const ExploreSetting& setting, const TestRun& how, const fs::path& folder,
            const RunInto& run_once)
      : how_(how), folder_(folder), run_once_(run_once) {
    if (!setting.upstream.empty()) {
      upstreams_.push_back({relay::parse_protocol(setting.protocol), setting.upstream});
      relay::validate(upstreams_.back());
    }
    options_.runs = setting.runs.value_or(options_.runs);
    options_.search.max_faults = setting.max_faults.value_or(options_.search.max_faults);
    options_.search.seed = setting.seed;
    for (const std::string& fault : setting.faults) options_.search.faults.push_back(parse_fault(fault));
  }

  Trace run(const Schedule& schedule, TrialRecord& record) const {
    return run_directed(schedule, upstreams_, folder_,
                        [&](const Environment& variables, Milliseconds extra_time) {
                          TestRun directed = how_;
                          directed.variables = variables;
                          // Tallies that add up over a search cannot be compared with those of one run.
                          directed.variables[wire_dir_variable] = "";
                          directed.extra_time = extra_time;
                          run_once_(directed, record);
                        });
  }

  /// The plain run ends the search if it fails in any way.
  Exploration search(const IsFailure& counts) {
    bool is_plain = true;
    return search_for_failure(options_, [&](const std::vector<Schedule>& schedules) {
      TrialRecord record;
      Trace trace = run(schedules.front(), record);
      RunResult result = result_of(std::move(trace), record.suite, *record.transcript);
      if (std::exchange(is_plain, false)) {
        plain = record;
        plain_trace = result.trace;
      } else if (result.red() && !result.cancelled && !counts(record)) {
        failed_otherwise = true;
        result.failure.clear();
      }
      if (result.red()) last_failed = record;
      return std::vector{result};
    });
  }

  TrialRecord plain;
  Trace plain_trace;
  TrialRecord last_failed;
  bool failed_otherwise = false;

 private:
  const TestRun& how_;
  const fs::path& folder_;
  const RunInto& run_once_;
  std::vector<relay::Upstream> upstreams_;
  ExploreOptions options_;
};

std::shared_ptr<const Schedule> order_of(const Trace& trace) {
  Trace again = trace;
  for (Step& step : again.steps) step.entry = none;
  return std::make_shared<const Schedule>(replay_schedule(trace, calibrate(trace, again)));
}

TrialRecord record_for(const Exploration& exploration, const SuiteRuns& runs, bool is_baseline) {
  const bool shows_plain =
      exploration.outcome == Outcome::NoneFound || exploration.outcome == Outcome::NoTraffic;
  TrialRecord record = shows_plain ? runs.plain : runs.last_failed;
  ExploredTrial& explored = record.explored;
  if (const auto& finding = exploration.finding) {
    explored.order = std::make_shared<const Schedule>(finding->reproduction.failing);
    explored.schedule = write_schedule(*finding);
    explored.steps = step_lines(finding->failing);
    if (is_baseline)
      explored.fault =
          "the search found an order that fails: " + describe_failure(finding->failure, finding->red_checks);
  } else if (exploration.outcome == Outcome::RedBaseline) {
    explored.order = order_of(runs.plain_trace);
  } else if (exploration.outcome != Outcome::NoneFound && exploration.outcome != Outcome::Stopped) {
    if (is_baseline) explored.fault = "the search was inconclusive: " + exploration.why;
    if (!shows_plain) explored.passing = std::make_shared<const TrialRecord>(runs.plain);
  }
  return record;
}

}  // namespace

void run_explored(const TrialSetup& setup, const TestRun& how, const fs::path& folder, CellLog& log,
                  TrialRecord& record, const RunInto& run_once) {
  SuiteRuns runs(*setup.suite.explore, how, folder, run_once);
  if (how.order || !(setup.is_baseline || setup.mutant != nullptr)) {
    runs.run(how.order ? *how.order : Schedule(), record);
    return;
  }
  Exploration exploration = runs.search(how.is_kill ? how.is_kill : is_any_failure);
  // No order kills it, but the suite has not always passed.
  if (exploration.outcome == Outcome::NoneFound && runs.failed_otherwise)
    exploration = runs.search(is_any_failure);
  const JobEnding build = record.build;
  record = record_for(exploration, runs, setup.is_baseline);
  record.build = build;
  log.append("[the search made " + counted(exploration.runs, "run") +
             (exploration.exhausted ? ", and is exhausted" : "") +
             (exploration.why.empty() ? "" : "; " + exploration.why) + "]\n");
  for (const std::string& step : record.explored.steps) log.append("  " + step + "\n");
}

TrialRecord run_explored_cell(TestRun how, const RunTests& with_mutant, const RunTests& without) {
  how.follow_up = [follow_up = how.follow_up](const TrialRecord& first, const RunTests& run_again) {
    // The search has made its own replays.
    if (!follow_up || !first.explored.schedule.empty() || first.explored.passing) return;
    follow_up(first, [&](TestRun next) {
      next.order = first.explored.order ? first.explored.order : std::make_shared<const Schedule>();
      return run_again(next);
    });
  };
  TrialRecord record = with_mutant(how);
  if (!record.explored.order || record.restore_failure || !how.is_kill(record)) return record;
  const TrialRecord unmutated = without({.order = record.explored.order});
  if (unmutated.cancelled()) {
    record.suite.kind = JobEnding::Kind::Cancelled;
  } else if (!unmutated.green()) {
    record.explored.failed_unmutated = std::make_shared<const TrialRecord>(unmutated);
  }
  return record;
}

}  // namespace reproof::explore
