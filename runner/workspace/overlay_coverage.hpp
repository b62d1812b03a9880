#pragma once

#include <vector>

#include "runner/workspace/trial_layers.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// Which folders get an overlay: the project, its build folders, and for confined mutants those that any
/// program may write to. It grows as baselines show where they write.
class OverlayCoverage {
 public:
  /// Throws OverlayRefused if the project cannot be covered.
  OverlayCoverage(Project project, const Plan& plan, fs::path scratch);

  [[nodiscard]] const std::vector<CoveredFolder>& folders() const { return covered_; }
  [[nodiscard]] std::vector<fs::path> covered_folders() const;
  /// Those and all others that a confined trial can write to.
  [[nodiscard]] std::vector<fs::path> open_folders() const;
  [[nodiscard]] const std::vector<fs::path>& outside_builds() const { return outside_builds_; }
  [[nodiscard]] fs::path shared_layers() const { return scratch_ / "baseline"; }

  /// After a baseline, some of whose writes were real. Throws NeedsInPlace if a folder cannot be covered.
  /// False if it built nothing outside.
  bool cover_builds(const Observations& seen, const TrialSetup& setup);

  /// After a confined baseline. True if it must be repeated, since some writes were refused, or a build's
  /// were lost, and now will not be.
  bool cover_attempts(const Observations& seen, const TrialSetup& setup);

 private:
  void cover(const fs::path& folder, bool keeps_warm_ups);
  [[nodiscard]] bool is_real(const fs::path& file) const;
  [[nodiscard]] bool can_cover(const fs::path& folder) const;
  [[nodiscard]] std::vector<fs::path> lasting_folders() const;

  Project project_;
  fs::path scratch_;
  Confinement confinement_;
  std::vector<CoveredFolder> covered_;
  std::vector<fs::path> outside_builds_;
};

}  // namespace reproof
