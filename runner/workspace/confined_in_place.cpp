#include "runner/workspace/confined_in_place.hpp"

#include <algorithm>

#include "project/scratch.hpp"
#include "runner/supervisor/undo_log.hpp"
#include "runner/workspace/edited_tree.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/recovery.hpp"
#include "runner/workspace/tree_copy.hpp"

namespace reproof {
namespace {

std::vector<fs::path> outermost(std::vector<fs::path> folders) {
  folders.erase(std::remove_if(folders.begin() + 1, folders.end(),
                               [&](const fs::path& folder) { return is_within(folder, folders.front()); }),
                folders.end());
  return folders;
}

class ConfinedInPlaceWorkspace final : public Workspace {
 public:
  ConfinedInPlaceWorkspace(const Project& project, const Plan& plan, const TreeLock& lock, unsigned workers,
                           const StopTime& restore_deadline, const Notify& notify)
      : project_(project),
        confinement_(plan.confinement),
        real_folders_(outermost(plan.written_folders(work_folder(project)))),
        scratch_(real_folders_, Scratch::Use::Files),
        host_(project, plan, scratch_.path()),
        tree_(project, plan, lock, host_, restore_deadline, notify),
        turns_(notify),
        workers_(plan.has_switches() && confinement_.writable.empty() ? workers : 1) {
    for (const fs::path& folder : real_folders_) fs::create_directories(folder);
    tree_.builds_by_age = true;
  }

  [[nodiscard]] std::string_view name() const override { return "in-place"; }

  [[nodiscard]] WorkspaceAbilities abilities() const override {
    return {.workers = static_cast<unsigned>(workers_.size()),
            .has_closed_outside = confinement_.closes_outside()};
  }

  [[nodiscard]] fs::path shared_folder() const override { return host_.caches(); }

  TrialEnd run_trial(unsigned worker, const TrialSetup& setup, CellLog&, const TrialBody& body) override {
    const Retry retry = std::exchange(workers_.at(worker).retry, Retry::None);
    if (switches_ && workers_.size() > 1 && !setup.is_observed() && retry == Retry::None &&
        !turns_.are_serial())
      return run_in_mirror(worker, setup, body);

    const Turns::Turn turn = turns_.take(true);
    const HostResult result = setup.warm_up ? warm_up(setup, body) : run_in_real_tree(setup, body);
    has_seen_all_ = has_seen_all_ && result.seen.is_complete;
    if (retry == Retry::AfterFailure && result.ending.success())
      turns_.end_parallel_runs(
          "with no mutant, the suite failed in a copy beside other runs, and passed alone");
    if (result.seen.forbidden_file.empty()) return {.refusal = result.refusal};
    // The command reads the sources, perhaps to compile them, so it must find the switches there.
    tree_.apply(switches_->mutant, true, switches_->dates);
    switches_->are_in_sources = true;
    return {.must_repeat = true};
  }

  void substitute(const std::vector<FileChange>& changes) override { tree_.substitute(changes, true); }

  bool has_leftovers() override { return !has_seen_all_; }

  std::vector<std::string> moved_files() override { return tree_.watch().moved_files(); }

  void finish() override {
    workers_.clear();
    tree_.restore_everything();
    tree_.watch().stop();
    const bool is_as_before = undo_changes(tree_.place(), {}).left == 0;
    // What a build wrote in a writable folder is not undone.
    if (is_as_before && has_seen_all_ && confinement_.closes_outside() &&
        !tree_.pending_rebuilds.lines().empty()) {
      tree_.pending_rebuilds = {};
      tree_.save_journal();
    }
    tree_.finish();
  }

 private:
  /// Why a worker's next trial runs in the real tree.
  enum class Retry { None, AfterWrite, AfterFailure };

  struct Worker {
    /// Its mirror exists while it does.
    std::unique_ptr<Supervisor> supervisor;
    Retry retry = Retry::None;
  };

  /// The mutant of the last warm-up, which its build holds.
  struct Switches {
    Mutant mutant;
    EditedTree::Dates dates;
    bool are_in_sources = false;
  };

  [[nodiscard]] fs::path mirrors() const { return scratch_.path() / "mirrors"; }
  [[nodiscard]] fs::path mirror_of(unsigned worker) const { return mirrors() / std::to_string(worker); }

  /// A line that selects tests may name the folder in which they were listed.
  [[nodiscard]] Relocation relocation_to(const fs::path& mirror) const {
    Relocation relocation(whole_environment());
    for (const fs::path& folder : real_folders_) {
      relocation.add(folder, path_in(mirror, folder));
      for (unsigned other = 0; other < workers_.size(); ++other)
        relocation.add(path_in(mirror_of(other), folder), path_in(mirror, folder));
    }
    return relocation;
  }

