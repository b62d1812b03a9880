#pragma once
// What scripts/setup installs for tests. If something is missing, the test is skipped.

#include <filesystem>
#include <string>
#include <vector>

namespace reproof::testing {

/// Makes the running test count as skipped, and returns false. With REPROOF_REQUIRE_ALL=1 it throws instead.
bool skip(const std::string& why);

bool has_skipped();

bool have(const std::vector<std::string>& programs);
/// Also puts the Go of scripts/setup on this process's PATH.
bool have_go();
bool have_npm_package(const std::string& name);

/// Where scripts/setup installs from npm.
std::filesystem::path node_modules();

}  // namespace reproof::testing
