#pragma once
// One step of a script in a package.json. What is not known to be needless stays, since a test may depend on
// it.

#include <string>

namespace reproof {

/// As `cd` and `export` do, so that it cannot be parted from the steps after it.
bool changes_the_shell(const std::string& step);

/// A linter, a formatter or a report on coverage.
bool only_inspects(const std::string& step);

/// The step as one run of the tests, without coverage. Empty if it starts no runner that is known.
std::string runner_line(const std::string& step);

}  // namespace reproof
