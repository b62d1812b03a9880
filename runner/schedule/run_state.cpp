#include "runner/schedule/run_state.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "checks/records/evidence.hpp"
#include "checks/records/names.hpp"
#include "runner/plan/controls.hpp"
#include "support/ascii.hpp"
#include "support/shell_status.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Empty for a suite that does not name its passes.
std::string note_on_unknown_name(const std::string& label, std::vector<std::string> names) {
  // A label is seldom a test's whole id.
  for (std::size_t i = names.size(); i-- > 0;)
    names.emplace_back(std::string(output::last_component(names[i])));
  const auto name = nearest(label, names);
  return name ? "; no check has that name at baseline, and the nearest is \"" + *name + "\"" : "";
}

Reason reason_for(MutantProblem::Kind kind) {
  switch (kind) {
    case MutantProblem::Kind::Anchor:
      return Reason::Anchor;
    case MutantProblem::Kind::NoOp:
      return Reason::NoOp;
    case MutantProblem::Kind::Fixture:
      break;
  }
  return Reason::Fixture;
}

std::string without_details(const std::string& red_check) {
  return red_check.substr(0, red_check.find(": "));
}

bool is_trusted(const std::string& red_check, const SuiteState& suite) {
  const std::string name = without_details(red_check);
  return !suite.unsteady_checks.contains(name) && !(suite.text_checks && suite.text_checks->contains(name));
}

bool has_trusted_red_check(const Observation& observation, const SuiteState& suite) {
  return std::ranges::all_of(observation.trials, [&](const Trial& trial) {
    return std::ranges::any_of(trial.checks.red_checks,
                               [&](const std::string& check) { return is_trusted(check, suite); });
  });
}

bool rests_on_text_checks(const Observation& observation, const SuiteState& suite) {
  const auto crashed = [](const Trial& trial) { return is_crash(fatal_signal(trial.suite.status)); };
  return suite.text_checks && !has_trusted_red_check(observation, suite) &&
         !std::ranges::all_of(observation.trials, crashed);
}

/// As in "1 out of 956 tests failed" and "failures: 3". It changes with each new test, and names none.
bool is_summary(const std::string& red_check) {
  std::string text = lower_case(red_check);
  std::ranges::replace_if(text, std::not_fn(is_word_byte), ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  const auto is_number = [](std::string_view word) {
    return word.find_first_not_of("0123456789") == word.npos;
  };
  const auto is_filler = [&](std::string_view word) {
    return is_number(word) ||
           contains(
               " test tests check checks case cases assertion assertions example examples suite suites fail "
               "failed failing failure failures error errors pass passed passing skipped ignored total run "
               "ran out of in from and s ms seconds some all see above ",
               " " + std::string(word) + " ");
  };
  // TAP's `not ok 3 - test 3` is a check.
  const bool is_numbered =
      words.size() == 2 && is_number(words[1]) && !words[0].ends_with('s') && words[0] != "failed";
  return !is_numbered && std::ranges::all_of(words, is_filler);
}

/// The name that an emitted cell can rely on. Empty if there is none.
std::string killing_check_of(const CheckSummary& checks, const SuiteState& suite) {
  const auto is_fit = [&](const std::string& check) {
    return is_trusted(check, suite) && !is_summary(check);
  };
  if (checks.first_red_name.empty()) return "";
  if (is_fit(checks.first_red_name)) return checks.first_red_name;
  for (const std::string& check : checks.red_checks) {
    if (is_fit(check) && is_fit(without_details(check))) return without_details(check);
  }
  return "";
}

CellResult describe_cell(const Plan& plan, const Cell& cell) {
  const Mutation& mutation = *cell.mutation;
  CellResult result{.id = mutation.id,
                    .fixture = cell.fixture->path,
                    .name = mutation.name,
                    .file = mutation.edits.empty() ? "" : mutation.edits.front().file,
                    .expect_red = mutation.expect_red,
                    .build = mutation.build,
                    .command = mutation.command,
                    .note = mutation.note,
                    // A cell that cannot be run as written has no say in what is expected of it.
                    .expected = cell.mutant() != nullptr
                                    ? parse_verdict(mutation.expect).value_or(Verdict::Killed)
                                    : Verdict::Killed};
  for (const Edit& edit : mutation.edits)
    result.edits.push_back({edit.file, edit.find, edit.replace, edit.allow_multiple});
  if (cell.mutant() == nullptr) return result;
  const FileChange& first = cell.mutant()->changes.front();
  result.line = first.splices.front().first_line;
  result.diff = unified_diff(plan.whole_mutant(cell));
  if (const auto& origin = mutation.origin) {
    result.line = origin->line;
    result.origin = {origin->operator_name,
                     first.source->bytes.substr(origin->range.begin, origin->range.end - origin->range.begin),
                     origin->replacement, origin->function};
  }
  return result;
}

}  // namespace

