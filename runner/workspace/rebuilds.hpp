#pragma once

#include <functional>

#include "runner/workspace/journal.hpp"

namespace reproof {

using JobRunner = std::function<JobEnding(const Job&)>;

/// The shell lines that must run before the tree's build outputs can be trusted again.
class PendingRebuilds {
 public:
  /// Keeps the order of the latest trial, and the stronger terms of a line that is owed already.
  void add(Journal::Rebuild rebuild);
  void add_all(const PendingRebuilds& others);
  void forget(const std::string& line);

  [[nodiscard]] bool contains(const std::string& line) const;
  [[nodiscard]] const std::vector<Journal::Rebuild>& lines() const { return lines_; }

 private:
  std::vector<Journal::Rebuild> lines_;
};

struct Rebuilt {
  Journal::Rebuild rebuild;
  JobEnding ending;

  [[nodiscard]] bool is_settled() const {
    return rebuild.must_pass ? ending.success() : ending.kind == JobEnding::Kind::Exited;
  }
};

/// Runs the journal's rebuilds in order, but for those that have nothing to replace. The files are restored.
std::vector<Rebuilt> run_rebuilds(const Journal& journal, const fs::path& root, const JobRunner& run);

}  // namespace reproof
