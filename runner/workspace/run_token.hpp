#pragma once

#include <string>

#include "runner/supervisor/job.hpp"

namespace reproof {

/// A random word that marks the processes of one run.
std::string new_run_token();

/// What every child of a run gets on top of the runner's environment.
Environment run_environment(const std::string& token);

/// Kills the processes that carry the token, with their descendants, and waits until they are gone. This is
/// for a run whose supervisor is dead.
void end_processes_of_run(const std::string& token);

}  // namespace reproof
