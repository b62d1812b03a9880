#include "runner/workspace/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/scratch.hpp"
#include "runner/supervisor/supervisor.hpp"
#include "runner/workspace/job_log.hpp"
#include "runner/workspace/run_token.hpp"
#include "runner/workspace/stamps.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// The content of a file that is still where the journal left it, and not behind a new link.
std::optional<std::string> read_in_place(const fs::path& file) {
  std::error_code absent;
  return fs::canonical(file, absent) == file ? try_read_file(file) : std::nullopt;
}

FileTime stamp_for_original(const fs::path& file, const Journal::Edit& edit) {
  Stamps stamps;
  stamps.saw(file, edit.mutant, mtime_of(file));
  return stamps.next(file, edit.original, std::max(WallClock::now(), mtime_of(file)));
}

class Recovery {
 public:
  Recovery(const JournalPlace& place, const Journal& journal)
      : place_(place), journal_(journal), root_(fs::weakly_canonical(place.top / journal.root)) {}

  void restore_files() {
    for (const Journal::Edit& edit : journal_.edits) {
      const fs::path file = root_ / edit.file;
      const auto current = read_in_place(file);
      if (current == edit.original) {
        set_mtime(file, stamp_for_original(file, edit));  // The run may have died before it dated the file.
        continue;
      }
      if (current && is_made_of(*current, edit.original, edit.mutant)) {
        overwrite_source(file, edit.original, stamp_for_original(file, edit), Durability::Synced);
        done.push_back("restored " + edit.file);
        continue;
      }
      const fs::path saved = place_.file.parent_path() / "originals" / edit.file;
      replace_file(saved, edit.original, Durability::Synced);
      troubles.push_back(fmt::format(
          "{} was {} after the mutant was written, so it is left as it is{}; the original is saved as {}",
          edit.file, current ? "edited" : "removed or moved",
          current ? " and may still hold the mutation" : "", saved.string()));
    }
  }

  void rebuild(const JobRunner& run) {
    // A build that was killed may have left half an object for any of these files.
    for (const fs::path& file : unchanged_files()) {
      const FileTime stamp = std::max(WallClock::now(), mtime_of(file));
      set_mtime(file, stamp);
      if (std::ranges::any_of(journal_.rebuilds, [](const auto& r) { return !r.if_written_since; }))
        wait_for_stamp(stamp);
    }
    for (const Rebuilt& result : run_rebuilds(journal_, root_, run)) {
      const auto& [rebuild, ending] = result;
      if (result.is_settled()) {
        done.push_back("rebuilt with: " + rebuild.line);
      } else {
        troubles.push_back(
            fmt::format("the rebuild `{}` failed ({}), so files built from a mutant may remain", rebuild.line,
                        ending.describe()));
      }
    }
  }

  void give_back_mtimes() const {
    for (const Journal::Touched& touched : journal_.touched) {
      if (touched.old_mtime && is_unchanged(touched)) set_mtime(root_ / touched.file, *touched.old_mtime);
    }
  }

  std::vector<std::string> done;
  std::vector<std::string> troubles;

 private:
  [[nodiscard]] bool is_unchanged(const Journal::Touched& touched) const {
    const auto current = read_in_place(root_ / touched.file);
    return current && sha256(*current) == touched.original_sha256;
  }

  [[nodiscard]] std::vector<fs::path> unchanged_files() const {
    std::vector<fs::path> files;
    for (const Journal::Touched& touched : journal_.touched) {
      if (is_unchanged(touched)) files.push_back(root_ / touched.file);
    }
    return files;
  }

  const JournalPlace& place_;
  const Journal& journal_;
  fs::path root_;
};

[[noreturn]] void refuse(const std::string& trouble) {
  throw Error("the tree cannot be recovered safely: " + trouble +
                  "\nPut that right and run `reproof recover`, or accept the tree as it is with `reproof "
                  "recover --discard`.",
              ExitCode::TreeUnsafe);
}

}  // namespace

