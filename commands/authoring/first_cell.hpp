#pragma once

#include "commands/authoring/anchor.hpp"
#include "project/toolchains/toolchain.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// Not side code, nor in a folder that builds or documents usually go in.
bool is_own_source(const fs::path& file);

/// Wider than `is_test_file`, since a mutant of a test would pass for a proof.
bool may_be_test(const fs::path& file);

/// A few negated guards that the suite is likely to notice, best first. None is in a file that seems to
/// delete, signal or start anything, since nobody chose them.
std::vector<NewCell> likely_cells(const fs::path& root, const std::vector<SourceLanguage>& languages);

/// A fixture with no cells. Its "suite" covers the project's test files.
std::string render_first_fixture(const fs::path& root, const Toolchain& toolchain);

}  // namespace reproof::authoring
