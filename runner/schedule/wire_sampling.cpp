#include "runner/schedule/wire_sampling.hpp"

namespace reproof {
namespace {

class WireSampling {
 public:
  explicit WireSampling(Trials& trials) : trials_(trials) {}

  void run() {
    for (std::size_t cell = 0; cell < trials_.plan.cells.size(); ++cell) {
      if (!trials_.plan.cells[cell].selected || trials_.plan.cells[cell].mutation->generated ||
          !passed(trials_.state_.grade_of(cell)))
        continue;
      trials_.state_.cells[cell].wire_changes = confirmed_wire_changes(cell);
    }
  }

 private:
  /// Samples both sides again for as long as a difference holds, so that a tally that merely varies drops
  /// out.
  std::vector<WireChange> confirmed_wire_changes(std::size_t cell) {
    const std::size_t suite = trials_.plan.cells[cell].suite;
    const std::vector<WireSample>& unmutated = trials_.state_.suites[suite].baseline->wire;
    std::vector<WireSample> mutated{trials_.state_.cells[cell].wire};
    const unsigned jobs = trials_.runs_alone(suite) ? 1 : trials_.jobs;
    for (;;) {
      std::vector<WireChange> changes = compare_wire(unmutated, mutated);
      const std::vector<Side> wanted = next_wire_samples(unmutated.size(), mutated.size(), jobs);
      if (changes.empty() || wanted.empty()) return changes;

      std::vector<std::optional<WireSample>> samples(wanted.size());
      run_in_parallel(wanted.size(), jobs, [&](unsigned worker, std::size_t i) {
        samples[i] = sample_wire(worker, cell, wanted[i]);
      });
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (!samples[i]) return {};
        if (wanted[i] == Side::Mutant) mutated.push_back(std::move(*samples[i]));
      }
    }
  }

  std::optional<WireSample> sample_wire(unsigned worker, std::size_t cell, Side side) {
    if (side == Side::Baseline) {
      const bool green = trials_.try_unmutated(worker, trials_.plan.cells[cell].suite, "now and then");
      return green ? std::optional(WireSample()) : std::nullopt;
    }
    if (trials_.stopped()) return std::nullopt;
    CellLog log;
    trials_.progress.started(worker, "wire tallies of " + trials_.plan.cells[cell].mutation->name);
    TrialRecord record = trials_.run_mutant(worker, cell, log);
    trials_.progress.finished(worker, outcome_of(record));
    // A mutant that passed once and fails now is flaky, and its grade must say so.
    if (!record.green() && !record.cancelled()) {
      const std::scoped_lock lock(late_trials_);
      trials_.state_.cells[cell].observation.trials.push_back(trials_.state_.read(cell, record));
    }
    return record.green() ? std::optional(std::move(record.wire)) : std::nullopt;
  }

  Trials& trials_;
  std::mutex late_trials_;
};

}  // namespace

void gather_wire_evidence(Trials& trials) { WireSampling(trials).run(); }

}  // namespace reproof
