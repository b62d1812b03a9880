#include "runner/workspace/overlay.hpp"

#include <atomic>
#include <mutex>

#include "project/file_kinds.hpp"
#include "project/files/tree_watch.hpp"
#include "project/scratch.hpp"
#include "project/tree_walk.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/overlay_support.hpp"
#include "runner/workspace/run_token.hpp"
#include "runner/workspace/stamps.hpp"
#include "runner/workspace/trial_layers.hpp"

namespace reproof {
namespace {

constexpr const char* advice_on_outputs =
    "; list the build folder in the fixture's \"outputs\", or set that to [] if there is none";

class OverlayWorkspace final : public Workspace {
 public:
  OverlayWorkspace(const Project& project, const Plan& plan, unsigned workers)
      : root_(project.root),
        covered_(plan.written_folders(project.root)),
        watch_(project, plan.essential_files()),
        scratch_(covered_),
        project_(project),
        workers_(workers) {
    for (const fs::path& folder : covered_) fs::create_directories(folder);
    require_coverable(covered_);
    fs::create_directory(shared_layers());
    fs::permissions(shared_layers(), fs::perms::owner_all);
    for (size_t i = 0; i < covered_.size(); ++i) make_upper(shared_layer(i), covered_[i]);
    probe();
    if (const auto dates = present_dates(covered_, plan.target_paths(root_)); !dates.empty()) {
      in_layer(0, Use::Shared, false, [&](const TrialEnvironment& environment) {
        for (const auto& [file, date] : dates) environment.supervisor.set_mtime(file, date);
      });
    }
  }

  [[nodiscard]] std::string_view name() const override { return "overlay"; }
  [[nodiscard]] WorkspaceAbilities abilities() const override {
    return {.workers = static_cast<unsigned>(workers_.size()),
            .has_private_network = true,
            .discards_writes = true};
  }

