#include "runner/workspace/overlay.hpp"

#include <sys/stat.h>

#include <map>
#include <mutex>
#include <set>

#include "project/files/tree_watch.hpp"
#include "project/scratch.hpp"
#include "project/tree_walk.hpp"
#include "runner/supervisor/system_calls.hpp"
#include "runner/workspace/confinement.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/overlay_coverage.hpp"
#include "runner/workspace/overlay_support.hpp"
#include "runner/workspace/run_token.hpp"
#include "runner/workspace/source_writer.hpp"

namespace reproof {
namespace {

class OverlayWorkspace final : public Workspace {
 public:
  OverlayWorkspace(const Project& project, const Plan& plan, unsigned workers)
      : project_(project),
        confinement_(plan.confinement),
        watch_(project, plan.essential_files(), TreeWatch::Scope::AllChanges),
        scratch_(plan.written_folders(project.root)),
        coverage_(project, plan, scratch_.path()),
        writer_(project),
        workers_(confinement_.writable.empty() ? workers : 1) {
    probe();
    if (const auto dates = inspect_tree(plan); !dates.empty()) {
      in_layer(0, Use::Shared, false, [&](const TrialEnvironment& environment) {
        for (const auto& [file, date] : dates) environment.supervisor.set_mtime(file, date);
      });
    }
  }

  [[nodiscard]] std::string_view name() const override { return "overlay"; }

  [[nodiscard]] WorkspaceAbilities abilities() const override {
    return {.workers = static_cast<unsigned>(workers_.size()),
            .has_private_network = true,
            .discards_writes = true,
            .has_closed_outside = confinement_.closes_outside(),
            .shows_writes = true};
  }

  [[nodiscard]] fs::path shared_folder() const override { return scratch_.path(); }

  [[nodiscard]] std::vector<fs::path> outside_builds() const override { return coverage_.outside_builds(); }

  TrialEnd run_trial(unsigned worker, const TrialSetup& setup, CellLog&, const TrialBody& body) override {
    const Use use = setup.warm_up ? Use::Shared : setup.switched_on ? Use::UntilTouched : Use::Once;
    const bool is_watched = setup.is_observed() || changes_a_file_first(setup);
    Observations seen;
    bool has_built_nothing = false;
    in_layer(worker, use, setup.host_network, [&](const TrialEnvironment& environment) {
      writer_.write(environment,
                    setup.warm_up ? writer_.for_warm_up(setup) : SourceWriter::for_mutant(setup));
      const auto before = setup.warm_up ? shared_files() : FileDates();
      environment.supervisor.change_rules(rules_for(setup, is_watched));
      const bool has_passed = body(environment).success();
      seen = environment.supervisor.change_rules({});
      has_built_nothing = setup.warm_up && has_passed && shared_files() == before;
    });
    if (setup.is_observed()) return learn_from(seen, setup, has_built_nothing);
    // In place, the baseline's build replaces what this one left.
    if (const auto outputs = outside_build_outputs(seen, setup, coverage_.open_folders()); !outputs.empty())
      throw NeedsInPlace(describe_outside_build(folders_holding(outputs, project_).front()) +
                         "; list that in the fixture's \"outputs\"");
    return {};
  }

  void substitute(const std::vector<FileChange>& changes) override {
    in_layer(0, Use::Shared, false, [&](const TrialEnvironment& environment) {
      wait_for_stamp(writer_.write(environment, writer_.for_substitutes(changes)));
    });
  }

  bool has_leftovers() override { return false; }

  std::vector<std::string> moved_files() override { return watch_.moved_files(); }

  void finish() override {
    workers_.clear();
    writer_.save();
  }

 private:
  /// Switched mutants are so many and so quick that new mounts for each would be a good part of their cost.
  enum class Use { Shared, Once, UntilTouched };

  using FileDates = std::map<fs::path, FileTime>;

  struct WorkerSandbox {
    /// While they are mounted.
    std::optional<TrialLayers> layers;
    std::unique_ptr<Supervisor> supervisor;

    void clear() {
      if (layers) supervisor->leave();
      layers.reset();
    }
  };

  /// A supervisor cannot return to the host's network, so a worker has one for each.
  struct Worker {
    WorkerSandbox on_private_network;
    WorkerSandbox on_host_network;
  };

  void probe() {
    require_space_in(scratch_.path());
    try {
      in_layer(0, Use::Once, false, [&](const TrialEnvironment& environment) {
        environment.supervisor.write(project_.root / ".reproof-probe", "", WallClock::now());
      });
    } catch (const Error& error) {
      throw OverlayRefused(std::string(error.what()) + "; " + advice_on_refusal());
    }
  }

  /// An overlay parts a file from its hard links, and a socket from its server. Returns `present_dates`.
  std::vector<std::pair<fs::path, FileTime>> inspect_tree(const Plan& plan) {
    const std::set<fs::path> targets = plan.target_paths(project_.root);
    std::map<std::pair<dev_t, ino_t>, std::vector<fs::path>> linked;
    auto dates = present_dates(plan.written_folders(project_.root), targets,
                               [&](const fs::path& path, const struct stat& status) {
                                 if (S_ISSOCK(status.st_mode)) sockets_.push_back(path);
                                 if (S_ISREG(status.st_mode) && status.st_nlink > 1)
                                   linked[{status.st_dev, status.st_ino}].push_back(path);
                               });
    for (const auto& [inode, names] : linked) {
      for (const fs::path& name : names) {
        if (!targets.contains(name)) continue;
        for (const fs::path& other : names) {
          if (other != name) writer_.add_link(name.lexically_relative(project_.root), other);
        }
      }
    }
    if (confinement_.is_on) std::ranges::move(sockets_in_use(), std::back_inserter(sockets_));
    return dates;
  }

