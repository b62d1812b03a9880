#pragma once

#include <array>

#include "commands/gate/attribution.hpp"
#include "commands/gate/revision_run.hpp"

namespace reproof {

/// Finds out whether base's suite loads the work tree's copy of a file, as through an editable install, and
/// so only repeats head. It runs the suite with the checkout's copy broken, and watches the work tree's.
class CopyCheck {
 public:
  /// `base` is what `run_revision` gave for `checkout` and `options`.
  CopyCheck(fs::path work_tree, const Checkout& checkout, const RevisionResult& base, RunOptions options,
            Progress& progress);

  /// Why the cell's result at base may not be base's own. Empty if it is shown to be.
  std::string doubt_about(const CellResult& cell, const BaselineRun& baseline);

 private:
  /// Nothing if the run was cut.
  std::optional<bool> is_apart(const Fixture& fixture, Mutation cell, const std::string& file,
                               const BaselineRun& baseline);

  fs::path work_tree_;
  const Checkout& checkout_;
  const RevisionResult& base_;
  RunOptions options_;
  Progress& progress_;
  /// By build, command and file.
  std::map<std::array<std::string, 3>, std::optional<bool>> known_;
};

}  // namespace reproof
