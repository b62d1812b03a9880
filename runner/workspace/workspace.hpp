#pragma once

#include <functional>
#include <optional>

#include "mutator/edit/mutant.hpp"
#include "project/git/relocation.hpp"
#include "runner/plan/plan.hpp"
#include "runner/supervisor/supervisor.hpp"
#include "runner/workspace/job_log.hpp"
#include "runner/workspace/trial_files.hpp"

namespace reproof {

/// What one trial needs of the tree.
struct TrialSetup {
  const Suite& suite;
  /// Null for an unmutated trial.
  const Mutant* mutant = nullptr;
  std::string after_restore;
  /// A baseline's first step: what it builds is kept for all later trials. So is its mutant, if it has one,
  /// until the suite's next warm-up, and until then no trial has a mutant of its own.
  bool warm_up = false;
  bool host_network = false;
  /// How long a rebuild from the restored file may take.
  Milliseconds rebuild_timeout{0};
  /// The trial turns on a mutant that a warm-up has built in, so it is not unmutated although it edits
  /// nothing.
  bool switched_on = false;
  /// It runs the suite of a baseline, while no other trial runs. As in a warm-up, the workspace learns from
  /// it.
  bool is_baseline = false;
  /// For the suite's command, where the user has set none. 0: no limit.
  ResourceUse limits;
  /// False once a baseline has shown that no framework of the suite takes a plug-in.
  bool loads_plugins = true;

  [[nodiscard]] bool is_observed() const { return warm_up || is_baseline; }
  [[nodiscard]] bool is_unmutated() const { return mutant == nullptr && !switched_on; }
};

/// The tree, as a TrialSetup asks for it.
struct TrialEnvironment {
  Supervisor& supervisor;
  /// The project's root, as the trial sees it.
  fs::path root;
  Environment variables;
  /// Empty at the start, and gone at the end.
  fs::path wire_dir;
  /// The file that instrumented code gets when it opens `switch_table_path`.
  fs::path switch_table;
  /// For lines that name the real tree.
  Relocation relocation{{}};
  /// Where its writes go, if the workspace `shows_writes`.
  std::vector<WrittenFolder> written;
};

/// The name that instrumented code has compiled in. Each trial finds a table of its own there.
inline fs::path switch_table_path(const Project& project) { return project.results_dir() / "switch"; }

/// Runs a trial. Returns how its last step ended.
using TrialBody = std::function<JobEnding(const TrialEnvironment&)>;

struct TrialEnd {
  /// Why `afterRestore` failed, if it did.
  std::optional<std::string> restore_failure;
  /// What it showed is void, as when it met another worker. The workspace will run it better next time.
  bool must_repeat = false;
  /// What confinement refused it, and the flags that would allow that.
  std::string refusal;
};

/// A baseline showed that the suite works only in the real tree.
struct NeedsInPlace : Error {
  using Error::Error;
};

struct WorkspaceAbilities {
  /// How many trials can run at a time.
  unsigned workers = 1;
  bool has_private_network = false;
  /// What a trial writes in the project is thrown away.
  bool discards_writes = false;
  /// No file that a trial writes reaches another, so a run may be cut short before it cleans up.
  bool has_closed_outside = false;
  /// The runner can see what a trial has written while it runs, so one trial can serve many mutants.
  bool shows_writes = false;
};

/// A place to run trials in, from which no mutant survives.
class Workspace {
 public:
  virtual ~Workspace() = default;

  /// "overlay", "copy" or "in-place".
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual WorkspaceAbilities abilities() const = 0;

  /// A folder that every trial can write, and that lasts as long as the workspace. Empty if there is none.
  [[nodiscard]] virtual fs::path shared_folder() const { return {}; }

  /// The folders outside the project in which baselines were seen to build.
  [[nodiscard]] virtual std::vector<fs::path> outside_builds() const { return {}; }

  /// Prepares the tree, runs `body`, and undoes the setup however that ends. A worker is used by one thread
  /// at a time.
  virtual TrialEnd run_trial(unsigned worker, const TrialSetup& setup, CellLog& log,
                             const TrialBody& body) = 0;

  /// Whether a file or folder has come or gone since the last unmutated trial, where the next trial will see
  /// it.
  [[nodiscard]] virtual bool has_leftovers() = 0;

  /// From now until `finish`, every trial sees these changes. No mutant edits their files. Called once at
  /// most, and followed by a warm-up of each suite.
  virtual void substitute(const std::vector<FileChange>& changes) = 0;

  /// Whatever changed in the real tree under the run, which makes its verdicts void.
  [[nodiscard]] virtual std::vector<std::string> moved_files() = 0;

  /// Leaves the tree as the run found it. Throws if it cannot.
  virtual void finish() = 0;
};

}  // namespace reproof
