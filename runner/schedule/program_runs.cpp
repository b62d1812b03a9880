#include "runner/schedule/program_runs.hpp"

#include <algorithm>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// A line is one argument of the shell.
constexpr std::size_t longest_line = 100'000;

/// Nothing if the switch was lost, or the run was cut.
std::optional<WholeProbe> probe_program(const ProbeLine& probe_line, unsigned worker, const std::string& line,
                                        std::size_t slots, TrialRecord& record) {
  constexpr std::size_t most_output = 16 << 20;
  std::string output;
  const auto keep = [&](std::string_view chunk) {
    if (output.size() < most_output) output += chunk;
  };
  record = probe_line(worker, {.line = line, .tap = keep});
  auto readings = scan::read_probing_table(record.table, slots);
  if (!readings || record.suite.kind != JobEnding::Kind::Exited) return std::nullopt;
  return WholeProbe{std::move(output), record.suite.duration, std::move(*readings)};
}

std::vector<bool> slots_that_differed(const WholeProbe& probe) {
  std::vector<bool> differed;
  differed.reserve(probe.readings.size());
  for (const scan::SlotReading& reading : probe.readings) differed.push_back(reading.differed > 0);
  return differed;
}

}  // namespace

ProgramRuns::ProgramRuns(const ProgramRecorder& recorder, std::size_t slots, const ProbeLine& probe_line,
                         unsigned jobs, Progress& progress, std::vector<TestGroup>& groups)
    : keeps_order_(recorder.launcher().keeps_order) {
  constexpr Milliseconds worth_splitting(250);
  std::optional<WholeProbe> whole;
  progress.expect(1, 1);
  const TrialRecord recorded = run_as_step(progress, 0, "probe that records the test programs", [&] {
    TrialRecord record;
    whole = probe_program(probe_line, 0, recorder.line(), slots, record);
    return record;
  });
  if (!whole || !recorded.green()) return;

  const std::vector<TestProgram> found = recorder.programs(whole->output);
  std::vector<std::optional<WholeProbe>> slow(found.size());
  programs_.resize(found.size());
  run_in_parallel(found.size(), keeps_order_ ? 1 : jobs, [&](unsigned worker, std::size_t i) {
    TrialRecord record;
    auto probe = probe_program(probe_line, worker, found[i].line, slots, record);
    const bool names_checks = !passed_checks(*record.transcript).empty();
    // One that fails by itself has not run as it does in the command, so it may see any mutant.
    const bool has_run = probe && record.green();
    programs_[i] = {found[i].line,
                    record.suite.duration,
                    record.suite.cpu,
                    has_run ? slots_that_differed(*probe) : std::vector(slots, true),
                    record.green(),
                    names_checks,
                    keeps_order_ && found[i].copy.empty()};
    if (record.green() && record.suite.duration > worth_splitting) slow[i] = std::move(probe);
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!slow[i]) continue;
    std::ranges::move(probe_groups(found[i].line, *slow[i], probe_line, jobs, progress),
                      std::back_inserter(groups));
  }
  is_complete_ = !recorder.launcher().ran_others(found, whole->output);
  if (!keeps_order_) std::ranges::sort(programs_, {}, &Program::duration);
}

std::vector<ProgramRuns::Program> ProgramRuns::steps_for(std::size_t slot) const {
  std::vector<Program> steps;
  for (const Program& program : programs_) {
    const bool follows = program.is_in_order && !steps.empty() && steps.back().is_in_order;
    if (!program.is_green || (!follows && !program.sees[slot])) continue;
    if (!follows) steps.push_back({.line = "true", .names_checks = true, .is_in_order = program.is_in_order});
    Program& step = steps.back();
    step.line += " && (" + program.line + ")";
    step.names_checks = step.names_checks && (program.names_checks || !program.sees[slot]);
    step.duration += program.duration;
    step.cpu += program.cpu;
    if (step.line.size() > longest_line) return {};
  }
  return steps;
}

std::string ProgramRuns::control_line() const {
  std::vector<std::string> lines;
  for (const Program& program : programs_) {
    if (!program.is_green) return "";
    lines.push_back("(" + program.line + ")");
  }
  const std::string line = join(lines, " && ");
  return is_complete_ && line.size() <= longest_line ? line : "";
}

TrialRecord ProgramRuns::run(std::size_t slot, const TestRun& how, const RunTests& run_tests,
                             const StatedLimits& stated, Milliseconds time_limit) const {
  if (!how.line.empty()) return run_tests(how);
  std::optional<TrialRecord> passed;
  std::optional<TrialRecord> hang;
  for (const Program& step : steps_for(slot)) {
    TrialRecord record =
        run_tests({.line = step.line,
                   .cpu_limit = how.has_full_time ? Milliseconds(0) : cpu_limit(stated, step.cpu),
                   .has_full_time = how.has_full_time,
                   .extra_time = any_check_limits(stated, {.test = step.duration}).test - time_limit});
    const bool has_exited = record.suite.kind == JobEnding::Kind::Exited;
    if (record.suite.success() && !record.lost_switch) {
      if (!record.missed) passed = std::move(record);
    } else if (record.suite.kind == JobEnding::Kind::TimedOut && !keeps_order_ &&
               read_baseline(*record.transcript, "", "").red_checks.empty()) {
      // The command runs the others beside it, and one of them may fail.
      if (!hang) hang = std::move(record);
      if (how.has_full_time) break;
    } else {
      return has_exited && !step.names_checks ? run_tests(how) : record;
    }
  }
  if (hang) return std::move(*hang);
  const auto is_left_out = [&](const Program& program) { return !program.is_green && program.sees[slot]; };
  if (passed && is_complete_ && std::ranges::none_of(programs_, is_left_out)) return std::move(*passed);
  return run_tests(how);
}

}  // namespace reproof
