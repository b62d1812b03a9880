#pragma once

#include <functional>

#include "mutator/generate/language.hpp"
#include "mutator/languages/c/compile_database.hpp"
#include "mutator/languages/c/parser.hpp"

namespace reproof::scan {

/// Parses, in parallel, the units that are wanted files, and for each wanted header as few others as will
/// show it. `use` gets each view of a wanted file, from several threads. Returns the files that no unit
/// holds.
std::vector<std::string> parse_units(const ParseRequest& request, const std::vector<Unit>& units,
                                     const std::function<void(const Syntax&)>& use,
                                     GuardMacros macros = GuardMacros::LeftAlone);

/// For each of the files, the project's units that may include it.
std::map<std::string, Includers> find_includers(const Project& project, const std::vector<Unit>& units,
                                                const std::set<std::string>& files, Sources& sources);

}  // namespace reproof::scan
