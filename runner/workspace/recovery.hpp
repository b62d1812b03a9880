#pragma once

#include <set>
#include "project/tree_lock.hpp"
#include "runner/supervisor/undo_log.hpp"
#include "runner/workspace/rebuilds.hpp"

namespace reproof {

/// What to do with an edited file, a failed rebuild or a damaged journal.
enum class OnTrouble { Refuse, Discard };

/// Pays all that the journal owes, then removes it: ends the run's processes, restores the files, rebuilds,
/// and gives back old mtimes. It overwrites only bytes that it knows to be the mutant. On trouble it throws
/// and keeps the journal, unless told to discard it. Returns what it did, a line each.
std::vector<std::string> recover(const JournalPlace& place, const Journal& journal, const JobRunner& run,
                                 OnTrouble on_trouble = OnTrouble::Refuse);

/// Puts back what the undo logs hold.
RolledBack undo_changes(const JournalPlace& place, const RollBackOptions& options);

/// Throws if a run that did not finish may have left a mutant in one of `files`, from a checkout that holds
/// the project or lies in it.
void require_no_nested_journal(const Project& project, const std::set<fs::path>& files);

/// Recovers from the journal on disk. False if there is none.
bool recover_dead_run(const Project& project, TreeLock& lock, const Notify& notify,
                      OnTrouble on_trouble = OnTrouble::Refuse);

}  // namespace reproof
