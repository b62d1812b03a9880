#pragma once
// Instrumentation only adds text, and adds no line after the opening runtime.

#include <set>

#include "mutator/candidate.hpp"
#include "support/files.hpp"

namespace reproof::scan {

/// Text around a range of a source, which puts one slot of the switch table to use.
struct Insertion {
  std::shared_ptr<const Source> source;
  Range range;
  std::size_t slot = 0;
  std::string before;
  std::string after;
  /// If set, the range declares this variable, and the text goes around a test of it that is added behind.
  std::string variable;
  Includers includers;
};

/// Puts the candidate behind the switch, and lets a probe see whether it would differ.
Insertion switch_insertion(const Candidate& candidate, std::size_t slot);

/// What a reach probe does if the compiler itself evaluates the code.
enum class AtCompileTime { BreakTheBuild, RecordNothing };

/// Only records that the candidate's expression runs.
Insertion reach_insertion(const Candidate& candidate, std::size_t slot, AtCompileTime manner);

/// Records that any of the statements that `splice` changes runs. Empty if it changes something else, such as
/// a declaration or a `constexpr` function.
std::vector<Insertion> reach_insertions(const Syntax& syntax, const Splice& splice, std::size_t slot);

/// Each token that `splice` changes lies in one of the insertions.
bool insertions_cover(const Syntax& syntax, const Splice& splice, const std::vector<Insertion>& insertions);

/// Where a file's text starts, after any byte order mark.
std::size_t text_start(std::string_view bytes);

/// `bytes`, which open a file, under the warning settings that a switched mutant is built with.
std::string with_warnings_off(std::string bytes);

/// Makes the candidate's own build as sure to compile it as the schemata's. The added splices have no lines.
void add_build_aids(Mutant& mutant, const Candidate& candidate);

/// The mutation alone, for reports.
Mutant without_build_aids(const Mutant& mutant);

/// All the insertions as one edit of the tree.
Mutant instrument(std::vector<Insertion> insertions, const fs::path& table, std::size_t slots);

/// The slots that a failed build's output points at, as narrowly as it allows. All of them if it names none.
std::set<std::size_t> slots_to_blame(const std::vector<Insertion>& insertions, std::string_view build_output);

}  // namespace reproof::scan
