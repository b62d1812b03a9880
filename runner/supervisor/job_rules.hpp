#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/field_codec.hpp"
#include "support/files.hpp"

namespace reproof {

/// What a supervisor watches in its jobs, and what it lets them do. By default, nothing and everything.
struct JobRules {
  enum class Files { Unwatched, Changes, ChangesAndReads };
  /// What becomes of a job that calls a server which is not its own.
  enum class Services { Unwatched, Claimed, Refused };

  Files files = Files::Unwatched;
  /// If there are any, Landlock closes all other folders to changes.
  std::vector<fs::path> writable;
  /// The job is stopped before it uses a file that lies in one of these and in none of `borrowed`.
  std::vector<fs::path> forbidden;
  std::vector<fs::path> borrowed;
  /// A file in one of `undone`, or one that the supervisor protects, is saved here before it changes.
  fs::path undo_log;
  fs::path undo_base;
  std::vector<fs::path> undone;
  /// Opening this file for writing opens `redirected_to`.
  fs::path redirected;
  fs::path redirected_to;
  fs::path temporary_dir;
  /// A new file in a closed folder is opened in `temporary_dir`, without a name, instead of being refused.
  bool diverts_new_files = false;

  Services services = Services::Unwatched;
  /// Those that were in use on the host before the run.
  std::set<int> host_ports;
  bool has_private_network = false;
  /// Jobs that share this folder are stopped before they share a port or a server. Empty: they are not.
  fs::path claims;

  /// A folder on each disk that the jobs write to.
  std::vector<fs::path> disks;

  [[nodiscard]] bool needs_monitor() const {
    return files != Files::Unwatched || services != Services::Unwatched;
  }
};

/// What jobs did under their rules. Paths are absolute, with links resolved.
struct Observations {
  struct Change {
    bool existed = false;
    bool was_only_appended_to = false;
    bool kept_its_content = false;
  };

  /// All that they tried to change, whether or not that worked.
  std::map<fs::path, Change> changes;
  /// Every process could be watched.
  bool is_complete = true;
  /// The first server that they called and had not started, as "port 5432".
  std::string service;

  // A job was stopped for one of these.
  fs::path forbidden_file;
  std::string contested;
  /// A set-user-ID program that they ran. It cannot work in a process that an ordinary user watches.
  fs::path privileged_program;
};

void write_rules(FieldWriter& fields, const JobRules& rules);
JobRules read_rules(FieldReader& fields);
void write_observations(FieldWriter& fields, const Observations& seen);
Observations read_observations(FieldReader& fields);

void write_paths(FieldWriter& fields, const std::vector<fs::path>& paths);
std::vector<fs::path> read_paths(FieldReader& fields);

/// Whether `path` is one of `folders` or lies below one. All are absolute and normal.
bool is_within_any(const fs::path& path, const std::vector<fs::path>& folders);

}  // namespace reproof
