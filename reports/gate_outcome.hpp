#pragma once

#include "reports/result.hpp"

namespace reproof {

struct GateOutcome {
  ExitCode code = ExitCode::Ok;
  /// "The gate fails: 1 new finding."
  std::string sentence;
};

/// The pass rule, from nothing but a gate's report: of a whole run, of one shard or of merged shards.
GateOutcome gate_outcome(const Report& report);

}  // namespace reproof
