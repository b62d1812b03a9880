#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace reproof::scan {

/// A translation unit.
struct Unit {
  /// Absolute, with links resolved.
  fs::path file;
  /// The compiler, then those of its flags that decide what the code means, with absolute paths.
  std::vector<std::string> arguments;

  auto operator<=>(const Unit&) const = default;
};

/// `compile_commands.json` in `root`, in `build`, or in the one folder up to two levels down that has it.
/// Where a link leads is returned, since that is the build folder. Throws an Error if there is a choice.
std::optional<fs::path> find_compile_database(const fs::path& root);

/// The distinct C and C++ units, sorted. Throws an Error that names the file and its fault.
std::vector<Unit> load_compile_database(const fs::path& file);

/// Whether a command in the database turns warnings into errors.
bool has_fatal_warnings(const fs::path& file);

/// What `Unit::arguments` keeps of a compile command that runs in `directory`.
std::vector<std::string> parser_arguments(const std::vector<std::string>& command, const fs::path& directory);

}  // namespace reproof::scan
