#include "runner/workspace/in_place.hpp"

#include <algorithm>
#include <set>

#include "project/file_kinds.hpp"
#include "project/scratch.hpp"
#include "project/tree_walk.hpp"
#include "runner/workspace/recovery.hpp"
#include "runner/workspace/run_token.hpp"
#include "runner/workspace/stamps.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using namespace std::chrono_literals;

/// How long a signalled run stays for the rebuild before it leaves that to the guardian.
constexpr Milliseconds wait_after_signal = 3s;

class InPlaceWorkspace final : public Workspace {
 public:
  InPlaceWorkspace(const Project& project, const Plan& plan, const TreeLock& lock,
                   const StopTime& restore_deadline, Notify notify)
      : project_(project),
        plan_(plan),
        place_(journal_place(project)),
        restore_deadline_(restore_deadline),
        notify_(std::move(notify)),
        scratch_({project.root}),
        guardian_(Supervisor::Kind::Guardian, scratch_.path()),
        journal_{.root = project.root.lexically_relative(project.top),
                 .run_token = new_run_token(),
                 .tree_id = tree_id_of(project.top)} {
    guardian_.hold_lock(lock.fd());
    const auto dates = present_dates(plan.written_folders(project.root), plan.target_paths(project.root));
    for (const auto& [file, date] : dates) set_mtime(file, date);
    if (!dates.empty()) {
      notify_("set the date of " + counted(dates.size(), "file") + " from the future to now, such as " +
              dates.front().first.string());
    }
  }

  ~InPlaceWorkspace() override {
    // After an exception the guardian settles whatever is still owed.
    if (journaled_ && !handed_over_) guardian_.hand_over(wait_after_signal);
  }

  [[nodiscard]] std::string_view name() const override { return "in-place"; }
  [[nodiscard]] WorkspaceAbilities abilities() const override { return {}; }

  std::optional<std::string> run_trial(unsigned, const TrialSetup& setup, CellLog& log,
                                       const TrialBody& body) override {
    try {
      return run_and_restore(setup, log, body);
    } catch (const SupervisorLost&) {
      end_processes_of_run(journal_.run_token);
      restore_everything();
      throw;
    }
  }

  void substitute(const std::vector<FileChange>& changes) override {
    const bool vouched = std::ranges::none_of(plan_.suites, [](const Suite& s) { return s.build.empty(); });
    std::vector<Journal::Edit> edits;
    for (const FileChange& change : changes) {
      edits.push_back(edit_for(change, vouched));
      has_compiled_substitute_ = has_compiled_substitute_ || is_compiled_source(change.source->file);
    }
    builds_by_age_ = true;
    substitutes_ = std::move(edits);
    save_journal();
    for (const Journal::Edit& edit : substitutes_) write(edit.file, edit.mutant, Durability::Cached);
  }

  bool has_leftovers() override { return digest_of_names() != unmutated_names_; }

  // The suite itself writes here, so only a target that changed can be noticed, and that stops the run.
  std::vector<std::string> moved_files() override { return {}; }

  void finish() override {
    if (!journaled_) return;
    restore_everything();
    if (stop_signal() == 0) {
      pull_back_future_mtimes();
      try {
        recover(place_, whole_journal(), [&](const Job& job) { return run_rebuild(job); });
        journaled_ = false;
        guardian_.guard(place_.file, place_.top, "");
        stamps_.save(project_);
        return;
      } catch (const Error&) {
        if (stop_signal() == 0) {
          handed_over_ = true;  // A second try by the guardian would fail alike.
          throw;
        }
      }
    }
    handed_over_ = true;
    if (!guardian_.hand_over(wait_after_signal)) {
      notify_(
          "the sources are restored; the rebuild goes on in the background, and the next run waits for it");
    }
  }

