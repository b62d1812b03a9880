#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runner/workspace/stamps.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// Writes versions of the project's files into trees other than the real one, each with a safe mtime. Several
/// workers may use it at once.
class SourceWriter {
 public:
  /// A file's name and its bytes.
  using Versions = std::vector<std::pair<std::string, std::string>>;

  explicit SourceWriter(Project project) : project_(std::move(project)) {}

  /// `other` is a hard link to `file`, and must get the same bytes.
  void add_link(const std::string& file, fs::path other) { links_.emplace(file, std::move(other)); }

  /// The suite's targets as they are, so that a build must show where it writes and how long it takes, and
  /// then the mutant.
  Versions for_warm_up(const TrialSetup& setup);
  Versions for_substitutes(const std::vector<FileChange>& changes);
  static Versions for_mutant(const TrialSetup& setup);

  /// Returns the latest mtime that it gave.
  FileTime write(const TrialEnvironment& environment, const Versions& versions);

  void save() const { stamps_.save(project_); }

 private:
  Project project_;
  std::multimap<std::string, fs::path> links_;
  std::mutex mutex_;
  Stamps stamps_;
};

}  // namespace reproof
