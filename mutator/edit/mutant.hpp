#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "mutator/mutation.hpp"

namespace reproof {

class SourceText;

/// The project's target files, each read once. Not thread-safe; the sources that it returns are.
class Sources {
 public:
  /// `root` is absolute, with links resolved.
  explicit Sources(std::filesystem::path root) : root_(std::move(root)) {}

  /// Throws an Error for a file that is missing, is not a regular file or lies outside the project.
  std::shared_ptr<const Source> get(const std::string& file);

  /// The same file, prepared for finding anchors. It lives as long as this object.
  SourceText& text(const std::string& file);

 private:
  std::filesystem::path root_;
  /// By each name that a file was asked for, and by its real one.
  std::map<std::string, std::shared_ptr<SourceText>> read_;
};

/// Replaces `length` bytes at `offset` of the original.
struct Splice {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string text;
  /// The 1-based lines of the original that really change; context that `find` and `replace` share is left
  /// out.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

struct FileChange {
  std::shared_ptr<const Source> source;
  /// In order of offset, and never overlapping.
  std::vector<Splice> splices;
};

/// A mutation whose anchors are resolved. It holds no copy of a file, so that thousands stay small.
struct Mutant {
  /// One for each file, in the order of the edits.
  std::vector<FileChange> changes;
};

/// Why a mutation gives no mutant.
struct MutantProblem {
  enum class Kind { Anchor, NoOp, Fixture };
  Kind kind = Kind::Fixture;
  /// Names the file, the place and the fix, on a line for each fault.
  std::string message;
};

/// A cell's `defect` is a problem of kind `Fixture`.
std::variant<Mutant, MutantProblem> resolve(const Mutation& mutation, Sources& sources);

/// Adds an empty line to each of the files that the mutant leaves alone, so that any build compiles them
/// again.
void touch_files(const std::vector<std::shared_ptr<const Source>>& files, Mutant& mutant);

std::string mutated_bytes(const FileChange& change);

/// The changed lines as a unified diff, with a bounded length.
std::string unified_diff(const Mutant& mutant);

}  // namespace reproof
