#pragma once

#include "runner/schedule/scheduler.hpp"

namespace reproof {

/// Builds once with each generated mutant behind a switch, probes, and runs those that the probes leave open.
/// A cell that cannot be graded this way is left waiting, for a build of its own.
void try_schemata(Trials& trials);

}  // namespace reproof
