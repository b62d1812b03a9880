#pragma once
// Which of a project's files a verdict may depend on, for telling whether two runs met the same tree.

#include <map>
#include <string>
#include <vector>

#include "project/project.hpp"

namespace reproof {

/// A digest of what no commit vouches for: the uncommitted files, or without git all of them. It is the same
/// on every machine, so logs, JSON reports and what a build makes are left out.
std::string digest_work(const Project& project);

/// By path from the root, a value that changes whenever the file is written, even if the edit is undone.
using FileStamps = std::map<std::string, std::string>;

/// A log, a job's output or an editor's file, by its path from the project's root.
bool is_scratch_file(const fs::path& file);

/// Of those of `files` that are regular files or lead to one.
FileStamps stamp_files(const Project& project, const std::vector<std::string>& files);

inline bool is_stamp_of_empty_file(const std::string& stamp) { return stamp.starts_with("0 "); }

enum class CompiledFiles { Stamped, LeftOut };

/// Of the whole tree but for logs, JSON reports and build folders, of which only the configuration counts.
FileStamps stamp_inputs(const Project& project, CompiledFiles compiled);

/// The files added, changed or removed, but for a job's output and those at or below one of `written`.
std::vector<std::string> changed_files(const FileStamps& before, const FileStamps& now,
                                       const std::vector<std::string>& written);

/// The files and folders that git ignores and that hold one of `files`. A folder ends with a slash.
std::vector<std::string> ignored_holders(const Project& project, const std::vector<std::string>& files);

}  // namespace reproof
