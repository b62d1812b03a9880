#pragma once
// What probes and switches for written cells have in common. A cell's slot is its index in the plan.

#include "mutator/generate/language.hpp"
#include "runner/plan/plan.hpp"

namespace reproof {

/// The changes that some cells make to the files of one language.
struct LanguageChanges {
  /// Null for files that no parser reads.
  const scan::Language* language = nullptr;
  scan::ParseRequest request;
  std::multimap<std::size_t, const FileChange*> by_cell;
};

std::vector<LanguageChanges> changes_by_language(const Project& project, const Plan& plan,
                                                 const std::vector<std::size_t>& cells, unsigned jobs);

/// Leaves out each cell that changes a file in which it has no insertion.
void drop_incomplete_cells(const Plan& plan, std::vector<scan::Insertion>& insertions);

}  // namespace reproof