 private:
  std::optional<std::string> run_and_restore(const TrialSetup& setup, CellLog& log, const TrialBody& body) {
    if (setup.warm_up && keeps_mutant_) restore_files();
    if (setup.warm_up) keeps_mutant_ = setup.mutant != nullptr;
    settle_other_rebuilds(setup.suite);
    if (!substitutes_.empty()) add_rebuilds_for_substitutes(setup);
    if (setup.mutant != nullptr) apply(setup);
    if (setup.warm_up && setup.suite.build.empty() && setup.suite.has_compiled_target) touch_targets(setup);

    const TempDir wire("wire", scratch_.path());
    const JobEnding ending =
        body({guardian_, project_.root, run_environment(journal_.run_token), wire.path()});
    if (setup.mutant == nullptr && !setup.switched_on) unmutated_names_ = digest_of_names();
    if (keeps_mutant_) {
      if (!setup.warm_up && ending.success() && !pending_rebuilds_.contains(setup.suite.command)) {
        pending_rebuilds_.add(command_rebuild(setup, file_clock_now() - ending.duration - 1s));
        save_journal();
      }
      return std::nullopt;
    }
    restore_files();
    require_substitutes();
    if (ending.kind != JobEnding::Kind::Exited) refresh_touched_files();
    if (setup.mutant != nullptr)
      return setup.after_restore.empty() ? std::nullopt : run_after_restore(setup, log);
    if (ending.success()) {
      pending_rebuilds_.forget(setup.suite.build);
      if (!setup.warm_up || setup.suite.build.empty()) pending_rebuilds_.forget(setup.suite.command);
    }
    return std::nullopt;
  }

  void add_rebuilds(const TrialSetup& setup) {
    if (!setup.suite.build.empty()) pending_rebuilds_.add({setup.suite.build, setup.rebuild_timeout, true});
    // Schemata come before any baseline, so nothing shows yet that the command ever ends.
    if (!keeps_mutant_ || setup.suite.build.empty())
      pending_rebuilds_.add(command_rebuild(setup, file_clock_now()));
  }

  /// Whatever runs beside the substitutes may build from them, so no green trial settles these. The first
  /// trial's terms stay, since a cell's timeout is measured on the substitutes.
  void add_rebuilds_for_substitutes(const TrialSetup& setup) {
    const std::size_t known = final_rebuilds_.lines().size();
    for (const Journal::Rebuild& rebuild : {Journal::Rebuild{setup.suite.build, setup.rebuild_timeout},
                                            Journal::Rebuild{setup.after_restore, setup.rebuild_timeout},
                                            command_rebuild(setup, file_clock_now())}) {
      if (!rebuild.line.empty() && !final_rebuilds_.contains(rebuild.line)) final_rebuilds_.add(rebuild);
    }
    if (final_rebuilds_.lines().size() > known) save_journal();
  }

  /// The command may build too, as `make check` does, even where there is a `build`.
  [[nodiscard]] Journal::Rebuild command_rebuild(const TrialSetup& setup, FileTime since) const {
    const bool compiles = setup.suite.has_compiled_target || has_compiled_substitute_;
    const bool may_build_unseen = !plan_.outputs.empty() || (!is_vouched_for(setup) && compiles);
    return {setup.suite.command, setup.rebuild_timeout, false,
            may_build_unseen ? std::nullopt : std::optional(since)};
  }

  static bool is_vouched_for(const TrialSetup& setup) {
    return !setup.suite.build.empty() || !setup.after_restore.empty();
  }

  void apply(const TrialSetup& setup) {
    for (const FileChange& change : setup.mutant->changes) {
      journal_.edits.push_back(edit_for(change, is_vouched_for(setup)));
      if (!is_vouched_for(setup) && !setup.suite.has_compiled_target) {
        stamps_.follow_last_run(project_, change.source->file, change.source->bytes.size());
      }
    }
    builds_by_age_ = builds_by_age_ || is_vouched_for(setup) || setup.suite.has_compiled_target;
    if (!setup.after_restore.empty())
      pending_rebuilds_.add({setup.after_restore, setup.rebuild_timeout, true});
    add_rebuilds(setup);
    save_journal();
    for (const Journal::Edit& edit : journal_.edits) write(edit.file, edit.mutant, Durability::Cached);
  }