  /// A build that goes by content does nothing at baseline, so only a mutant shows where it writes.
  bool changes_a_file_first(const TrialSetup& setup) {
    if (setup.mutant == nullptr || confinement_.is_on) return false;
    const std::scoped_lock lock(changed_files_mutex_);
    const std::size_t before = changed_files_.size();
    for (const FileChange& change : setup.mutant->changes)
      changed_files_.emplace(&setup.suite, change.source->file);
    return changed_files_.size() > before;
  }

  /// A signal can break off a call that is held, so no more calls are held than need be.
  [[nodiscard]] JobRules rules_for(const TrialSetup& setup, bool is_watched) const {
    JobRules rules{.has_private_network = !setup.host_network, .disks = disks_};
    if (!can_hold_calls()) return rules;
    if (is_watched) {
      rules.files = JobRules::Files::Changes;
      rules.services = JobRules::Services::Claimed;
    }
    if (confinement_.is_on && !setup.host_network) rules.services = JobRules::Services::Refused;
    if (rules.needs_monitor()) rules.host_ports = host_ports_;
    return rules;
  }

  TrialEnd learn_from(const Observations& seen, const TrialSetup& setup, bool has_built_nothing) {
    const Suite& suite = setup.suite;
    leave_all_layers();
    if (!confinement_.closes_outside()) add_written_disks(seen, coverage_.covered_folders(), disks_);
    const bool builds_outside = !confinement_.closes_outside() && coverage_.cover_builds(seen, setup);
    if (confinement_.is_on) {
      return {.must_repeat = coverage_.cover_attempts(seen, setup),
              .refusal = describe_refusals(seen, coverage_.open_folders(), !setup.host_network)};
    }
    if (builds_outside || suite.has_no_outputs) return {};
    const std::string line = "`" + (suite.build.empty() ? suite.command : suite.build) + "`";
    constexpr const char* advice = "; list its build folder in the fixture's \"outputs\", or set that to []";
    if (!can_hold_calls() && (!suite.build.empty() || suite.has_compiled_target) &&
        coverage_.folders().size() == 1)
      throw NeedsInPlace("seccomp cannot show where " + line + " builds" + advice);
    // A server, such as Docker's, builds where no overlay is and where nothing can be seen.
    if (has_built_nothing && (suite.has_compiled_target || (!suite.build.empty() && !seen.service.empty())))
      throw NeedsInPlace(line + " rebuilt nothing that reproof could see" + advice);
    return {};
  }

  [[nodiscard]] View view_for(unsigned worker, Use use, bool host_network) const {
    View view{.real_paths = confinement_.writable,
              .host_network = host_network,
              .may_keep_idle_network = use == Use::UntilTouched,
              .is_read_only = confinement_.is_on,
              .pid_range = worker,
              .pid_ranges = static_cast<unsigned>(workers_.size())};
    view.real_paths.push_back(scratch_.path());
    if (host_network || !confinement_.is_on) std::ranges::copy(sockets_, std::back_inserter(view.real_paths));
    return view;
  }

  void in_layer(unsigned worker, Use use, bool host_network,
                const std::function<void(const TrialEnvironment&)>& act) {
    Worker& own = workers_.at(worker);
    WorkerSandbox& sandbox = host_network ? own.on_host_network : own.on_private_network;
    if (!sandbox.supervisor)
      sandbox.supervisor = std::make_unique<Supervisor>(Supervisor::Kind::Sandbox, scratch_.path());
    try {
      if (use == Use::Shared) leave_all_layers();
      if (use == Use::Once) sandbox.clear();
      View view = view_for(worker, use, host_network);
      if (!sandbox.layers) {
        using enum TrialLayers::Writes;
        view.layers =
            sandbox.layers
                .emplace(scratch_.path(), coverage_.folders(), use == Use::Shared ? ToShared : ToOwn)
                .layers;
      }
      TrialEnvironment environment{*sandbox.supervisor, project_.root, environment_, sandbox.layers->wire_dir,
                                   switch_table_path(project_)};
      environment.variables["TMPDIR"] = sandbox.layers->temporary_dir;
      environment.written = sandbox.layers->written_folders();
      sandbox.supervisor->enter(view);
      act(environment);
      if (use != Use::UntilTouched || !sandbox.layers->are_untouched()) sandbox.clear();
    } catch (...) {
      sandbox.supervisor.reset();  // Its mounts end with it.
      require_space_in(scratch_.path());
      sandbox.layers.reset();
      throw;
    }
  }

  /// A layer must not change while it is below a mount.
  void leave_all_layers() {
    for (Worker& worker : workers_) {
      worker.on_private_network.clear();
      worker.on_host_network.clear();
    }
  }

  [[nodiscard]] FileDates shared_files() const {
    FileDates files;
    walk_tree(coverage_.shared_layers(), [&](const fs::path& path, const struct stat& status) {
      if (!S_ISDIR(status.st_mode)) files[path] = to_file_time(status.st_ctim);
    });
    return files;
  }

  Project project_;
  Confinement confinement_;
  TreeWatch watch_;
  Scratch scratch_;
  OverlayCoverage coverage_;
  SourceWriter writer_;
  Environment environment_ = run_environment(new_run_token());
  std::set<int> host_ports_ = ports_in_use();
  std::vector<fs::path> sockets_;
  std::vector<fs::path> disks_{scratch_.path()};
  std::mutex changed_files_mutex_;
  /// By suite, the files that a mutant has changed.
  std::set<std::pair<const Suite*, std::string>> changed_files_;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Workspace> make_overlay_workspace(const Project& project, const Plan& plan,
                                                  unsigned workers) {
  return std::make_unique<OverlayWorkspace>(project, plan, workers);
}

}  // namespace reproof
