#pragma once

#include "mutator/generate/switch_table.hpp"
#include "runner/schedule/test_groups.hpp"
#include "runner/schedule/scheduler.hpp"

namespace reproof {

/// What a green probe of a whole suite showed.
struct WholeProbe {
  std::string output;
  Milliseconds duration{0};
  std::vector<scan::SlotReading> readings;
};

/// Splits a suite whose schemata are built, and probes each part in a sealed scene, so that none of those
/// that pass needs to write outside its workspace. In the suite's order; empty if it cannot be split.
std::vector<TestGroup> probe_parts(const Trials& trials, std::size_t suite, const WholeProbe& whole);

}  // namespace reproof
