#pragma once

#include <compare>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace reproof {

struct Source {
  /// Relative to the project's root, with links resolved, so that a file has one name.
  std::string file;
  std::string bytes;
};

}  // namespace reproof

namespace reproof::scan {

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool holds(const Range& other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] bool holds(std::size_t offset) const { return begin <= offset && offset < end; }
  [[nodiscard]] bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Range&) const = default;
};

/// How a mutant's value follows from the original expression.
enum class Change { ToFalse, ToTrue, Inverted, Replaced, Emptied };

/// The units that include a file. They are changed along with it, since a build may not know that they depend
/// on it, or may refuse them for its mutant's types.
using Includers = std::vector<std::shared_ptr<const Source>>;

/// What goes before a range, and what after.
using Around = std::pair<std::string, std::string>;

/// An expression that only the expansion of a macro call has.
struct PlaceInMacro {
  /// What the call stands for. Null for any other expression.
  std::shared_ptr<const Source> text;
  Range range;
};

/// A mutation that a scan found: new text for one expression.
struct Candidate {
  std::shared_ptr<const Source> source;
  Range range;
  /// Of the operator's token, if one is swapped. 1-based.
  std::size_t line = 0;
  /// Where that token is, if the range has several of its kind, as `a < b < c` has.
  std::size_t token = 0;
  std::string_view operator_name;
  std::string replacement;
  /// The original and the replacement, each on one line and without comments.
  std::string flat_original;
  std::string flat_replacement;
  std::string function;

  Change change = Change::Replaced;
  /// If `range` declares a condition's variable: its name.
  std::string variable;
  /// For `Replaced`: an expression without effects that is true whenever the mutant's value differs. Empty if
  /// there is none.
  std::string differs_when;
  /// What the suite lacks if the value never differs: "`size` was never exactly 10".
  std::string missing_input;
  /// Its switch, if that depends on what only its parser knows, such as its type.
  Around own_switch;

  /// The compiler may evaluate it, where no switch or probe can act.
  bool in_constexpr = false;
  /// Its text must not appear twice, as that of a lambda, or of a string with a line end in it.
  bool is_unique = false;
  bool ignored = false;
  /// False outside the changed lines, where it only keeps its twins' ids steady.
  bool is_wanted = true;
  Includers includers;
  /// Where its file can take a runtime.
  std::size_t prologue = 0;
  /// If `range` is a macro call and the expression lies within. `replacement` is then all of its expansion.
  PlaceInMacro expansion;
  /// A macro in it allocates memory.
  bool allocates = false;

  [[nodiscard]] bool can_switch() const { return !in_constexpr && !is_unique; }
};

/// Keeps what is safe under two units' views of one mutation, whichever came first.
void reconcile(Candidate& kept, const Candidate& other);

/// What one file offers.
struct Findings {
  std::vector<Candidate> candidates;
  /// Why each place is not mutated, by offset.
  std::map<std::size_t, std::string_view> skipped;
};

}  // namespace reproof::scan
