#pragma once
// The code that runs inside a suite's tests, and how it gets there without a change to the project.

#include <string>
#include <string_view>

#include "support/environment.hpp"
#include "support/files.hpp"

namespace reproof {

/// A suite's shell line, and the variables that it gets beside those of this process.
struct SuiteLaunch {
  std::string line;
  Environment variables;
};

/// Writes the plug-ins to `folder`, which the suite must be able to write, and has `launch` load them.
/// A further call for one folder empties its results.
void attach_plugins(const fs::path& folder, const fs::path& root, SuiteLaunch& launch);

/// Where the plug-ins in `folder` append their results.
fs::path plugin_results(const fs::path& folder);

/// Has go test name the tests that pass.
void make_go_verbose(SuiteLaunch& launch);

/// Has CTest show the output of a test that fails, which gives the failure's cause and message.
void make_ctest_explain(SuiteLaunch& launch);

}  // namespace reproof
