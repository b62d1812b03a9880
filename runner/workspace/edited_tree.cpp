#include "runner/workspace/edited_tree.hpp"

#include <algorithm>

#include "project/file_kinds.hpp"
#include "runner/supervisor/undo_log.hpp"
#include "runner/workspace/recovery.hpp"
#include "runner/workspace/run_token.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using namespace std::chrono_literals;

/// How long a signalled run stays for the rebuild before it leaves that to the guardian.
constexpr Milliseconds wait_after_signal = 3s;

}  // namespace

EditedTree::EditedTree(const Project& project, const Plan& plan, const TreeLock& lock, HostTrials& host,
                       const StopTime& restore_deadline, Notify notify)
    : project_(project),
      host_(host),
      place_(journal_place(project)),
      restore_deadline_(restore_deadline),
      notify_(std::move(notify)),
      guardian_(Supervisor::Kind::Guardian, host.scratch()),
      watch_(project, plan.essential_files(), TreeWatch::Scope::ExistingFiles),
      journal_{.root = project.root.lexically_relative(project.top),
               .run_token = host.run_token(),
               .tree_id = tree_id_of(project.top)} {
  guardian_.hold_lock(lock.fd());
  const auto dates = present_dates(plan.written_folders(project.root), plan.target_paths(project.root));
  for (const auto& [file, date] : dates) {
    set_mtime(file, date);
    watch_.accept(file);
  }
  if (!dates.empty()) {
    notify_("set the date of " + counted(dates.size(), "file") + " from the future to now, such as " +
            dates.front().first.string());
  }
}

EditedTree::~EditedTree() {
  // After an exception the guardian settles whatever is still owed.
  if (journaled_ && !handed_over_) guardian_.hand_over(wait_after_signal);
}

void EditedTree::note_touched(const Source& source, bool vouched) {
  const fs::path file = project_.root / source.file;
  if (try_read_file(file) != source.bytes)
    throw Error(source.file + " changed during the run, so it is not mutated; run again",
                ExitCode::TreeUnsafe);
  auto known = std::ranges::find(journal_.touched, source.file, &Journal::Touched::file);
  if (known == journal_.touched.end()) {
    const FileTime old_mtime = mtime_of(file);
    redate(source.file, old_mtime);  // Fails before any edit if the file is another user's.
    stamps.saw(source.file, source.bytes, old_mtime);
    first_mtimes_[source.file] = old_mtime;
    known = journal_.touched.insert(known, {source.file, sha256(source.bytes), old_mtime});
  }
  if (!vouched) known->old_mtime.reset();
}

Journal::Edit EditedTree::edit_for(const FileChange& change, bool vouched) {
  note_touched(*change.source, vouched);
  return {change.source->file, change.source->bytes, mutated_bytes(change)};
}

void EditedTree::apply(const Mutant& mutant, bool vouched, const Dates& dates) {
  std::vector<Journal::Edit> edits;
  edits.reserve(mutant.changes.size());
  for (const FileChange& change : mutant.changes) edits.push_back(edit_for(change, vouched));
  journal_.edits = std::move(edits);
  save_journal();
  for (const Journal::Edit& edit : journal_.edits) write(edit.file, edit.mutant, Durability::Cached, dates);
}

void EditedTree::substitute(const std::vector<FileChange>& changes, bool vouched) {
  std::vector<Journal::Edit> edits;
  edits.reserve(changes.size());
  for (const FileChange& change : changes) edits.push_back(edit_for(change, vouched));
  builds_by_age = true;
  substitutes_ = std::move(edits);
  save_journal();
  for (const Journal::Edit& edit : substitutes_) write(edit.file, edit.mutant, Durability::Cached, {});
}

void EditedTree::write(const std::string& file, const std::string& bytes, Durability durability,
                       const Dates& dates) {
  const auto given = dates.find(file);
  const FileTime stamp = given != dates.end() ? given->second : stamps.next(file, bytes, WallClock::now());
  watch_.check(project_.root / file);
  overwrite_source(project_.root / file, bytes, stamp, durability);
  watch_.accept(project_.root / file);
  if ((builds_by_age || is_build_description(file)) && stop_signal() == 0) wait_for_stamp(stamp);
}

void EditedTree::redate(const std::string& file, FileTime mtime) {
  watch_.check(project_.root / file);
  set_mtime(project_.root / file, mtime);
  watch_.accept(project_.root / file);
}

EditedTree::Dates EditedTree::dates_of(const Mutant& mutant) const {
  Dates dates;
  for (const FileChange& change : mutant.changes)
    dates[change.source->file] = mtime_of(project_.root / change.source->file);
  return dates;
}

void EditedTree::restore_files(const Dates& dates) {
  if (!journal_.edits.empty()) release_space(place_);
  std::erase_if(journal_.edits, [&](const Journal::Edit& edit) {
    const auto current = try_read_file(project_.root / edit.file);
    if (current && !is_made_of(*current, edit.original, edit.mutant)) return false;
    if (current != edit.mutant) disturbed_.insert(edit.file);
    write(edit.file, edit.original, Durability::Synced, dates);
    return true;
  });
  if (!journal_.edits.empty()) disturbed_.insert(journal_.edits.front().file);
  if (!disturbed_.empty())
    throw Error(*disturbed_.begin() + " changed while it held a mutant, so the run stops",
                ExitCode::TreeUnsafe);
}

