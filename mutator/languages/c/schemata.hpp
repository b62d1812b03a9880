#pragma once
// Instrumentation only adds text, and keeps the numbers of lines.

#include <set>

#include "mutator/generate/insertions.hpp"
#include "mutator/generate/language.hpp"
#include "mutator/languages/c/syntax.hpp"
#include "support/files.hpp"

namespace reproof::scan {

/// Puts the candidate behind the switch, and lets a probe see whether it would differ.
Insertion switch_insertion(const Candidate& candidate, std::size_t slot);

/// Only records that the candidate's expression runs.
Insertion reach_insertion(const Candidate& candidate, std::size_t slot, AtCompileTime manner);

/// Records that any of the statements that `splice` changes runs. Empty if it changes something else, such as
/// a declaration or a `constexpr` function.
std::vector<Insertion> reach_insertions(const Syntax& syntax, const Splice& splice, std::size_t slot);

/// Each token that `splice` changes lies in one of the insertions.
bool insertions_cover(const Syntax& syntax, const Splice& splice, const std::vector<Insertion>& insertions);

/// `bytes`, which open a file, under the warning settings that a switched mutant is built with.
std::string with_warnings_off(std::string bytes);

/// Makes the candidate's own build as sure to compile it as the schemata's. The added splices have no lines.
void add_build_aids(Mutant& mutant, const Candidate& candidate);

/// Each candidate's text gets its replacement in a comment, and its file what `add_build_aids` adds.
Mutant with_comments_in(std::span<const Candidate* const> candidates);

/// All the insertions as one edit of the tree.
Mutant instrument(std::vector<Insertion> insertions, const fs::path& table, std::size_t slots);

}  // namespace reproof::scan