RunState::RunState(const Plan& its_plan, unsigned workers)
    : plan(its_plan), cells(plan.cells.size()), suites(plan.suites.size()), unsteady_(plan.cells.size()) {
  const auto runnable =
      std::ranges::count_if(plan.cells, [](const Cell& c) { return c.selected && c.mutant() != nullptr; });
  jobs = static_cast<unsigned>(std::clamp<long>(runnable, 1, workers));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (const auto* problem = std::get_if<MutantProblem>(&plan.cells[i].resolved)) {
      cells[i].observation.obstacle = {reason_for(problem->kind), problem->message};
    } else {
      suites[plan.cells[i].suite].cells.push_back(i);
    }
  }
}

void RunState::note_baseline(std::size_t suite, MeasuredBaseline baseline) {
  for (const std::size_t cell : suites[suite].cells) {
    const Mutation& mutation = *plan.cells[cell].mutation;
    cells[cell].baseline = {baseline.result.failure, read_baseline(*baseline.transcript, mutation.expect_red,
                                                                   mutation.completion_marker)};
    cells[cell].baseline.checks.red_checks.clear();
  }
  baseline.result.timeline = baseline_frames_.admit(std::move(baseline.result.timeline));
  suites[suite].baseline = std::move(baseline);
}

void RunState::note_timelines(std::size_t cell, std::vector<Timeline> timelines) {
  const Grade grade = grade_of(cell);
  TimelineBudget& budget = grade.verdict == Verdict::Killed ? killed_frames_ : other_frames_;
  cells[cell].timeline =
      grade.trial < timelines.size() ? budget.admit(std::move(timelines[grade.trial])) : Timeline();
}

void RunState::note_unmutated(std::size_t suite, const TrialRecord& record, const std::string& conditions) {
  if (record.cancelled()) return;
  const std::scoped_lock lock(mutex_);
  SuiteState& state = suites[suite];
  ++state.unmutated_runs;
  if (record.green()) {
    state.baseline->wire.push_back(record.wire);
    return;
  }
  state.failed_unmutated = true;
  for (const std::string& check :
       read_run(*state.baseline->transcript, *record.transcript, "", "").red_checks)
    state.unsteady_checks.insert(without_details(check));
  for (const std::size_t cell : state.cells) {
    if (plan.cells[cell].mutation->killed_by == KilledBy::AnyCheck ||
        read(cell, record).checks.named == NamedCheck::Red)
      unsteady_[cell] = conditions;
  }
}

void RunState::note_text_checks(std::size_t suite, const std::vector<std::string>& red_checks) {
  const std::scoped_lock lock(mutex_);
  std::optional<std::set<std::string>>& known = suites[suite].text_checks;
  std::set<std::string>& names = known ? *known : known.emplace();
  std::ranges::transform(red_checks, std::inserter(names, names.end()), without_details);
}

Trial RunState::read(std::size_t cell, const TrialRecord& record) const {
  const Mutation& mutation = *plan.cells[cell].mutation;
  const Transcript& baseline = *suites[plan.cells[cell].suite].baseline->transcript;
  Trial trial{record.build,
              record.suite,
              read_run(baseline, *record.transcript, mutation.expect_red, mutation.completion_marker),
              record.suite.spun || record.looped,
              record.missed,
              record.is_cut && shows_failed_check(baseline, *record.transcript)};
  if (mutation.killed_by != KilledBy::AnyCheck || record.suite.kind != JobEnding::Kind::Exited ||
      record.suite.success()) {
    return trial;
  }
  if (record.outside_signal != 0) {
    // Whatever reported that process's end as a failure saw no assertion fail.
    trial.suite.status = {.signal = record.outside_signal};
    trial.checks.red_checks.clear();
  } else if (!cells[cell].is_switched && record.transcript->build_errors > baseline.build_errors) {
    // The command compiles too, as `make check` does.
    trial.build = record.suite;
  }
  return trial;
}

void RunState::assign_controls() {
  // Cells of one suite on the same lines are alike as controls, so one stands for all.
  using Spans = std::vector<std::tuple<const Source*, std::size_t, std::size_t>>;
  std::map<const Fixture*, std::map<std::pair<std::size_t, Spans>, std::size_t>> killed;
  std::vector<std::size_t> survivors;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Grade grade = grade_of(i);
    if (passed(grade) && cells[i].observation.reach == Reach::Unknown) survivors.push_back(i);
    if (grade.verdict != Verdict::Killed) continue;
    Spans place;
    for (const FileChange& change : plan.cells[i].mutant()->changes) {
      for (const Splice& splice : change.splices)
        place.emplace_back(change.source.get(), splice.first_line, splice.last_line);
    }
    killed[plan.cells[i].fixture].try_emplace({plan.cells[i].suite, std::move(place)}, i);
  }
  for (const std::size_t survivor : survivors) {
    CellState& state = cells[survivor];
    state.observation.evidence = Evidence::None;
    state.control.reset();
    for (const auto& [place, control] : killed[plan.cells[survivor].fixture]) {
      const Evidence evidence = evidence_from(plan.cells[control], plan.cells[survivor]);
      if (evidence <= state.observation.evidence) continue;
      state.observation.evidence = evidence;
      state.control = control;
    }
  }
}

