#pragma once
// What scripts/setup installs for tests. If something is missing, the test is skipped.

#include <filesystem>
#include <string>
#include <vector>

namespace reproof::testing {

/// Makes the running test count as skipped, and returns false. With REPROOF_REQUIRE_ALL=1 it throws instead.
bool skip(const std::string& why);

/// The same for what scripts/setup does not install, and REPROOF_REQUIRE_ALL therefore does not ask for.
bool skip_optional(const std::string& why);

bool has_skipped();

bool have(const std::vector<std::string>& programs);
bool have_npm_package(const std::string& name);

/// Where scripts/setup installs from npm.
std::filesystem::path node_modules();

}  // namespace reproof::testing