std::vector<std::string> recover(const JournalPlace& place, const Journal& journal, const JobRunner& run,
                                 OnTrouble on_trouble) {
  if (journal.tree_id == tree_id_of(place.top)) end_processes_of_run(journal.run_token);
  release_space(place);
  Recovery recovery(place, journal);
  recovery.restore_files();
  if (recovery.troubles.empty() || on_trouble == OnTrouble::Discard) recovery.rebuild(run);
  if (recovery.troubles.empty()) {
    recovery.give_back_mtimes();
  } else if (on_trouble == OnTrouble::Refuse) {
    refuse(join(recovery.troubles, ";\n"));
  }
  fs::remove(place.file);
  recovery.done.insert(recovery.done.end(), recovery.troubles.begin(), recovery.troubles.end());
  return recovery.done;
}

RolledBack undo_changes(const JournalPlace& place, const RollBackOptions& options) {
  release_space(place);
  // Only a confined run has a log of its own, and there a trial's log holds what the trial built too.
  const bool holds_builds = fs::exists(run_undo_log(place));
  const RolledBack trial =
      roll_back(trial_undo_log(place), place.top, {options.displaced, options.redates && !holds_builds});
  const RolledBack run = roll_back(run_undo_log(place), place.top, {options.displaced});
  return {trial.put_back + run.put_back, run.left};
}

void require_no_nested_journal(const Project& project, const std::set<fs::path>& files) {
  std::set<fs::path> folders;
  for (fs::path path : files) {
    while (path != path.parent_path()) folders.insert(path = path.parent_path());
  }
  for (const fs::path& folder : folders) {
    std::error_code absent;
    if (!fs::exists(folder / ".git", absent) && !fs::exists(folder / ".reproof", absent)) continue;
    const Project other = open_project(folder);
    if (other.top == project.top || !fs::exists(journal_place(other).file, absent)) continue;
    throw Error("a run in " + other.top.string() +
                    " did not finish, and may have left a mutant here; run `reproof recover` there",
                ExitCode::TreeUnsafe);
  }
}

bool recover_dead_run(const Project& project, TreeLock& lock, const Notify& notify, OnTrouble on_trouble) {
  const JournalPlace place = journal_place(project);
  if (!fs::exists(place.file)) return false;
  lock.make_exclusive();

  Journal journal;
  try {
    journal = parse_journal(read_file(place.file));
  } catch (const Error& damage) {
    const std::string trouble = fmt::format(
        "the journal {} is damaged ({}), so a mutant may remain; compare the "
        "fixtures' target files with version control",
        place.file.string(), damage.what());
    if (on_trouble == OnTrouble::Refuse) refuse(trouble);
    fs::rename(place.file, place.file.string() + ".damaged");
    notify(trouble);
    return true;
  }

  notify("recovering from a run that did not finish");
  if (journal.tree_id == tree_id_of(place.top)) end_processes_of_run(journal.run_token);
  // The user may have edited these files since, and nothing tells that from what the mutant wrote.
  const fs::path displaced = place.file.parent_path() / "displaced";
  if (const std::size_t undone = undo_changes(place, {displaced, true}).put_back; undone > 0)
    notify(fmt::format("put back {} that the run had changed; what was there is in {}",
                       counted(undone, "path"), displaced.string()));
  const Scratch scratch({project.root});
  Supervisor supervisor(Supervisor::Kind::Guardian, scratch.path());
  supervisor.hold_lock(lock.fd());
  const auto run = [&](const Job& job) {
    CellLog log;
    const JobEnding ending = run_logged(log, supervisor, job, std::nullopt);
    if (!ending.success()) notify("the output of the rebuild is in " + save_log(log, project, "rebuild"));
    return ending;
  };
  for (const std::string& line : recover(place, journal, run, on_trouble)) notify(line);
  return true;
}

}  // namespace reproof