void EditedTree::restore_everything() {
  journal_.edits.insert(journal_.edits.end(), substitutes_.begin(), substitutes_.end());
  substitutes_.clear();
  restore_files();
}

void EditedTree::require_substitutes() const {
  for (const Journal::Edit& edit : substitutes_) {
    if (try_read_file(project_.root / edit.file) == edit.mutant) continue;
    throw Error(edit.file + " changed while it held another revision's text, so the run stops",
                ExitCode::TreeUnsafe);
  }
}

void EditedTree::refresh_touched_files() {
  for (const Journal::Touched& touched : journal_.touched)
    redate(touched.file,
           stamps.next(touched.file, read_file(project_.root / touched.file), WallClock::now()));
}

void EditedTree::keep_new_mtimes() {
  for (Journal::Touched& touched : journal_.touched) touched.old_mtime.reset();
}

/// Quick cells of one size run their mtimes ahead of the clock, a second each. The seconds between belong to
/// mutants, so the only safe date in the past is the file's first.
void EditedTree::pull_back_future_mtimes() {
  for (Journal::Touched& touched : journal_.touched) {
    std::error_code absent;
    const fs::path file = project_.root / touched.file;
    if (fs::exists(file, absent) && mtime_of(file) > WallClock::now() + 2s)
      touched.old_mtime = first_mtimes_.at(touched.file);
  }
}

HostResult EditedTree::run_trial(HostTree tree, const TrialSetup& setup, const TrialBody& body) {
  const bool has_undo_log = !tree.rules.undo_log.empty();
  // The journal is what tells a later command that there is something to undo.
  if (has_undo_log && !journaled_) save_journal();
  tree.rules.undo_base = place_.top;
  const bool keeps_builds = tree.rules.undone.empty();
  try {
    HostResult result = host_.run(guardian_, std::move(tree), setup, body);
    if (has_undo_log && fs::exists(trial_undo_log(place_))) {
      release_space(place_);
      roll_back(trial_undo_log(place_), place_.top, {.redates = keeps_builds});
    }
    for (const auto& [path, change] : result.seen.changes) {
      if (change.kept_its_content) {
        watch_.accept_mode(path);
      } else {
        watch_.accept(path);
      }
    }
    if (setup.is_observed()) watch_.excuse_changes(!result.seen.is_complete);
    return result;
  } catch (const SupervisorLost&) {
    end_processes_of_run(journal_.run_token);
    undo_changes(place_, {.redates = true});
    restore_everything();
    throw;
  }
}

JobEnding EditedTree::run_plain(const Job& job, CellLog& log) {
  watch_.check_all();
  JobEnding ending = run_logged(log, guardian_, job, restore_deadline_);
  watch_.accept_all();
  return ending;
}

JobEnding EditedTree::run_rebuild(const Job& job) {
  CellLog log;
  JobEnding ending = run_plain(job, log);
  if (!ending.success() && stop_signal() == 0)
    notify_("the output of the rebuild is in " + save_log(log, project_, "rebuild"));
  return ending;
}

Journal EditedTree::whole_journal() const {
  Journal whole = journal_;
  whole.edits.insert(whole.edits.end(), substitutes_.begin(), substitutes_.end());
  PendingRebuilds all = pending_rebuilds;
  all.add_all(final_rebuilds);
  whole.rebuilds = all.lines();
  return whole;
}

void EditedTree::save_journal() {
  const Journal whole = whole_journal();
  const std::string bytes = serialize(whole);
  try {
    if (!project_.git_dir) make_ignored_dir(project_.state_dir());
    // The guardian hears first: a journal on disk that it does not know of would outlive a killed runner.
    guardian_.guard(place_.file, place_.top, bytes);
    replace_file(place_.file, bytes, Durability::Synced);
    journaled_ = true;
    reserve_space(place_, whole);
  } catch (const Error& error) {
    journal_.edits.clear();
    if (journaled_ && !substitutes_.empty()) restore_everything();
    throw Error(std::string(error.what()) + "; nothing is edited without a journal", ExitCode::TreeUnsafe);
  }
}

void EditedTree::finish() {
  if (journaled_) restore_everything();
  watch_.stop();
  if (!journaled_) return;
  if (stop_signal() == 0) {
    pull_back_future_mtimes();
    try {
      recover(place_, whole_journal(), [&](const Job& job) { return run_rebuild(job); });
      journaled_ = false;
      guardian_.guard(place_.file, place_.top, "");
      stamps.save(project_);
      return;
    } catch (const Error&) {
      if (stop_signal() == 0) {
        handed_over_ = true;  // A second try by the guardian would fail alike.
        throw;
      }
    }
  }
  handed_over_ = true;
  if (!guardian_.hand_over(wait_after_signal))
    notify_("the sources are restored; the rebuild goes on in the background, and the next run waits for it");
}

}  // namespace reproof
