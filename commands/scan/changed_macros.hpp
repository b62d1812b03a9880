#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/git/changed_lines.hpp"

namespace reproof {

/// By file, the lines of `files` that use a C or C++ macro which may hold a guard, and whose definition has
/// changed or uses such a macro. It goes by names alone, since it decides what is parsed.
std::map<std::string, std::set<std::size_t>> uses_of_changed_macros(const Project& project,
                                                                    const ChangedLines& changed,
                                                                    const std::vector<std::string>& files);

}  // namespace reproof
