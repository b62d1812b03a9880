#pragma once
// How JavaScript runtimes and test runners say that a file did not load.

#include <string_view>

namespace reproof::output {

/// True for a result that is named after a script, such as `/p/a.test.js (3ms)`.
bool names_a_script(std::string_view name);

/// Vitest's `a.test.ts [ a.test.ts ]`, which failed outside all of its tests.
bool is_failed_vitest_file(std::string_view name);

/// True if this line, in the details of a failure, shows that a module did not load.
bool is_load_error(std::string_view line);

/// The same for the error that ended a script. There a SyntaxError is taken to be in the source.
bool is_fatal_load_error(std::string_view line);

}  // namespace reproof::output
