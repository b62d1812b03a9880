#include "runner/workspace/in_place.hpp"

#include <algorithm>

#include "project/files/listing.hpp"
#include "project/scratch.hpp"
#include "runner/workspace/edited_tree.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/recovery.hpp"
#include "runner/workspace/run_token.hpp"

namespace reproof {
namespace {

using namespace std::chrono_literals;

bool is_vouched_for(const TrialSetup& setup) {
  return !setup.suite.build.empty() || !setup.after_restore.empty();
}

class InPlaceWorkspace final : public Workspace {
 public:
  InPlaceWorkspace(const Project& project, const Plan& plan, const TreeLock& lock,
                   const StopTime& restore_deadline, const Notify& notify)
      : project_(project),
        plan_(plan),
        notify_(notify),
        scratch_({project.root}, Scratch::Use::Files),
        host_(project, plan, scratch_.path()),
        tree_(project, plan, lock, host_, restore_deadline, notify) {
    std::vector<fs::path> listed;
    const Project whole{work_folder(project), project.top, project.git_dir};
    for (const std::string& file : list_files(whole, NestedCheckouts::Entered))
      listed.push_back(whole.root / file);
    tree_.guardian().protect(listed);
  }

  [[nodiscard]] std::string_view name() const override { return "in-place"; }
  [[nodiscard]] WorkspaceAbilities abilities() const override { return {}; }

  [[nodiscard]] std::vector<fs::path> outside_builds() const override {
    return folders_holding({outside_outputs_.begin(), outside_outputs_.end()}, project_);
  }

  TrialEnd run_trial(unsigned, const TrialSetup& setup, CellLog& log, const TrialBody& body) override {
    if (setup.warm_up && keeps_mutant_) tree_.restore_files();
    if (setup.warm_up) keeps_mutant_ = setup.mutant != nullptr;
    settle_other_rebuilds(setup.suite);
    if (tree_.has_substitutes()) add_rebuilds_for_substitutes(setup);
    if (setup.warm_up) touch_targets(setup);
    if (setup.mutant != nullptr) apply(setup);

    HostTree tree{project_.root, plan_.written_folders(project_.root)};
    if (!setup.is_unmutated() && !setup.warm_up) tree.rules.undo_log = trial_undo_log(tree_.place());
    const HostResult result = tree_.run_trial(std::move(tree), setup, body);
    const JobEnding& ending = result.ending;
    note_changes(result.seen, setup);
    TrialEnd end{.must_repeat = setup.is_observed() && gives_up_watching(result.seen)};

    if (keeps_mutant_) {
      if (!setup.warm_up && ending.success() && !tree_.pending_rebuilds.contains(setup.suite.command)) {
        tree_.pending_rebuilds.add(command_rebuild(setup, file_clock_now() - ending.duration - 1s));
        tree_.save_journal();
      }
      return end;
    }
    tree_.restore_files();
    tree_.require_substitutes();
    // A build that was cut short may have left half an object for any file that it found fresh.
    if (ending.kind != JobEnding::Kind::Exited) tree_.refresh_touched_files();
    if (setup.mutant != nullptr) {
      if (!setup.after_restore.empty()) end.restore_failure = run_after_restore(setup, log);
    } else if (ending.success()) {
      tree_.pending_rebuilds.forget(setup.suite.build);
      if (!setup.warm_up || setup.suite.build.empty()) tree_.pending_rebuilds.forget(setup.suite.command);
    }
    return end;
  }

  void substitute(const std::vector<FileChange>& changes) override {
    tree_.substitute(changes,
                     std::ranges::none_of(plan_.suites, [](const Suite& s) { return s.build.empty(); }));
  }

  bool has_leftovers() override {
    return may_have_unseen_leftovers_ || std::ranges::any_of(existed_before_mutants_, [](const auto& entry) {
             std::error_code absent;
             return fs::exists(fs::symlink_status(entry.first, absent)) != entry.second;
           });
  }

  std::vector<std::string> moved_files() override { return tree_.watch().moved_files(); }

  void finish() override { tree_.finish(); }

 private:
  void note_changes(const Observations& seen, const TrialSetup& setup) {
    std::vector<fs::path> known = plan_.written_folders(project_.root);
    may_have_unseen_leftovers_ = !setup.is_unmutated() && !seen.is_complete;
    has_seen_all_ = has_seen_all_ && seen.is_complete;
    if (setup.is_unmutated()) existed_before_mutants_.clear();
    for (const auto& [path, change] : seen.changes) {
      if (!setup.is_unmutated() && is_within_any(path, known))
        existed_before_mutants_.try_emplace(path, change.existed);
    }
    known.push_back(scratch_.path());
    for (const fs::path& output : outside_build_outputs(seen, setup, known)) {
      // No rebuild replaces an output that only the mutant has, such as an entry of a cache.
      if (setup.mutant != nullptr && !keeps_mutant_ && !seen.changes.at(output).existed) fs::remove(output);
      outside_outputs_.insert(output);
      if (!setup.is_unmutated()) tree_.pending_rebuilds.add(command_rebuild(setup, file_clock_now()));
    }
  }

  bool gives_up_watching(const Observations& seen) {
    if (seen.privileged_program.empty()) return false;
    host_.stop_watching();
    notify_("the suite runs " + seen.privileged_program.string() +
            ", which does not work in a watched process, so a file that a mutant changes is not put back");
    return true;
  }

