#pragma once

#include "runner/schedule/trial_record.hpp"
#include "support/cell_log.hpp"

namespace reproof {

/// Makes the trials that a Scheduler asks for. Several workers may call it at once.
///
/// A run has several, the quickest first, and each gets the cells that still wait. So one that spares a
/// mutant its own build or process need settle only the clear cases, and gives the others back as
/// `passed_on`.
class Executor {
 public:
  virtual ~Executor() = default;

  [[nodiscard]] virtual bool takes(std::size_t /*cell*/) const { return true; }

  virtual TrialRecord run_unmutated(unsigned worker, std::size_t suite, CellLog& log) = 0;
  /// `follow_up` may be empty, and is for a cell with a named check.
  virtual TrialRecord run_mutant(unsigned worker, std::size_t cell, CellLog& log,
                                 const FollowUp& follow_up) = 0;

  /// Whether the last mutant left files where the next trial will see them.
  virtual bool has_leftovers() = 0;

  /// Returns where the user finds it.
  virtual std::string keep_log(const CellLog& log, const std::string& name) = 0;
};

/// Time and the request to stop, as the policy sees them.
class RunClock {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  virtual ~RunClock() = default;

  [[nodiscard]] virtual Moment now() const = 0;
  /// Nothing if there is no deadline.
  [[nodiscard]] virtual std::optional<Moment::duration> time_left() const = 0;
  [[nodiscard]] virtual bool was_signalled() const = 0;

  [[nodiscard]] bool stopped() const {
    return was_signalled() || time_left().value_or(Moment::duration::max()).count() <= 0;
  }
};

}  // namespace reproof
