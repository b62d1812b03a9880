#pragma once

#include <string>

namespace reproof {

/// Whether `discover_fixtures` takes a file of this name, from the project's root, for a fixture.
bool is_fixture_path(const std::string& file);

}  // namespace reproof