  /// It takes Linux 5.12.
  bool can_close_outside() override {
    try {
      in_layer(0, Use::ReadOnlyOutside, false, [](const TrialEnvironment&) {});
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  std::optional<std::string> run_trial(unsigned worker, const TrialSetup& setup, CellLog&,
                                       const TrialBody& body) override {
    const Use use = setup.warm_up             ? Use::Shared
                    : setup.read_only_outside ? Use::ReadOnlyOutside
                    : setup.switched_on       ? Use::UntilTouched
                                              : Use::Once;
    in_layer(worker, use, setup.host_network, [&](const TrialEnvironment& environment) {
      if (setup.warm_up) return warm_up(setup, environment, body);
      write_mutant(setup, environment);
      body(environment);
      if (unchecked_command_) require_nothing_outside(setup.suite);
    });
    return std::nullopt;
  }

  void substitute(const std::vector<FileChange>& changes) override {
    in_layer(0, Use::Shared, false, [&](const TrialEnvironment& environment) {
      for (const FileChange& change : changes) {
        const Source& source = *change.source;
        stamps_.saw(source.file, source.bytes, std::min(mtime_of(root_ / source.file), WallClock::now()));
        wait_for_stamp(write(environment, source.file, mutated_bytes(change)));
      }
    });
  }

  bool has_leftovers() override { return false; }

  std::vector<std::string> moved_files() override { return watch_.moved_files(); }

  void finish() override {
    workers_.clear();
    stamps_.save(project_);
  }

 private:
  /// Switched mutants are so many and so quick that new mounts for each would be a good part of their cost.
  enum class Use { Shared, Once, ReadOnlyOutside, UntilTouched };

  struct WorkerSandbox {
    /// While they are mounted.
    std::optional<TrialLayers> layers;
    std::unique_ptr<Supervisor> supervisor;

    void clear() {
      if (layers) supervisor->leave();
      layers.reset();
    }
  };

  /// A supervisor cannot return to the host's network or make the outside writable again, so a worker has one
  /// for each kind.
  struct Worker {
    WorkerSandbox on_private_network;
    WorkerSandbox on_host_network;
    WorkerSandbox read_only_outside;
  };

  [[nodiscard]] fs::path shared_layers() const { return scratch_.path() / "baseline"; }
  [[nodiscard]] fs::path shared_layer(size_t index) const { return shared_layers() / std::to_string(index); }

  void probe() {
    try {
      in_layer(0, Use::Once, false, [&](const TrialEnvironment& environment) {
        environment.supervisor.write(root_ / ".reproof-probe", "", WallClock::now());
      });
    } catch (const Error& error) {
      throw OverlayRefused(std::string(error.what()) + "; " + advice_on_refusal());
    }
  }

  void in_layer(unsigned worker, Use use, bool host_network,
                const std::function<void(const TrialEnvironment&)>& act) {
    Worker& own = workers_.at(worker);
    WorkerSandbox& sandbox = use == Use::ReadOnlyOutside ? own.read_only_outside
                             : host_network              ? own.on_host_network
                                                         : own.on_private_network;
    if (!sandbox.supervisor)
      sandbox.supervisor = std::make_unique<Supervisor>(Supervisor::Kind::Sandbox, scratch_.path());
    try {
      if (use == Use::Shared) leave_all_layers();
      if (use == Use::Once) sandbox.clear();
      View view{.host_network = host_network,
                .may_keep_idle_network = use == Use::UntilTouched,
                .only_writable = use == Use::ReadOnlyOutside ? scratch_.path() : fs::path()};
      if (!sandbox.layers) {
        using enum TrialLayers::Writes;
        view.layers =
            sandbox.layers
                .emplace(scratch_.path(), covered_, shared_layers(), use == Use::Shared ? ToShared : ToOwn)
                .layers;
      }
      TrialEnvironment environment{*sandbox.supervisor, root_, environment_, sandbox.layers->wire_dir};
      environment.variables["TMPDIR"] = sandbox.layers->temporary_dir;
      sandbox.supervisor->enter(view);
      act(environment);
      if (use != Use::UntilTouched || !sandbox.layers->are_untouched()) sandbox.clear();
    } catch (...) {
      sandbox.supervisor.reset();  // Its mounts end with it.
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

  FileTime write(const TrialEnvironment& environment, const std::string& file, std::string_view bytes) {
    const FileTime stamp = [&] {
      const std::scoped_lock lock(stamps_mutex_);
      return stamps_.next(file, bytes, WallClock::now());
    }();
    environment.supervisor.write(root_ / file, bytes, stamp);
    if (is_build_description(file)) wait_for_stamp(stamp);
    return stamp;
  }

  void write_mutant(const TrialSetup& setup, const TrialEnvironment& environment) {
    if (setup.mutant == nullptr) return;
    for (const FileChange& change : setup.mutant->changes)
      write(environment, change.source->file, mutated_bytes(change));
  }

  /// Touches the targets first, so that the build must show where it writes and how long it takes.
  void warm_up(const TrialSetup& setup, const TrialEnvironment& environment, const TrialBody& body) {
    const Suite& suite = setup.suite;
    for (const auto& source : suite.targets) {
      stamps_.saw(source->file, source->bytes, mtime_of(root_ / source->file));
      if (suite.build.empty() && !suite.has_compiled_target) {
        stamps_.follow_last_run(project_, source->file, source->bytes.size());
      }
      write(environment, source->file, source->bytes);
    }
    write_mutant(setup, environment);
    const auto before = shared_files();
    warmed_up_ = file_clock_now();
    if (!body(environment).success()) return;
    require_nothing_outside(suite);
    unchecked_command_ = !suite.build.empty();
    const bool must_write = !suite.has_no_outputs && (!suite.build.empty() || suite.has_compiled_target);
    if (must_write && shared_files() == before) {
      throw NeedsInPlace("`" + (suite.build.empty() ? suite.command : suite.build) +
                         "` rebuilt nothing in the project, so it may build outside it" + advice_on_outputs);
    }
  }

  void require_nothing_outside(const Suite& suite) {
    unchecked_command_ = false;
    if (suite.has_no_outputs) return;
    if (const auto artefact =
            find_outside_artefact({suite.build, suite.command}, root_, covered_, warmed_up_)) {
      throw NeedsInPlace("the suite wrote " + artefact->string() + ", outside the project" +
                         advice_on_outputs);
    }
  }

  [[nodiscard]] std::map<fs::path, FileTime> shared_files() const {
    std::map<fs::path, FileTime> files;
    walk_tree(shared_layers(), [&](const fs::path& path, const struct stat& status) {
      if (!S_ISDIR(status.st_mode)) files[path] = to_file_time(status.st_ctim);
    });
    return files;
  }

  fs::path root_;
  /// The project, then the build folders outside it.
  std::vector<fs::path> covered_;
  TreeWatch watch_;
  Scratch scratch_;
  Environment environment_ = run_environment(new_run_token());
  std::mutex stamps_mutex_;
  Stamps stamps_;
  Project project_;
  FileTime warmed_up_;
  /// The warm-up ran only `build`, and the baseline's `command` may build too.
  std::atomic<bool> unchecked_command_ = false;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Workspace> make_overlay_workspace(const Project& project, const Plan& plan,
                                                  unsigned workers) {
  return std::make_unique<OverlayWorkspace>(project, plan, workers);
}

}  // namespace reproof
