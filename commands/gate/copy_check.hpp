#pragma once

#include <array>
#include <set>

#include "commands/gate/attribution.hpp"
#include "commands/gate/revision_run.hpp"

namespace reproof {

/// Finds out whether base's suite runs its own code. Through an editable install it would load the work
/// tree's, and only repeat head.
class CopyCheck {
 public:
  /// `base` is what `run_revision` gave for `checkout` and `options`. Meanwhile `opened` were read in the
  /// work tree.
  CopyCheck(std::set<std::string> opened, const Checkout& checkout, const RevisionResult& base,
            RunOptions options, Progress& progress);

  /// Why the cell's result at base may not be base's own. Empty if it is shown to be.
  std::string doubt_about(const CellResult& cell, const BaselineRun& baseline);

 private:
  /// Whether the suite ends otherwise once the checkout's copy of the file is broken. Nothing if the run was
  /// cut.
  std::optional<bool> minds_breaking(const Fixture& fixture, Mutation cell, const std::string& file,
                                     const BaselineRun& baseline);

  std::set<std::string> opened_;
  const Checkout& checkout_;
  const RevisionResult& base_;
  RunOptions options_;
  Progress& progress_;
  /// By build, command and file.
  std::map<std::array<std::string, 3>, std::optional<bool>> known_;
};

}  // namespace reproof
