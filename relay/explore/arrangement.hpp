#pragma once
// Makes schedules from a trace.

#include "relay/explore/calibration.hpp"
#include "relay/explore/races.hpp"

namespace reproof::explore {

/// A new order for the steps of a trace.
class Arrangement {
 public:
  Arrangement(const Trace& trace, const Calibration& calibration);

  /// The first steps go as they did. Call it first.
  Arrangement& keep(size_t count);
  /// A step that has its place already keeps it.
  Arrangement& add(size_t step, Entry::Role role = Entry::Role::Ordered);
  /// Follows `keep(race.first)`: the second step goes before the first.
  Arrangement& reverse(const Race& race);
  /// For the step that was added last.
  Arrangement& with(Fault fault);

  /// The steps that have no place yet come later, with no fault.
  Schedule finish();
  /// The step of each entry.
  [[nodiscard]] const std::vector<size_t>& steps() const { return steps_; }

 private:
  const Trace& trace_;
  const Calibration& calibration_;
  Schedule schedule_;
  std::vector<size_t> steps_;
  std::vector<size_t> entry_of_;
  size_t kept_ = 0;
};

/// Runs the whole trace again, and puts up with traffic that has no bearing on it. Its entries are the steps.
Schedule replay_schedule(const Trace& trace, const Calibration& calibration);

}  // namespace reproof::explore
