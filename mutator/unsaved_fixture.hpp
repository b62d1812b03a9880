#pragma once

#include "mutator/fixture.hpp"

namespace reproof {

/// `inspect_fixture` for a text that need not be on disk. `path` is the fixture's name from the root.
FixtureInspection inspect_fixture_text(const std::string& path, const std::string& text,
                                       const FixtureDefaults& defaults = {});

}  // namespace reproof
