// Trials without namespaces, which share the host's files, ports and process ids.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <string>

#include "project/tree_lock.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// The tree that one trial runs in.
struct HostTree {
  fs::path root;
  /// Where a confined trial may write, beside its temporary folder.
  std::vector<fs::path> own_folders;
  Relocation relocation{{}};
  /// What the workspace asks on top of that.
  JobRules rules;
};

struct HostResult {
  JobEnding ending;
  Observations seen;
  std::string refusal;
};

/// Gives each trial a temporary folder and a switch of its own, watches it, and confines it if the plan asks.
class HostTrials {
 public:
  /// Throws if the plan asks for confinement that the kernel does not offer.
  HostTrials(Project project, const Plan& plan, fs::path scratch);

  /// Several workers may call it at once, each with its own supervisor.
  HostResult run(Supervisor& supervisor, HostTree tree, const TrialSetup& setup, const TrialBody& body);

  /// For a suite that needs a set-user-ID program.
  void stop_watching() { is_watching_ = false; }
  [[nodiscard]] bool is_watching() const { return is_watching_; }
  [[nodiscard]] const std::string& run_token() const { return run_token_; }
  [[nodiscard]] const fs::path& caches() const { return caches_; }
  [[nodiscard]] const fs::path& scratch() const { return scratch_; }

 private:
  Project project_;
  Confinement confinement_;
  fs::path scratch_;
  fs::path caches_;
  fs::path claims_;
  std::string run_token_;
  std::set<int> host_ports_;
  std::vector<fs::path> outside_disks_;
  bool is_watching_;
  bool baseline_was_refused_ = false;
};

/// Lets trials run side by side until two want the same port or server, and then one at a time.
class Turns {
 public:
  struct Turn {
    std::shared_lock<std::shared_mutex> beside_others;
    std::unique_lock<std::shared_mutex> alone;
  };

  explicit Turns(Notify notify) : notify_(std::move(notify)) {}

  [[nodiscard]] Turn take(bool alone);
  void end_parallel_runs(const std::string& why);
  [[nodiscard]] bool are_serial() const { return are_serial_; }

 private:
  Notify notify_;
  /// Keeps a stream of parallel trials from holding off one that must run alone.
  std::mutex queue_;
  std::shared_mutex running_;
  std::atomic<bool> are_serial_ = false;
};

}  // namespace reproof