  Journal::Edit edit_for(const FileChange& change, bool vouched) {
    note_touched(*change.source, vouched);
    return {change.source->file, change.source->bytes, mutated_bytes(change)};
  }

  /// Makes the baseline rebuild, so that its time is a fair base for the cells' timeouts.
  void touch_targets(const TrialSetup& setup) {
    for (const auto& source : setup.suite.targets) note_touched(*source, true);
    add_rebuilds(setup);
    save_journal();
    refresh_touched_files();
  }

  void note_touched(const Source& source, bool vouched) {
    const fs::path file = project_.root / source.file;
    if (try_read_file(file) != source.bytes) {
      throw Error(source.file + " changed during the run, so it is not mutated; run again",
                  ExitCode::TreeUnsafe);
    }
    auto known = std::ranges::find(journal_.touched, source.file, &Journal::Touched::file);
    if (known == journal_.touched.end()) {
      const FileTime old_mtime = mtime_of(file);
      set_mtime(file, old_mtime);  // Fails before any edit if the file is another user's.
      stamps_.saw(source.file, source.bytes, old_mtime);
      first_mtimes_[source.file] = old_mtime;
      known = journal_.touched.insert(known, {source.file, sha256(source.bytes), old_mtime});
    }
    if (!vouched) known->old_mtime.reset();
  }

  void write(const std::string& file, const std::string& bytes, Durability durability) {
    const FileTime stamp = stamps_.next(file, bytes, WallClock::now());
    overwrite_source(project_.root / file, bytes, stamp, durability);
    // A date in the future could pass into a build's outputs or records, and hide the next version.
    if ((builds_by_age_ || is_build_description(file)) && stop_signal() == 0) wait_for_stamp(stamp);
  }

  void restore_files() {
    std::erase_if(journal_.edits, [&](const Journal::Edit& edit) {
      const auto current = try_read_file(project_.root / edit.file);
      if (current && !is_made_of(*current, edit.original, edit.mutant)) return false;
      if (current != edit.mutant) disturbed_.insert(edit.file);
      write(edit.file, edit.original, Durability::Synced);
      return true;
    });
    if (!journal_.edits.empty()) disturbed_.insert(journal_.edits.front().file);
    if (!disturbed_.empty()) {
      throw Error(*disturbed_.begin() + " changed while it held a mutant, so the run stops",
                  ExitCode::TreeUnsafe);
    }
  }

  void restore_everything() {
    journal_.edits.insert(journal_.edits.end(), substitutes_.begin(), substitutes_.end());
    substitutes_.clear();
    restore_files();
  }

  void require_substitutes() const {
    for (const Journal::Edit& edit : substitutes_) {
      if (try_read_file(project_.root / edit.file) == edit.mutant) continue;
      throw Error(edit.file + " changed while it held another revision's text, so the run stops",
                  ExitCode::TreeUnsafe);
    }
  }

  /// A build that was cut short may have left half an object for any file that it found fresh.
  void refresh_touched_files() {
    for (const Journal::Touched& touched : journal_.touched) {
      const fs::path file = project_.root / touched.file;
      set_mtime(file, stamps_.next(touched.file, read_file(file), WallClock::now()));
    }
  }

  /// Quick cells of one size run their mtimes ahead of the clock, a second each. The seconds between belong
  /// to mutants, so the only safe date in the past is the file's first.
  void pull_back_future_mtimes() {
    for (Journal::Touched& touched : journal_.touched) {
      std::error_code absent;
      const fs::path file = project_.root / touched.file;
      if (fs::exists(file, absent) && mtime_of(file) > WallClock::now() + 2s)
        touched.old_mtime = first_mtimes_.at(touched.file);
    }
  }

  std::optional<std::string> run_after_restore(const TrialSetup& setup, CellLog& log) {
    const Job job{setup.after_restore, project_.root, run_environment(journal_.run_token),
                  setup.rebuild_timeout};
    const JobEnding ending = run_logged(log, guardian_, job, restore_deadline_);
    if (ending.kind == JobEnding::Kind::Cancelled) return std::nullopt;
    pending_rebuilds_.forget(job.line);
    if (ending.success()) return std::nullopt;
    for (Journal::Touched& touched : journal_.touched) touched.old_mtime.reset();
    return "`afterRestore` failed (" + ending.describe() + "), so files built from the mutant may remain";
  }

