#include "runner/workspace/copies.hpp"

#include "mutator/generate/switch_table.hpp"
#include "project/files/tree_watch.hpp"
#include "project/scratch.hpp"
#include "runner/supervisor/undo_log.hpp"
#include "runner/workspace/confinement.hpp"
#include "runner/workspace/host_trials.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/run_token.hpp"
#include "runner/workspace/source_writer.hpp"
#include "runner/workspace/tree_copy.hpp"

namespace reproof {
namespace {

class CopyWorkspace final : public Workspace {
 public:
  CopyWorkspace(const Project& project, const Plan& plan, unsigned workers, bool has_fallback,
                const Notify& notify)
      : project_(project),
        top_(work_folder(project)),
        plan_(plan),
        has_fallback_(has_fallback),
        watch_(project, plan.essential_files(), TreeWatch::Scope::AllChanges),
        scratch_({top_}, Scratch::Use::Files),
        host_(project, plan, scratch_.path()),
        turns_(notify),
        writer_(project),
        workers_(plan.confinement.writable.empty() ? workers : 1) {
    if (!host_.is_watching()) throw NeedsInPlace("seccomp cannot show that the suite keeps to a copy");
    for (const fs::path& folder : plan.outputs) {
      if (!is_within(folder, top_)) throw NeedsInPlace(describe_outside_build(folder));
    }
    for (const fs::path& target : plan.target_paths(project.root)) {
      if (fs::hard_link_count(target) > 1) throw NeedsInPlace(target.string() + " has hard links");
    }
    make_copy(0);
  }

  [[nodiscard]] std::string_view name() const override { return "copy"; }

  [[nodiscard]] WorkspaceAbilities abilities() const override {
    return {.workers = static_cast<unsigned>(workers_.size()),
            .discards_writes = true,
            .has_closed_outside = plan_.confinement.closes_outside(),
            .shows_writes = true};
  }

  [[nodiscard]] fs::path shared_folder() const override { return host_.caches(); }

  TrialEnd run_trial(unsigned worker, const TrialSetup& setup, CellLog&, const TrialBody& body) override {
    const Turns::Turn turn = turns_.take(false);
    if (!catch_up(worker)) return {.must_repeat = true};
    const SourceWriter::Versions versions =
        setup.warm_up ? writer_.for_warm_up(setup) : SourceWriter::for_mutant(setup);
    const HostResult result = run_in_copy(worker, setup, [&](const TrialEnvironment& environment) {
      writer_.write(environment, versions);
      return body(environment);
    });
    if (!result.seen.contested.empty()) return {.must_repeat = true};
    require_fit(result, setup);
    if (setup.warm_up) {
      warm_ups_.push_back({versions, &setup.suite, setup.host_network, setup.rebuild_timeout});
      workers_[worker].warm_ups_done = warm_ups_.size();
    }
    return {.refusal = result.refusal};
  }

  void substitute(const std::vector<FileChange>& changes) override {
    warm_ups_.push_back({writer_.for_substitutes(changes)});
  }

  bool has_leftovers() override { return false; }

  std::vector<std::string> moved_files() override { return watch_.moved_files(); }

  void finish() override {
    workers_.clear();
    writer_.save();
  }

 private:
  struct Worker {
    std::unique_ptr<Supervisor> supervisor;
    std::vector<fs::path> borrowed;
    std::size_t warm_ups_done = 0;
  };

  /// Each copy needs its own, since a build's files may name the folder that they were made in.
  struct WarmUp {
    SourceWriter::Versions versions;
    /// Null if it only writes files.
    const Suite* suite = nullptr;
    bool host_network = false;
    Milliseconds timeout{0};
  };

  [[nodiscard]] fs::path mirror_of(unsigned worker) const { return scratch_.path() / std::to_string(worker); }

  void make_copy(unsigned worker) {
    Worker& own = workers_.at(worker);
    // It comes first, since it removes the copy if the runner dies.
    own.supervisor = std::make_unique<Supervisor>(Supervisor::Kind::Guardian, scratch_.path());
    try {
      own.borrowed = copy_trees(mirror_of(worker), {top_});
      for (const auto& [file, date] : present_dates({path_in(mirror_of(worker), top_)}, {}))
        set_mtime(file, date);
    } catch (const std::runtime_error& error) {
      throw NeedsInPlace("the project cannot be copied to " + scratch_.path().parent_path().string() +
                         " (TMPDIR): " + error.what());
    }
    for (const fs::path& target : plan_.target_paths(project_.root)) {
      if (is_within_any(target, own.borrowed))
        throw NeedsInPlace(target.string() + " is part of an installed package");
    }
  }

