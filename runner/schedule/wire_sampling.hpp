#pragma once

#include "runner/schedule/scheduler.hpp"

namespace reproof {

/// Gives each written cell that passed the wire tallies that its mutant steadily moves.
void gather_wire_evidence(Trials& trials);

}  // namespace reproof
