#pragma once
// What a request leaves out comes from the project's fixtures and from the change.

#include "commands/regress/regress.hpp"

namespace reproof::regress {

/// Fills in the suite's lines and the test files, and says what it chose. Throws an Error if it cannot tell.
Request with_defaults(const Project& project, Request request, Progress& progress);

}  // namespace reproof::regress