  /// Makes the worker's copy, and repeats the warm-ups that it has missed. False if one met another worker.
  bool catch_up(unsigned worker) {
    Worker& own = workers_.at(worker);
    if (!own.supervisor) make_copy(worker);
    for (; own.warm_ups_done < warm_ups_.size(); ++own.warm_ups_done) {
      const WarmUp& missed = warm_ups_[own.warm_ups_done];
      const Suite& suite = missed.suite != nullptr ? *missed.suite : plan_.suites.front();
      const TrialSetup setup{.suite = suite, .warm_up = true, .host_network = missed.host_network};
      const HostResult result = run_in_copy(worker, setup, [&](const TrialEnvironment& environment) {
        wait_for_stamp(writer_.write(environment, missed.versions));
        if (missed.suite == nullptr) return JobEnding();
        write_file(environment.switch_table, scan::idle_table());
        const Job job{environment.relocation.apply(suite.build.empty() ? suite.command : suite.build),
                      environment.root, environment.variables, missed.timeout};
        return environment.supervisor.run(job, [](std::string_view) {}, std::nullopt);
      });
      if (!result.seen.contested.empty()) return false;
    }
    return true;
  }

  HostResult run_in_copy(unsigned worker, const TrialSetup& setup, const TrialBody& body) {
    const Worker& own = workers_.at(worker);
    const fs::path mirror = mirror_of(worker);
    HostTree tree{path_in(mirror, project_.root), {mirror}, Relocation(whole_environment())};
    tree.relocation.add(top_, path_in(mirror, top_));
    if (setup.is_observed()) tree.rules.files = JobRules::Files::ChangesAndReads;
    // Landlock keeps a confined mutant from the real tree, and that need not end the use of copies.
    if (setup.is_observed() || !plan_.confinement.is_on) tree.rules.forbidden = {top_};
    tree.rules.borrowed = own.borrowed;
    const fs::path undo_log = mirror.string() + ".undo";
    if (!setup.warm_up) {
      tree.rules.undo_log = undo_log;
      tree.rules.undo_base = mirror;
      tree.rules.undone = setup.is_unmutated() ? std::vector<fs::path>() : own.borrowed;
      tree.rules.undone.push_back(mirror);
    }
    try {
      HostResult result = host_.run(*own.supervisor, std::move(tree), setup, body);
      roll_back(undo_log, mirror);
      const Observations& seen = result.seen;
      if (!seen.forbidden_file.empty())
        throw NeedsInPlace("in a copy, the suite still uses " + seen.forbidden_file.string());
      if (!seen.is_complete) throw NeedsInPlace("the suite starts a process that reproof cannot watch");
      if (!seen.contested.empty()) turns_.end_parallel_runs("two cells wanted " + seen.contested);
      return result;
    } catch (const SupervisorLost&) {
      end_processes_of_run(host_.run_token());
      throw;
    } catch (const std::runtime_error&) {
      require_space_in(scratch_.path());
      throw;
    }
  }

  void require_fit(const HostResult& result, const TrialSetup& setup) const {
    for (const fs::path& output : outside_build_outputs(result.seen, setup, {scratch_.path()})) {
      if (!plan_.confinement.is_on || is_within_any(output, plan_.confinement.writable))
        throw NeedsInPlace(describe_outside_build(output.parent_path()));
    }
    // A build that written cells share may fail for one of them.
    const bool is_shared_build = setup.mutant != nullptr && setup.suite.killed_by == KilledBy::NamedCheck;
    if (has_fallback_ && setup.is_observed() && !is_shared_build &&
        result.ending.kind != JobEnding::Kind::Cancelled && !result.ending.success() &&
        result.refusal.empty())
      throw NeedsInPlace("the baseline failed in a copy (" + result.ending.describe() + ")");
  }

  Project project_;
  fs::path top_;
  const Plan& plan_;
  bool has_fallback_;
  TreeWatch watch_;
  Scratch scratch_;
  HostTrials host_;
  Turns turns_;
  SourceWriter writer_;
  std::vector<WarmUp> warm_ups_;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Workspace> make_copy_workspace(const Project& project, const Plan& plan, unsigned workers,
                                               bool has_fallback, const Notify& notify) {
  return std::make_unique<CopyWorkspace>(project, plan, workers, has_fallback, notify);
}

}  // namespace reproof
