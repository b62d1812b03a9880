#pragma once
// A written mutant shares a build as a copy of each function body that it changes, beside the original.

#include <set>

#include "mutator/generate/language.hpp"
#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// Empty if the change must have a build of its own: it lies outside the bodies of functions, or the compiler
/// might judge the copy otherwise than the changed file.
std::vector<Insertion> body_switches(const Syntax& syntax, const FileChange& change, std::size_t slot,
                                     bool warnings_may_be_errors);

/// The slots in whose copies a build's output reports errors.
std::set<std::size_t> slots_of_broken_copies(std::string_view build_output);

}  // namespace reproof::scan
