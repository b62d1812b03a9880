#pragma once
// Which of a project's files a verdict may depend on, for telling whether two runs met the same tree.

#include <map>
#include <string>
#include <vector>

#include "runner/plan/plan.hpp"
#include "project/project.hpp"

namespace reproof {

/// A digest of what no commit vouches for: the uncommitted files, or without git all of them. It is the same
/// on every machine, so logs, JSON reports and what a build makes are left out.
std::string digest_work(const Project& project);

/// By path from the root, a value that changes whenever the file is written, even if the edit is undone.
using FileStamps = std::map<std::string, std::string>;

/// Leaves out logs, JSON reports and build folders, but for their configuration. `in_place`: the run itself
/// rewrites the targets, which therefore count by their content, and compiled files, which do not count.
FileStamps stamp_files(const Project& project, const Plan& plan, bool in_place);

/// The files added, changed or removed, but for those at or below one of `written`.
std::vector<std::string> changed_files(const FileStamps& before, const FileStamps& now,
                                       const std::vector<std::string>& written);

/// The files and folders that git ignores and that hold one of `files`. A folder ends with a slash.
std::vector<std::string> ignored_holders(const Project& project, const std::vector<std::string>& files);

}  // namespace reproof
