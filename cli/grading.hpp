#pragma once
// What the commands that grade cells share.

#include "cli/command.hpp"
#include "runner/run.hpp"

namespace reproof::cli {

inline constexpr long long most_count = 1'000'000'000;

/// `own`, then the options that `trial_options` reads: those of any command that runs a cell.
std::vector<Option> with_trial_options(std::vector<Option> own);

RunOptions trial_options(const Arguments& arguments);

/// `own`, then the options that `run_options` and `grade_and_report` read.
std::vector<Option> with_grading_options(std::vector<Option> own);

/// The earlier of `--deadline` and the end of `--budget`.
StopTime deadline_option(const Arguments& arguments);

RunOptions run_options(const Arguments& arguments);

/// Those of `names` that were given, with their values, to append to a shell line.
std::string as_given(const Arguments& arguments, std::initializer_list<const char*> names);

/// The same for a flag that takes no value.
std::string flag_as_given(const Arguments& arguments, const std::string& name);

/// Shows the progress of `grade`, then prints and writes its report.
ExitCode grade_and_report(const Arguments& arguments, const std::function<Report(Progress&)>& grade);

}  // namespace reproof::cli
