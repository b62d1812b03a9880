#pragma once

#include <optional>

#include "runner/resume/results_file.hpp"
#include "project/tree_lock.hpp"
#include "runner/workspace/workspace.hpp"
#include "support/descriptor.hpp"

namespace reproof {

/// The saved results of one selection of cells, on disk. A failure to save costs a notice, never the run. Not
/// thread-safe.
class ResultsStore {
 public:
  /// Notes the state of the tree, so it comes before any trial. With `--resume`, it takes over what an
  /// earlier run saved under the same conditions. It writes nothing yet.
  ResultsStore(const Project& project, const Plan& plan, const Workspace& workspace,
               const RunOptions& options, Notify notify);

  /// By id.
  [[nodiscard]] const std::map<std::string, SavedCell>& inherited() const { return run_.cells; }
  /// Why `--resume` inherited nothing. Empty if it did.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  void append(const std::string& line);
  /// Removes the file, and saves no more.
  void discard();

 private:
  void inherit();
  void begin_file();

  const Project& project_;
  const Plan& plan_;
  bool in_place_;
  Notify notify_;
  fs::path file_;
  SavedRun run_;
  std::string refusal_;
  Descriptor out_;
  bool is_discarded_ = false;
};

}  // namespace reproof
