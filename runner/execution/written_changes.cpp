#include "runner/execution/written_changes.hpp"

#include "mutator/languages/languages.hpp"

namespace reproof {

std::vector<LanguageChanges> changes_by_language(const Project& project, const Plan& plan,
                                                 const std::vector<std::size_t>& cells, unsigned jobs) {
  std::map<const scan::Language*, std::multimap<std::size_t, const FileChange*>> changes;
  for (const std::size_t cell : cells) {
    for (const FileChange& change : plan.cells[cell].mutant()->changes)
      changes[scan::language_of(change.source->file)].emplace(cell, &change);
  }
  std::vector<LanguageChanges> groups;
  for (auto& [language, own] : changes) {
    scan::ParseRequest request{project, {}, plan.written_folders(project.root), jobs};
    for (const auto& [cell, change] : own) request.files.push_back(change->source);
    groups.push_back({language, std::move(request), std::move(own)});
  }
  return groups;
}

void drop_incomplete_cells(const Plan& plan, std::vector<scan::Insertion>& insertions) {
  std::map<std::size_t, std::set<const Source*>> files;
  for (const scan::Insertion& insertion : insertions) files[insertion.slot].insert(insertion.source.get());
  std::erase_if(insertions, [&](const scan::Insertion& insertion) {
    return files[insertion.slot].size() != plan.cells[insertion.slot].mutant()->changes.size();
  });
}

}  // namespace reproof
