#pragma once
// The few grading options of the commands that try a cell out and write no report.

#include "cli/command.hpp"
#include "runner/run.hpp"

namespace reproof::cli {

std::vector<Option> with_trial_options(std::vector<Option> own);

RunOptions trial_options(const Arguments& arguments);

}  // namespace reproof::cli