  /// A trial's own build replaces the last mutant's objects. Another build's must be replaced before it
  /// starts.
  void settle_other_rebuilds(const Suite& suite) {
    const auto is_own = [&](const Journal::Rebuild& pending) {
      return pending.line == suite.build || pending.line == suite.command;
    };
    if (std::ranges::all_of(pending_rebuilds_.lines(), is_own)) return;
    Journal due = journal_;
    due.rebuilds = pending_rebuilds_.lines();
    for (const auto& [pending, ending] :
         run_rebuilds(due, project_.root, [&](const Job& job) { return run_rebuild(job); })) {
      if (ending.kind == JobEnding::Kind::Cancelled) return;
      if (!ending.success() && pending.must_pass) {
        throw Error("the rebuild `" + pending.line + "` failed (" + ending.describe() + ")",
                    ExitCode::TreeUnsafe);
      }
    }
    pending_rebuilds_ = {};
  }

  JobEnding run_rebuild(const Job& job) {
    CellLog log;
    const JobEnding ending = run_logged(log, guardian_, job, restore_deadline_);
    if (!ending.success() && stop_signal() == 0)
      notify_("the output of the rebuild is in " + save_log(log, project_, "rebuild"));
    return ending;
  }

  [[nodiscard]] Journal whole_journal() const {
    Journal whole = journal_;
    whole.edits.insert(whole.edits.end(), substitutes_.begin(), substitutes_.end());
    PendingRebuilds all = pending_rebuilds_;
    all.add_all(final_rebuilds_);
    whole.rebuilds = all.lines();
    return whole;
  }

  void save_journal() {
    const std::string bytes = serialize(whole_journal());
    try {
      if (!project_.git_dir) make_ignored_dir(project_.state_dir());
      // The guardian hears first: a journal on disk that it does not know of would outlive a killed runner.
      guardian_.guard(place_.file, place_.top, bytes);
      replace_file(place_.file, bytes, Durability::Synced);
    } catch (const Error& error) {
      journal_.edits.clear();
      if (journaled_ && !substitutes_.empty()) restore_everything();
      throw Error(std::string(error.what()) + "; nothing is edited without a journal", ExitCode::TreeUnsafe);
    }
    journaled_ = true;
  }

  [[nodiscard]] std::size_t digest_of_names() const {
    std::size_t digest = 0;
    for (const fs::path& folder : plan_.written_folders(project_.root)) {
      walk_tree(folder, [&](const fs::path& path, const struct stat&) {
        digest += std::hash<std::string>()(path.native());
      });
    }
    return digest;
  }

  Project project_;
  const Plan& plan_;
  JournalPlace place_;
  StopTime restore_deadline_;
  Notify notify_;
  Scratch scratch_;
  Supervisor guardian_;
  /// Its edits are the mutant's. The next three hold the rest of what is saved.
  Journal journal_;
  std::vector<Journal::Edit> substitutes_;
  PendingRebuilds pending_rebuilds_;
  PendingRebuilds final_rebuilds_;
  Stamps stamps_;
  std::map<std::string, FileTime> first_mtimes_;
  std::size_t unmutated_names_ = 0;
  std::set<std::string> disturbed_;
  bool builds_by_age_ = false;
  bool has_compiled_substitute_ = false;
  /// A warm-up's mutant is in the tree, and the journal says so.
  bool keeps_mutant_ = false;
  bool journaled_ = false;
  bool handed_over_ = false;
};

}  // namespace

std::unique_ptr<Workspace> make_in_place_workspace(const Project& project, const Plan& plan,
                                                   const TreeLock& lock, const StopTime& restore_deadline,
                                                   const Notify& notify) {
  return std::make_unique<InPlaceWorkspace>(project, plan, lock, restore_deadline, notify);
}

}  // namespace reproof
