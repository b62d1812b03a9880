// Where a suite builds outside the project, going by what it was seen to write.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/workspace/workspace.hpp"

namespace reproof {

/// The files that a trial left outside `known` and that a build made: all that a `build` wrote, but for logs
/// that it appended to, and of the command's files those that are compiled or resemble a target.
std::vector<fs::path> outside_build_outputs(const Observations& seen, const TrialSetup& setup,
                                            const std::vector<fs::path>& known);

/// The folders that hold `files`, as few and as narrow as can be. Those that share no folder below the home
/// folder, a temporary folder or one above `project` get one each.
std::vector<fs::path> folders_holding(const std::vector<fs::path>& files, const Project& project);

/// The top of the work tree, or the project's root where that top is the home folder or holds it.
fs::path work_folder(const Project& project);

/// Whether other projects and programs keep files in it too.
bool is_common_folder(const fs::path& folder, const Project& project);

/// Whether most of the words of one are the other's, as in a copy, a translation or an extract.
bool resembles(std::string_view text, std::string_view source);

/// For a NeedsInPlace.
std::string describe_outside_build(const fs::path& output);

}  // namespace reproof
