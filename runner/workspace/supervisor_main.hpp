#pragma once

#include <optional>

namespace reproof {

/// A program that uses the runner calls this first. If it was started as a supervisor, this does that work
/// and returns the exit code.
std::optional<int> run_as_supervisor(int argc, char** argv);

}  // namespace reproof
