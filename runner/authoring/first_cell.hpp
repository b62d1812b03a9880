#pragma once

#include "runner/authoring/anchor.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// Not in a hidden folder, nor in one for foreign, generated or example code.
bool is_own_source(const fs::path& file);

/// By its name or a folder's, as `tests/a.c`, `a_test.go` and `a.spec.ts` are.
bool is_test_file(const fs::path& file);

/// A few negated guards that the suite is likely to notice, best first. None is in a file that seems to
/// delete, signal or start anything, since nobody chose them.
std::vector<NewCell> likely_cells(const fs::path& root, const std::vector<Language>& languages);

}  // namespace reproof::authoring
