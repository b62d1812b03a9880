#pragma once

#include "commands/authoring/guards.hpp"
#include "mutator/edit/source_text.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// A cell as its author gives it. An empty `build` or `command` is the fixture's.
struct NewCell {
  std::string name;
  Edit edit;
  std::string expect_red;
  std::string build;
  std::string command;
};

/// "src/a.c:12" or "src/a.c:12:5". Both count from 1; a column of 0 is none.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

Location parse_location(const std::string& text);

enum class Breakage { Remove, Negate };

// These throw an Error that says what to do instead.

/// A cell that breaks `guard`. Its anchor is the guard, with the fewest lines around it that make it unique.
NewCell break_guard(SourceText& source, const Guard& guard, Breakage breakage);

/// The guard whose keyword or condition is at `location`.
Guard guard_at(const fs::path& root, const SourceText& source, const Location& location);

/// A cell that replaces a line, less its indent, in any kind of file.
NewCell replace_line(SourceText& source, const Location& location, const std::string& replacement);

}  // namespace reproof::authoring
