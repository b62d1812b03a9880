#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/project.hpp"
#include "project/source_file.hpp"
#include "runner/supervisor/job.hpp"

namespace reproof {

/// What an in-place run owes the tree. Paths are relative, so that a moved checkout still recovers.
struct Journal {
  /// A file that may hold a mutant now.
  struct Edit {
    std::string file;
    std::string original;
    std::string mutant;
  };
  /// A file whose mtime the run has changed.
  struct Touched {
    std::string file;
    std::string original_sha256;
    /// Given back after the rebuild. Nothing if no `build` or `afterRestore` vouches for the file.
    std::optional<FileTime> old_mtime;
  };
  struct Rebuild {
    std::string line;
    Milliseconds timeout{0};
    /// False for a suite's `command` run only because it may build: a failed check does not fail the rebuild.
    bool must_pass = true;
    /// If set, it is needed only if some file has been written since then.
    std::optional<FileTime> if_written_since;
  };

  /// The project's root, relative to the top of the work tree.
  std::string root;
  /// In the environment of every process that the run started.
  std::string run_token;
  std::vector<Edit> edits;
  std::vector<Touched> touched;
  std::vector<Rebuild> rebuilds;
  /// The inode of the top folder. In a copy of the tree it differs, and the run's processes are not the
  /// copy's.
  std::uint64_t tree_id = 0;
};

struct JournalPlace {
  fs::path file;
  fs::path top;
};

JournalPlace journal_place(const Project& project);

/// What one trial changed, and what the run's warm-ups did.
inline fs::path trial_undo_log(const JournalPlace& place) { return place.file.parent_path() / "undo-trial"; }
inline fs::path run_undo_log(const JournalPlace& place) { return place.file.parent_path() / "undo-run"; }

/// Holds on to the space that restoring the journal's files may need, in case a mutant fills the disk.
void reserve_space(const JournalPlace& place, const Journal& journal);
void release_space(const JournalPlace& place);

std::uint64_t tree_id_of(const fs::path& top);

/// A version line, a SHA-256 line, then the fields.
std::string serialize(const Journal& journal);

/// Throws an Error that says what is wrong with a damaged or newer journal.
Journal parse_journal(const std::string& bytes);

}  // namespace reproof
