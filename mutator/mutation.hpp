#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mutator/candidate.hpp"

namespace reproof {

struct Edit {
  /// Relative to the project's root.
  std::string file;
  std::string find;
  std::string replace;
  bool allow_multiple = false;
  /// "a.mutations.json:12:5", for messages. Empty for an edit that no file holds.
  std::string place;
};

/// What must fail for a mutant to be killed.
enum class KilledBy {
  NamedCheck,
  /// Or a crash. Nobody chose such a mutant to fail in one way, so hangs are usual, and are not waited for
  /// twice.
  AnyCheck,
};

/// How a mutant comes to run. A switched one that the shared build cannot hold is rebuilt.
enum class Activation { Rebuild, Switch };

/// What an operator made of the code. Only reports read it.
struct MutationOrigin {
  std::string operator_name;
  std::string function;
  std::size_t line = 0;
  scan::Range range;
  std::string replacement;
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

  // A fixture file leaves the rest as they are.
  KilledBy killed_by = KilledBy::NamedCheck;
  Activation activation = Activation::Rebuild;
  /// The user suppressed it.
  bool ignored = false;
  /// The expression that a switch or a probe goes around. If null, probes go by the edits.
  std::shared_ptr<const scan::Candidate> expression;
  std::optional<MutationOrigin> origin;
};

}  // namespace reproof
