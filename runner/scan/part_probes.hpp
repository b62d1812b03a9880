#pragma once

#include "runner/scan/parts.hpp"
#include "runner/trials.hpp"

namespace reproof {

/// Splits a suite whose schemata are built, and probes each part. `output` and `duration` are of a green run
/// of the whole. In the suite's order; nothing if it cannot be split, in which case no test has run.
std::optional<std::vector<Part>> probe_parts(const Trials& trials, std::size_t suite, std::string_view output,
                                             Milliseconds duration);

}  // namespace reproof
