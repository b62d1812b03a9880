#pragma once

#include <functional>

#include "mutator/generate/language.hpp"
#include "mutator/languages/c/compile_database.hpp"
#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// Parses, in parallel, the units that are wanted files, and for each wanted header as few others as will
/// show it. `use` gets each view of a wanted file, from several threads. Returns the files that no unit
/// holds.
std::vector<std::string> parse_units(const ParseRequest& request, const std::vector<Unit>& units,
                                     const std::function<void(const Syntax&)>& use);

/// Gives each candidate the project's own units that may include its file.
void find_includers(const Project& project, const std::vector<Unit>& units, Sources& sources,
                    std::vector<Candidate>& candidates);

}  // namespace reproof::scan
