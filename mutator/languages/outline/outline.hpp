// A file as its language's own parser describes it. The parser is a small program that prints one line of
// JSON for each file, with the members below. Offsets are bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mutator/generate/language.hpp"

namespace reproof::scan {

/// A place that the operators of one target can change.
struct Site {
  Target target = Target::Condition;
  Range range;
  /// Of an operator, with its spelling in C, and its operands.
  Range token;
  std::string op;
  Range left;
  Range right;
  std::string function;
  /// It lies in the condition of an `if` that leaves.
  bool in_guard = false;
  /// For a condition, the value on which its guard fires. For an operand, the one that does not decide.
  bool value = true;
  /// It is all of a condition, so inverting it is what `negate` does.
  bool is_condition = false;
  /// Its operands can be evaluated a second time.
  bool is_pure = false;
  /// A text that opens with a parenthesis would join the line before.
  bool needs_semicolon = false;
  /// No switch can act in it, as in a function that is sent elsewhere as text.
  bool is_fixed = false;
  /// Why it is not mutated. Empty if it is.
  std::string skipped;

  /// The one operator that applies, if not all of its target's do.
  std::string only;
  /// The mutant's text, where the operator's usual one would not compile.
  std::string replacement;
  /// Likewise its switch, with `switch_test` where it asks whether the mutant is on.
  Around own_switch;
  /// Its left operand needs parentheses before a `<`.
  bool has_open_left = false;
};

inline constexpr std::string_view switch_test = "\x01";

/// Where a probe can show that the code of `extent` has begun to run.
struct ProbePoint {
  enum class Form { Statement, LoneStatement, Expression };

  Form form = Form::Statement;
  Range extent;
  Range range;
};

/// An `if`, for `add` and `init`.
struct IfStatement {
  /// From its keyword to past what closes its condition.
  Range header;
  /// Empty if it binds a name, and so cannot be forced.
  Range condition;
  /// For such a one, if there is a way: the text that switches it off, and the range that this replaces.
  std::string removed;
  Range whole;
};

struct Outline {
  std::shared_ptr<const Source> source;
  /// Where a runtime can go.
  std::size_t prologue = 0;
  std::vector<Range> comments;
  std::vector<Site> sites;
  std::vector<ProbePoint> points;
  std::vector<IfStatement> ifs;
  /// In order, the bodies of outermost functions that mean the same as an inner block beside a copy.
  std::vector<Range> bodies;
  /// In order, the tokens without which the compiler may find something outside their body unused.
  std::vector<Range> uses;

  [[nodiscard]] std::string_view text(const Range& range) const {
    return std::string_view(source->bytes).substr(range.begin, range.end - range.begin);
  }
};

/// A parser's files, and the words that run the first of them. Its arguments are the files to parse.
struct OutlineParser {
  std::vector<std::pair<std::string, std::string_view>> files;
  std::vector<std::string> interpreter;
  /// "Node.js 18 or newer", for the message if it does not run.
  std::string needs;
  /// They come before the files.
  std::vector<std::string> arguments;
  /// It reads the project's other files too. It then runs once, and gets each file's name before its copy.
  bool reads_project = false;
};

/// Calls `use`, from several threads, with each file's outline. Throws an Error that names the first file
/// that does not parse.
void read_outlines(const OutlineParser& parser, const ParseRequest& request,
                   const std::function<void(Outline)>& use);

}  // namespace reproof::scan
