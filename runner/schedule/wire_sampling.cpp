#include "runner/schedule/scheduler.hpp"
#include "support/parallel.hpp"

namespace reproof {

void Scheduler::gather_wire_evidence() {
  for (std::size_t i = 0; i < plan_.cells.size(); ++i) {
    const Cell& cell = plan_.cells[i];
    if (cell.selected && cell.mutation->killed_by == KilledBy::NamedCheck && passed(state_.grade_of(i)))
      state_.cells[i].wire_changes = confirmed_wire_changes(i);
  }
}

/// Samples both sides again for as long as a difference holds, so that a tally that merely varies drops out.
std::vector<WireChange> Scheduler::confirmed_wire_changes(std::size_t cell) {
  const std::size_t suite = plan_.cells[cell].suite;
  const std::vector<WireSample>& unmutated = state_.suites[suite].baseline->wire;
  std::vector<WireSample> mutated{state_.cells[cell].wire};
  std::mutex mutex;
  const auto sample_mutant = [&](unsigned worker) {
    if (clock_.stopped()) return false;
    CellLog log;
    TrialRecord record = run_as_step(progress_, worker, "wire tallies of " + plan_.cells[cell].mutation->name,
                                     [&] { return executor_.run_mutant(worker, cell, log, {}); });
    const std::scoped_lock lock(mutex);
    if (record.green()) {
      mutated.push_back(std::move(record.wire));
    } else if (!record.cancelled()) {
      // A mutant that passed once and fails now is flaky, and its grade must say so.
      state_.cells[cell].observation.trials.push_back(state_.read(cell, record));
    }
    return record.green();
  };
  for (std::atomic<bool> is_green = true; is_green;) {
    std::vector<WireChange> changes = compare_wire(unmutated, mutated);
    const std::vector<Side> wanted =
        next_wire_samples(unmutated.size(), mutated.size(), state_.jobs_for(suite));
    if (changes.empty() || wanted.empty()) return changes;
    run_in_parallel(wanted.size(), state_.jobs_for(suite), [&](unsigned worker, std::size_t i) {
      if (!(wanted[i] == Side::Mutant ? sample_mutant(worker) : try_unmutated(worker, suite, "now and then")))
        is_green = false;
    });
  }
  return {};
}

}  // namespace reproof
