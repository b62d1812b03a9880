#pragma once

#include <optional>

#include "project/tree_lock.hpp"
#include "runner/resume/results_file.hpp"
#include "runner/workspace/workspace.hpp"
#include "support/descriptor.hpp"

namespace reproof {

/// The saved results of one selection of cells, on disk. A failure to save costs a notice, never the run. Not
/// thread-safe.
class ResultsStore final : public SavedResults {
 public:
  /// Notes the state of the tree, so it comes before any trial. With `--resume`, it takes over what an
  /// earlier run saved under the same conditions. It writes nothing yet.
  ResultsStore(const Project& project, const Plan& plan, const Workspace& workspace,
               const RunOptions& options, Notify notify);

  [[nodiscard]] const std::map<std::string, SavedCell>& inherited() const override { return run_.cells; }
  [[nodiscard]] const std::string& refusal() const override { return refusal_; }
  void save(const std::string& id, const SavedCell& cell) override { append(cell_line(id, cell)); }
  void set_settled(const std::vector<std::string>& ids, bool is_settled) override {
    append(standing_line(ids, is_settled));
  }

  /// Removes the file, and saves no more.
  void discard();

 private:
  void append(const std::string& line);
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
