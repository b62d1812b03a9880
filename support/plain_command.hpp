#pragma once

#include <optional>
#include <string>
#include <vector>

namespace reproof {

/// A shell line that runs one program, so that arguments added at its end reach that program.
struct PlainCommand {
  /// Any `cd`, `export` and `ulimit` steps, with the separator that follows them.
  std::string lead;
  /// The rest of the line.
  std::string call;
  /// The program and its arguments, with nothing expanded.
  std::vector<std::string> words;
  /// `call` opens with `NAME=value`.
  bool sets_variables = false;
};

/// Nothing for a line with pipes, redirections, substitutions or a second program.
std::optional<PlainCommand> parse_plain_command(std::string_view line);

/// Whether the line itself may let a check fail and still exit 0, as `a || true` and `a; b` do.
bool may_forgive_failures(std::string_view line);

}  // namespace reproof
