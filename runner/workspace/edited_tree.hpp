#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/files/tree_watch.hpp"
#include "project/tree_lock.hpp"
#include "runner/workspace/host_trials.hpp"
#include "runner/workspace/rebuilds.hpp"
#include "runner/workspace/stamps.hpp"

namespace reproof {

/// The real tree, edited behind a journal and a guardian.
class EditedTree {
 public:
  /// By file.
  using Dates = std::map<std::string, FileTime>;

  EditedTree(const Project& project, const Plan& plan, const TreeLock& lock, HostTrials& host,
             const StopTime& restore_deadline, Notify notify);
  EditedTree(const EditedTree&) = delete;
  EditedTree& operator=(const EditedTree&) = delete;
  ~EditedTree();

  /// `vouched`: a `build` or `afterRestore` will rebuild from the file, so it may get its old mtime back.
  void note_touched(const Source& source, bool vouched);
  /// Journals and writes a mutant. A file in `dates` gets that mtime.
  void apply(const Mutant& mutant, bool vouched, const Dates& dates = {});
  void substitute(const std::vector<FileChange>& changes, bool vouched);
  void restore_files(const Dates& dates = {});
  void restore_everything();
  void require_substitutes() const;
  /// Dates all the files that the run has touched now, so that a build takes them as new.
  void refresh_touched_files();
  void keep_new_mtimes();
  [[nodiscard]] Dates dates_of(const Mutant& mutant) const;

  void save_journal();
  /// Runs a trial in the tree. What it changes is not taken for the user's edits.
  HostResult run_trial(HostTree tree, const TrialSetup& setup, const TrialBody& body);
  /// Runs a line with no mutant and no rules.
  JobEnding run_plain(const Job& job, CellLog& log);
  JobEnding run_rebuild(const Job& job);
  /// Restores, rebuilds and removes the journal, or leaves that to the guardian after a signal.
  void finish();

  [[nodiscard]] const Journal& journal() const { return journal_; }
  [[nodiscard]] const JournalPlace& place() const { return place_; }
  [[nodiscard]] bool has_substitutes() const { return !substitutes_.empty(); }
  Supervisor& guardian() { return guardian_; }
  TreeWatch& watch() { return watch_; }

  /// Owed until an unmutated trial has run the line.
  PendingRebuilds pending_rebuilds;
  /// Owed until the end.
  PendingRebuilds final_rebuilds;
  Stamps stamps;
  /// A date in the future could pass into a build's outputs or records, and hide the next version.
  bool builds_by_age = false;

 private:
  Journal::Edit edit_for(const FileChange& change, bool vouched);
  void write(const std::string& file, const std::string& bytes, Durability durability, const Dates& dates);
  void redate(const std::string& file, FileTime mtime);
  void pull_back_future_mtimes();
  [[nodiscard]] Journal whole_journal() const;

  Project project_;
  HostTrials& host_;
  JournalPlace place_;
  StopTime restore_deadline_;
  Notify notify_;
  Supervisor guardian_;
  TreeWatch watch_;
  /// Its edits are the mutant's, and its rebuilds are kept apart.
  Journal journal_;
  std::vector<Journal::Edit> substitutes_;
  Dates first_mtimes_;
  std::set<std::string> disturbed_;
  bool journaled_ = false;
  bool handed_over_ = false;
};

}  // namespace reproof
