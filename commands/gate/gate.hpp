#pragma once

#include "runner/run.hpp"

namespace reproof {

struct GateOptions {
  /// Revisions as the user wrote them. With no base, `all` must be set and nothing is inherited.
  std::optional<std::string> base;
  std::optional<std::string> head;
  /// Every fixture, touched or not.
  bool all = false;
  /// For fixtures that have none.
  std::string setup;
  FixtureDefaults defaults;
  RunOptions run;
};

/// Grades the fixtures that a change touches, and measures the findings again on a clean checkout of base.
Report run_gate(const Project& project, const GateOptions& options, Progress& progress);

struct GateShards {
  std::vector<std::size_t> with_cells;
  /// They fail the gate even if no shard has a cell.
  std::vector<std::string> faults;
};

/// Builds and runs nothing.
GateShards list_gate_shards(const Project& project, const GateOptions& options, std::size_t count,
                            Progress& progress);

}  // namespace reproof
