#include "reports/gate_outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/cut_wording.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

struct Counts {
  std::size_t ran = 0;
  std::size_t killed = 0;
  std::size_t not_run = 0;
  // Findings, without the cells behind a red baseline.
  std::size_t fresh = 0;
  std::size_t inherited = 0;
  std::size_t unmeasured = 0;
  // Cells behind a red baseline.
  std::size_t blocked = 0;
  std::size_t blocked_at_base_too = 0;
};

Counts counts_of(const Report& report) {
  Counts counts{.killed = count(report, Verdict::Killed)};
  for (const CellResult& cell : report.cells) {
    if (cell.runs > 0 && cell.verdict != Verdict::NotRun) ++counts.ran;
    if (!is_finding(cell)) continue;
    const bool is_inherited = cell.attribution == Attribution::Inherited;
    if (cell.reason == Reason::RedBaseline) {
      ++(is_inherited ? counts.blocked_at_base_too : counts.blocked);
    } else if (cell.verdict == Verdict::NotRun) {
      ++counts.not_run;
    } else if (is_inherited) {
      ++counts.inherited;
    } else {
      ++(cell.attribution == Attribution::New ? counts.fresh : counts.unmeasured);
    }
  }
  return counts;
}

/// Whether a kill in another shard may yet meet the rule that something is killed.
bool has_cells_elsewhere(const Report& report) {
  return report.shard && report.shard->total > report.cells.size();
}

std::vector<std::string> failures_of(const Report& report, const Counts& counts) {
  std::vector<std::string> failures;
  if (report.cut != EarlyEnd::None) failures.emplace_back(describe(report.cut));
  if (report.gate && !report.gate->faults.empty())
    failures.push_back(counted(report.gate->faults.size(), "fault") + " in the fixtures");
  if (counts.blocked > 0) {
    failures.push_back(counted(counts.blocked, "cell") +
                       " behind a red baseline that base is not shown to share");
  }
  if (counts.fresh > 0) failures.push_back(counted(counts.fresh, "new finding"));
  if (counts.unmeasured > 0)
    failures.push_back(counted(counts.unmeasured, "finding") + " that could not be measured at base");
  if (counts.not_run > 0) failures.push_back(counted(counts.not_run, "cell") + " not run");
  if (counts.ran > 0 && counts.killed == 0 && report.cut == EarlyEnd::None && !has_cells_elsewhere(report))
    failures.push_back(counted(counts.ran, "cell") + " ran and none was killed");
  return failures;
}

std::string grounds_for_pass(const Report& report, const Counts& counts) {
  if (report.cells.empty()) {
    if (has_cells_elsewhere(report))
      return fmt::format("shard {}/{} is empty", report.shard->index, report.shard->count);
    return report.gate && !report.gate->proof_changes.empty()
               ? "the change removes proofs, and touches no fixture that is left"
               : "the change touches no fixture";
  }
  std::vector<std::string> grounds{counts.ran == 0 && counts.killed == 0
                                       ? "no cell could run, as at base"
                                       : counted(counts.killed, "cell") + " killed"};
  if (counts.inherited > 0) grounds.push_back(counted(counts.inherited, "finding") + " inherited from base");
  if (counts.blocked_at_base_too > 0)
    grounds.push_back(counted(counts.blocked_at_base_too, "cell") +
                      " behind a baseline that is red at base too");
  if (counts.ran > 0 && counts.killed == 0)
    grounds.emplace_back("`reproof merge` fails the gate unless another shard has a kill");
  return join(grounds, "; ");
}

}  // namespace

GateOutcome gate_outcome(const Report& report) {
  const Counts counts = counts_of(report);
  const std::vector<std::string> failures = failures_of(report, counts);
  if (failures.empty()) return {ExitCode::Ok, "The gate passes: " + grounds_for_pass(report, counts) + "."};
  const ExitCode code = report.cut == EarlyEnd::TreeUnsafe ? ExitCode::TreeUnsafe
                        : counts.blocked > 0               ? ExitCode::RedBaseline
                        : report.cut == EarlyEnd::Deadline ? ExitCode::Deadline
                                                           : ExitCode::Finding;
  return {code, "The gate fails: " + join(failures, "; ") + "."};
}

}  // namespace reproof