  void add_rebuilds(const TrialSetup& setup) {
    if (!setup.suite.build.empty())
      tree_.pending_rebuilds.add({setup.suite.build, setup.rebuild_timeout, true});
    // Schemata come before any baseline, so nothing shows yet that the command ever ends.
    if (!keeps_mutant_ || setup.suite.build.empty())
      tree_.pending_rebuilds.add(command_rebuild(setup, file_clock_now()));
  }

  /// Whatever runs beside the substitutes may build from them, so no green trial settles these. The first
  /// trial's terms stay, since a cell's timeout is measured on the substitutes.
  void add_rebuilds_for_substitutes(const TrialSetup& setup) {
    PendingRebuilds& rebuilds = tree_.final_rebuilds;
    const std::size_t known = rebuilds.lines().size();
    Journal::Rebuild command = command_rebuild(setup, file_clock_now());
    command.if_written_since.reset();  // No baseline has shown yet where it writes.
    for (const Journal::Rebuild& rebuild :
         {Journal::Rebuild{setup.suite.build, setup.rebuild_timeout},
          Journal::Rebuild{setup.after_restore, setup.rebuild_timeout}, command}) {
      if (!rebuild.line.empty() && !rebuilds.contains(rebuild.line)) rebuilds.add(rebuild);
    }
    if (rebuilds.lines().size() > known) tree_.save_journal();
  }

  /// The command may build too, as `make check` does, even where there is a `build`.
  [[nodiscard]] Journal::Rebuild command_rebuild(const TrialSetup& setup, FileTime since) const {
    const bool may_build_unseen = !plan_.outputs.empty() || !outside_outputs_.empty() || !has_seen_all_ ||
                                  (!is_vouched_for(setup) && setup.suite.has_compiled_target);
    return {setup.suite.command, setup.rebuild_timeout, false,
            may_build_unseen ? std::nullopt : std::optional(since)};
  }

  void note_touched(const Source& source, const TrialSetup& setup, bool vouched) {
    tree_.note_touched(source, vouched);
    if (is_vouched_for(setup) || setup.suite.has_compiled_target) {
      tree_.builds_by_age = true;
    } else {
      tree_.stamps.follow_last_run(project_, source.file, source.bytes.size());
    }
  }

  void apply(const TrialSetup& setup) {
    for (const FileChange& change : setup.mutant->changes)
      note_touched(*change.source, setup, is_vouched_for(setup));
    if (!setup.after_restore.empty())
      tree_.pending_rebuilds.add({setup.after_restore, setup.rebuild_timeout, true});
    add_rebuilds(setup);
    tree_.apply(*setup.mutant, is_vouched_for(setup));
  }

  /// Makes the baseline rebuild, so that it shows where it builds, and its time is a fair base for timeouts.
  void touch_targets(const TrialSetup& setup) {
    for (const auto& source : setup.suite.targets) note_touched(*source, setup, true);
    add_rebuilds(setup);
    tree_.save_journal();
    tree_.refresh_touched_files();
  }

  std::optional<std::string> run_after_restore(const TrialSetup& setup, CellLog& log) {
    const Job job{setup.after_restore, project_.root, run_environment(host_.run_token()),
                  setup.rebuild_timeout};
    const JobEnding ending = tree_.run_plain(job, log);
    if (ending.kind == JobEnding::Kind::Cancelled) return std::nullopt;
    tree_.pending_rebuilds.forget(job.line);
    if (ending.success()) return std::nullopt;
    tree_.keep_new_mtimes();
    return "`afterRestore` failed (" + ending.describe() + "), so files built from the mutant may remain";
  }

  /// A trial's own build replaces the last mutant's objects. Another build's must be replaced before it
  /// starts.
  void settle_other_rebuilds(const Suite& suite) {
    const auto is_own = [&](const Journal::Rebuild& pending) {
      return pending.line == suite.build || pending.line == suite.command;
    };
    if (std::ranges::all_of(tree_.pending_rebuilds.lines(), is_own)) return;
    Journal due = tree_.journal();
    due.rebuilds = tree_.pending_rebuilds.lines();
    for (const auto& [pending, ending] :
         run_rebuilds(due, project_.root, [&](const Job& job) { return tree_.run_rebuild(job); })) {
      if (ending.kind == JobEnding::Kind::Cancelled) return;
      if (!ending.success() && pending.must_pass)
        throw Error("the rebuild `" + pending.line + "` failed (" + ending.describe() + ")",
                    ExitCode::TreeUnsafe);
    }
    tree_.pending_rebuilds = {};
  }

  Project project_;
  const Plan& plan_;
  Notify notify_;
  Scratch scratch_;
  HostTrials host_;
  EditedTree tree_;
  std::set<fs::path> outside_outputs_;
  /// Of what mutants have changed since the last unmutated trial.
  std::map<fs::path, bool> existed_before_mutants_;
  bool may_have_unseen_leftovers_ = false;
  bool has_seen_all_ = true;
  /// A warm-up's mutant is in the tree, and the journal says so.
  bool keeps_mutant_ = false;
};

}  // namespace

std::unique_ptr<Workspace> make_in_place_workspace(const Project& project, const Plan& plan,
                                                   const TreeLock& lock, const StopTime& restore_deadline,
                                                   const Notify& notify) {
  return std::make_unique<InPlaceWorkspace>(project, plan, lock, restore_deadline, notify);
}

}  // namespace reproof
