#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/supervisor/system_calls.hpp"
#include "runner/supervisor/undo_log.hpp"

namespace reproof {

struct CallDecision {
  /// Fails the call with this errno.
  int error = 0;
  /// Answers the call with this file, in place of the one that it would open.
  Descriptor substitute;
  /// Ends the job, with the call still held.
  bool stops_job = false;
};

/// Applies one set of rules to the calls of the jobs that run under it, and notes what they do.
class CallPolicy {
 public:
  /// `protected_files` outlives it.
  CallPolicy(JobRules rules, const std::set<fs::path>& protected_files);

  CallDecision decide(const std::optional<CallEffects>& effects);
  /// For a change that the supervisor makes itself.
  void before_change(const fs::path& path);

  [[nodiscard]] const JobRules& rules() const { return rules_; }
  [[nodiscard]] const Observations& seen() const { return seen_; }

 private:
  CallDecision decide_file(const FileAccess& access);
  CallDecision decide_change(const FileAccess& access);
  CallDecision decide_socket(const SocketAccess& access);
  CallDecision claim(const std::string& resource, const std::string& description);
  [[nodiscard]] bool is_forbidden(const fs::path& path) const;
  [[nodiscard]] bool is_undone(const fs::path& path) const;
  [[nodiscard]] bool is_host_service(const SocketAccess& access) const;

  JobRules rules_;
  const std::set<fs::path>& protected_files_;
  UndoLog undo_;
  Observations seen_;
  timespec began_{};
  /// The ports and socket names that its jobs have bound.
  std::set<std::string> bound_;
  std::map<std::string, Descriptor> claims_;
};

}  // namespace reproof
