#pragma once

#include <functional>

#include "mutator/candidate.hpp"
#include "mutator/languages/c/compile_database.hpp"
#include "project/project.hpp"

namespace reproof {

/// Parses, in parallel, the units that are wanted files, and for each wanted header as few others as will
/// show it. `use` gets each view of a wanted file, from several threads. Returns the files that no unit
/// holds.
std::vector<std::string> parse_units(const Project& project, const std::vector<scan::Unit>& units,
                                const std::vector<std::shared_ptr<const Source>>& wanted, unsigned jobs,
                                const std::function<void(const scan::Syntax&)>& use);

/// Gives each candidate the project's own units that may include its file.
void find_includers(const Project& project, const std::vector<scan::Unit>& units, Sources& sources,
                    std::vector<scan::Candidate>& candidates);

}  // namespace reproof
