#pragma once
// Instrumentation only adds text, and adds no line after the opening runtime.

#include <set>

#include "mutator/scan/candidate.hpp"
#include "support/files.hpp"

namespace reproof::scan {

/// Text around a range of a source, which puts one slot of the switch table to use.
struct Hook {
  std::shared_ptr<const Source> source;
  Range range;
  std::size_t slot = 0;
  std::string before;
  std::string after;
  /// If set, the range declares this variable, and the text goes around a test of it that is added behind.
  std::string variable;
};

/// Puts the candidate behind the switch, and lets a probe see whether it would differ.
Hook switch_hook(const Candidate& candidate, std::size_t slot);

/// What a reach hook does if the compiler itself evaluates the code.
enum class AtCompileTime { BreakTheBuild, RecordNothing };

/// Only records that the candidate's expression runs.
Hook reach_hook(const Candidate& candidate, std::size_t slot, AtCompileTime manner);

/// Records that any of the statements that `splice` changes runs. Empty if it changes something else, such as
/// a declaration or a `constexpr` function.
std::vector<Hook> reach_hooks(const Syntax& syntax, const Splice& splice, std::size_t slot);

/// All the hooks as one edit of the tree.
Mutant instrument(std::vector<Hook> hooks, const fs::path& table, std::size_t slots);

/// The slots that a failed build's output points at, as narrowly as it allows. All of them if it names none.
std::set<std::size_t> slots_to_blame(const std::vector<Hook>& hooks, std::string_view build_output);

}  // namespace reproof::scan
