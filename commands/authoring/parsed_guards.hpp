#pragma once

#include <vector>

#include "commands/authoring/guards.hpp"
#include "mutator/edit/source_text.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// The guards of a file, in order: from the language's own parser where a scan uses one that needs no
/// configured build, and else from tokens. Throws if that parser fails.
std::vector<Guard> guards_of(const fs::path& root, const SourceText& source, SourceLanguage language);

}  // namespace reproof::authoring
