#pragma once
// A mutant can change the type that a function is inferred to return, and so a file that imports it may not
// compile.

#include <map>
#include <set>

#include "mutator/edit/mutant.hpp"
#include "project/project.hpp"

namespace reproof::scan {

bool is_typescript(const fs::path& file);

/// For each TypeScript file among `files`, the nearest ones that may import it, directly or not. It goes by
/// names, and so finds more than need be. Empty where no script or runner of the project checks types.
std::map<std::string, Includers> find_importers(const Project& project, const std::set<std::string>& files,
                                                Sources& sources);

}  // namespace reproof::scan