  [[nodiscard]] HostTree real_tree(const fs::path& undo_log) const {
    return {
        project_.root, real_folders_, relocation_to("/"), {.undo_log = undo_log, .undone = real_folders_}};
  }

  HostResult warm_up(const TrialSetup& setup, const TrialBody& body) {
    const Suite& suite = setup.suite;
    tree_.restore_files();
    switches_.reset();
    for (const auto& source : suite.targets) tree_.note_touched(*source, true);
    // The undo log is not synced, so after a crash the line runs as well.
    tree_.pending_rebuilds.add(
        {suite.build.empty() ? suite.command : suite.build, setup.rebuild_timeout, !suite.build.empty()});
    tree_.save_journal();
    tree_.refresh_touched_files();
    if (setup.mutant != nullptr) {
      tree_.apply(*setup.mutant, true);
      switches_ = {*setup.mutant, tree_.dates_of(*setup.mutant)};
    }
    HostResult result = tree_.run_trial(real_tree(run_undo_log(tree_.place())), setup, body);
    seal_undo_log(run_undo_log(tree_.place()), tree_.place().top);
    // With the mutant's dates, so that a command which builds finds nothing to do.
    if (switches_) tree_.restore_files(switches_->dates);
    return result;
  }

  HostResult run_in_real_tree(const TrialSetup& setup, const TrialBody& body) {
    HostTree tree = real_tree(trial_undo_log(tree_.place()));
    if (setup.is_baseline && switches_ && !switches_->are_in_sources) {
      tree.rules.files = JobRules::Files::ChangesAndReads;
      for (const auto& [file, date] : switches_->dates) tree.rules.forbidden.push_back(project_.root / file);
    }
    const EditedTree::Dates dates =
        setup.mutant != nullptr ? tree_.dates_of(*setup.mutant) : EditedTree::Dates();
    if (setup.mutant != nullptr) tree_.apply(*setup.mutant, true);
    HostResult result = tree_.run_trial(std::move(tree), setup, body);
    if (setup.mutant != nullptr)
      tree_.restore_files(result.seen.is_complete && confinement_.closes_outside() ? dates
                                                                                   : EditedTree::Dates());
    return result;
  }

  TrialEnd run_in_mirror(unsigned worker, const TrialSetup& setup, const TrialBody& body) {
    const Turns::Turn turn = turns_.take(false);
    Worker& own = workers_[worker];
    const fs::path mirror = mirror_of(worker);
    if (!own.supervisor) {
      own.supervisor = std::make_unique<Supervisor>(Supervisor::Kind::Guardian, scratch_.path());
      try {
        copy_trees(mirror, real_folders_);
        lead_ctest_to_copy(mirror, real_folders_, relocation_to(mirror));
      } catch (const std::runtime_error& error) {
        remove_tree(mirror);
        turns_.end_parallel_runs(std::string("the project cannot be copied: ") + error.what());
        return {.must_repeat = true};
      }
    }
    const fs::path undo_log = mirror.string() + ".undo";
    HostTree tree{path_in(mirror, project_.root),
                  {mirror},
                  relocation_to(mirror),
                  {.forbidden = real_folders_,
                   .borrowed = {mirror},
                   .undo_log = undo_log,
                   .undo_base = mirror,
                   .undone = {mirror}}};
    tree.rules.forbidden.push_back(mirrors());
    const HostResult result = host_.run(*own.supervisor, std::move(tree), setup, body);
    roll_back(undo_log, mirror);

    const Observations& seen = result.seen;
    if (!seen.contested.empty()) {
      turns_.end_parallel_runs("two mutants wanted " + seen.contested);
    } else if (!seen.is_complete) {
      turns_.end_parallel_runs("the suite starts a process that reproof cannot watch");
    } else if (!seen.forbidden_file.empty()) {
      own.retry = Retry::AfterWrite;
      if (setup.is_unmutated())
        turns_.end_parallel_runs("the suite writes " + seen.forbidden_file.string() + " by its full path");
    } else if (setup.is_unmutated() && result.ending.kind != JobEnding::Kind::Cancelled &&
               !result.ending.success()) {
      own.retry = Retry::AfterFailure;
    } else {
      return {};
    }
    return {.must_repeat = true};
  }

  Project project_;
  Confinement confinement_;
  /// The work tree and its build folders.
  std::vector<fs::path> real_folders_;
  Scratch scratch_;
  HostTrials host_;
  EditedTree tree_;
  Turns turns_;
  std::optional<Switches> switches_;
  std::atomic<bool> has_seen_all_ = true;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Workspace> make_confined_in_place_workspace(const Project& project, const Plan& plan,
                                                            const TreeLock& lock, unsigned workers,
                                                            const StopTime& restore_deadline,
                                                            const Notify& notify) {
  return std::make_unique<ConfinedInPlaceWorkspace>(project, plan, lock, workers, restore_deadline, notify);
}

}  // namespace reproof
