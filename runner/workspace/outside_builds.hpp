#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "project/source_file.hpp"

namespace reproof {

/// The words of a shell line that could be paths, with `~`, `$NAME` and `${NAME}` expanded.
std::vector<std::string> path_words(std::string_view line);

/// A build's output written since `since`, in none of `covered`: a program or object that `lines` name, or
/// any file but a log in a folder that they name or that a link in `root` points to.
std::optional<fs::path> find_outside_artefact(const std::vector<std::string>& lines, const fs::path& root,
                                              const std::vector<fs::path>& covered, FileTime since);

}  // namespace reproof
