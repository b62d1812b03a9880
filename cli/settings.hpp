#pragma once
// A project's reproof.json: for each command, the defaults of its flags.

#include "cli/command.hpp"
#include "support/files.hpp"

namespace reproof::cli {

inline constexpr const char* settings_name = "reproof.json";

/// What the file in `root` gives to the command called `chosen`. Throws an Error for a fault in any part of
/// it.
OptionValues read_settings(const fs::path& root, const std::vector<Subcommand>& commands,
                           const std::string& chosen);

/// The same, of the text that a change's base has.
OptionValues parse_base_settings(const std::string& text, const fs::path& root,
                                 const std::vector<Subcommand>& commands, const std::string& chosen);

/// Whether the file can set any of its options.
bool has_settings(const Subcommand& command);

/// The file's JSON Schema.
std::string settings_schema(const std::vector<Subcommand>& commands);

}  // namespace reproof::cli
