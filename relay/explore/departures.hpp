#pragma once
// How a run departs from the plain order.

#include "relay/explore/arrangement.hpp"

namespace reproof::explore {

/// For each step, the entry of `plain` that is the same request; or `none`.
std::vector<size_t> plain_places(const Trace& trace, const Schedule& plain);

/// The pairs of conflicting steps that have changed places, and more for each fault.
size_t distance_from(const Schedule& plain, const Trace& trace);

/// Schedules that each undo some of the trace's changes, the boldest first.
std::vector<Schedule> simpler_schedules(const Trace& trace, const Schedule& plain,
                                        const Calibration& calibration);

/// A step, for people.
struct ShownStep {
  /// Counts from 1, those first that take part in a change.
  size_t client = 0;
  std::string text;
  /// "moved ahead of client 1's SET", "the reply is lost", or nothing.
  std::string note;
  /// It helps to understand the failure.
  bool matters = false;
};

std::vector<ShownStep> shown_steps(const Trace& trace, const Schedule& plain);

/// With the clients and the steps that matter in `failing`.
std::vector<ShownStep> shown_beside(const Trace& passing, const Trace& failing, const Schedule& plain);

/// The steps that matter, in columns.
std::vector<std::string> step_lines(const std::vector<ShownStep>& steps);

}  // namespace reproof::explore
