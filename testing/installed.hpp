#pragma once
// What scripts/setup installs for tests. If something is missing, these print "not run" and how to install
// it, or throw that when REPROOF_REQUIRE_ALL=1.

#include <filesystem>
#include <string>
#include <vector>

namespace reproof::testing {

bool have(const std::vector<std::string>& programs);
bool have_npm_package(const std::string& name);

/// Where scripts/setup installs from npm.
std::filesystem::path node_modules();

}  // namespace reproof::testing