Grade RunState::grade_of(std::size_t cell) const {
  Observation observation = cells[cell].observation;
  {
    const std::scoped_lock lock(mutex_);
    const bool is_named = plan.cells[cell].mutation->killed_by == KilledBy::NamedCheck;
    if (!observation.trials.empty()) {
      const SuiteState& suite = suites[plan.cells[cell].suite];
      if (is_named || !has_trusted_red_check(observation, suite)) observation.unsteady = unsteady_[cell];
      if (!is_named && !cells[cell].is_switched && rests_on_text_checks(observation, suite))
        observation.unsteady = "once the source's text changes, as a style check does";
    }
  }
  return grade(cells[cell].baseline, observation, expectation_of(cell));
}

Expectation RunState::expectation_of(std::size_t cell) const {
  const Mutation& mutation = *plan.cells[cell].mutation;
  return {.label = mutation.expect_red,
          .min_marks = plan.cells[cell].fixture->min_ticks,
          .any_check = mutation.killed_by == KilledBy::AnyCheck,
          .ignored = mutation.ignored};
}

bool RunState::is_kill(std::size_t cell, const Trial& trial) const {
  return grade(cells[cell].baseline, {.trials = {trial}}, expectation_of(cell)).verdict == Verdict::Killed;
}

bool RunState::is_steady(std::size_t suite) const {
  const std::scoped_lock lock(mutex_);
  return suites[suite].unmutated_runs > 0 && !suites[suite].failed_unmutated;
}

bool RunState::is_unrun(std::size_t cell) const {
  const Grade grade = grade_of(cell);
  return grade.verdict == Verdict::NotRun && grade.reason == Reason::None;
}

bool RunState::is_waiting(std::size_t cell) const {
  return is_unrun(cell) && suites[plan.cells[cell].suite].baseline;
}

bool RunState::withdraw_unsettled() {
  std::vector<const Cell*> unrun;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (is_unrun(cell)) unrun.push_back(&plan.cells[cell]);
  }
  bool any = false;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const Cell& own = plan.cells[cell];
    const auto could_control = [&](const Cell* other) {
      return evidence_from(*other, own) != Evidence::None;
    };
    cells[cell].observation.awaits_evidence =
        grade_of(cell).verdict == Verdict::Ungradable &&
        (own.mutation->expression || std::ranges::any_of(unrun, could_control));
    any = any || (own.selected && is_unrun(cell));
  }
  return any;
}

CellResult RunState::result_of(std::size_t cell) const {
  const CellState& state = cells[cell];
  const Grade grade = grade_of(cell);
  CellResult result = describe_cell(plan, plan.cells[cell]);
  result.verdict = grade.verdict;
  result.reason = grade.reason;
  result.why = grade.why;
  result.kills = grade.kills;
  result.runs = state.observation.trials.size();
  result.duration = state.duration;
  result.log = state.log;
  result.timeline = state.timeline;
  result.schedule = {state.explored.schedule};
  result.steps = state.explored.steps;
  if (result.origin) result.origin->switched = state.is_switched;
  if (plan.cells[cell].mutant() == nullptr || !suites[plan.cells[cell].suite].baseline) return result;

  const bool is_graded = passed(grade) || grade.verdict == Verdict::WrongRed;
  if (is_graded && !result.origin && state.baseline.checks.named == NamedCheck::Unseen) {
    result.why += note_on_unknown_name(plan.cells[cell].mutation->expect_red,
                                       suites[plan.cells[cell].suite].baseline->result.checks);
  }
  result.baseline_marks = state.baseline.checks.marks;
  if (result.log.empty()) result.log = suites[plan.cells[cell].suite].baseline->result.log;
  if (result.runs > 0 && grade.verdict != Verdict::NotRun &&
      state.observation.trials[grade.trial].build.success()) {
    result.marks = state.observation.trials[grade.trial].checks.marks;
    result.red_checks = state.observation.trials[grade.trial].checks.red_checks;
    if (result.origin)
      result.origin->killing_check =
          killing_check_of(state.observation.trials[grade.trial].checks, suites[plan.cells[cell].suite]);
  }
  if (passed(grade)) {
    result.wire = state.wire_changes;
    if (state.control && state.observation.reach == Reach::Unknown)
      result.control = plan.cells[*state.control].mutation->id;
  }
  return result;
}

std::vector<CellResult> RunState::results() const {
  std::set<std::size_t> shown;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!plan.cells[i].selected) continue;
    shown.insert(i);
    if (cells[i].control) shown.insert(*cells[i].control);
  }
  std::vector<CellResult> results;
  results.reserve(shown.size());
  for (const std::size_t i : shown) results.push_back(result_of(i));
  return results;
}

}  // namespace reproof
