#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace reproof {

namespace scan {
struct Candidate;
}

struct Edit {
  /// Relative to the project's root.
  std::string file;
  std::string find;
  std::string replace;
  bool allow_multiple = false;
  /// "a.mutations.json:12:5", for messages. Empty for an edit that no file holds.
  std::string place;
};

/// One cell. Keys that a fixture sets at its top level are already folded in.
struct Mutation {
  /// From the fixture's path and the cell's content, never its position or line. Unique within a run.
  std::string id;
  /// Never empty: a cell without a name is called after its file and anchor.
  std::string name;
  /// Never empty, though the fields of a cell with a `defect` may be.
  std::vector<Edit> edits;
  std::string expect_red;
  /// The name of the verdict that counts as a pass.
  std::string expect = "KILLED";
  std::string note;
  std::string build;
  std::string command;
  std::string completion_marker;
  std::string after_restore;
  /// Why the cell cannot be run as written, such as a misspelt key: a line for each fault. Empty for a sound
  /// cell.
  std::string defect;
  /// Where a scan found it. Null for a written cell. A generated cell names no check.
  std::shared_ptr<const scan::Candidate> generated;
};

enum class Network { Unspecified, Private, Host };

struct Fixture {
  /// Relative to the project's root where it lies inside it.
  std::string path;
  std::vector<Mutation> mutations;
  std::vector<std::string> suite;
  std::string setup;
  std::optional<std::string> progress_pattern;
  /// Where the fixture sets `progress_pattern`, for messages.
  std::string progress_pattern_place;
  std::optional<std::size_t> min_ticks;
  std::optional<std::chrono::milliseconds> timeout;
  std::optional<std::chrono::milliseconds> build_timeout;
  std::optional<std::uint64_t> memory_mb;
  Network network = Network::Unspecified;
  std::string junit;
  /// Build folders outside the project. An empty list states that there are none.
  std::optional<std::vector<std::string>> outputs;
  /// Prose for reports. A list of strings becomes lines; any other value that is not a string is JSON text.
  std::string guard;
  std::string why;
};

/// Values from the command line, for fixtures that do not set their own.
struct FixtureDefaults {
  std::string command;
  std::string build;
  std::optional<std::string> progress_pattern;
  std::optional<std::size_t> min_ticks;
};

/// Reads `file`, which is absolute or relative to `root`. Throws an Error if the fixture as a whole is
/// unusable; a fault in one cell becomes its `defect`.
Fixture load_fixture(const std::filesystem::path& root, const std::filesystem::path& file,
                     const FixtureDefaults& defaults = {});

struct FixtureInspection {
  /// As much as could be read.
  Fixture fixture;
  /// Each reason why the fixture as a whole is unusable.
  std::vector<std::string> faults;
};

/// `load_fixture` for a caller that wants to go on past the faults.
FixtureInspection inspect_fixture(const std::filesystem::path& root, const std::filesystem::path& file,
                                  const FixtureDefaults& defaults = {});

/// The same for a text that need not be on disk. `path` is the fixture's name from the root.
FixtureInspection inspect_fixture_text(const std::string& path, const std::string& text,
                                       const FixtureDefaults& defaults = {});

/// A fixture of one cell, given on the command line. Its `path` is empty.
Fixture ad_hoc_fixture(const Edit& edit, const std::string& expect_red, const FixtureDefaults& defaults);

/// Every `*.mutations.json` and `mutations/*.json` below `root`, relative to it and sorted.
std::vector<std::filesystem::path> discover_fixtures(const std::filesystem::path& root);

}  // namespace reproof
