#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/plan/run_options.hpp"

namespace reproof {

/// All that bears on verdicts apart from the tree: a short value for each of "the commands", "--repeat" and
/// so on. The number of jobs, the deadline and the machine have no part in it.
using Settings = std::map<std::string, std::string>;

Settings settings_of(const std::vector<const Fixture*>& fixtures, const RunOptions& options);

}  // namespace reproof
