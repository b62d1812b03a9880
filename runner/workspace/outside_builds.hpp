#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runner/workspace/source_file.hpp"

namespace reproof {

/// The words of a shell line that could be paths, with `~`, `$NAME` and `${NAME}` expanded.
std::vector<std::string> path_words(std::string_view line);

/// An object, archive or program written since `since` in a folder that `lines` name, or that a link in
/// `root` points to, and that lies in none of `covered`.
std::optional<fs::path> find_outside_artefact(const std::vector<std::string>& lines, const fs::path& root,
                                              const std::vector<fs::path>& covered, FileTime since);

}  // namespace reproof
