#pragma once
// Shell completion and the man page, made from the commands' own definitions.

#include <string_view>

#include "cli/command.hpp"

namespace reproof::cli {

inline constexpr std::string_view purpose =
    "Breaks a guard on purpose and proves that the named check goes red.";

/// `commands`, then `completion` and `man`, which describe them all.
std::vector<Subcommand> with_reference_commands(std::vector<Subcommand> commands, const std::string& version);

/// Throws an Error unless `shell` is bash, zsh or fish.
std::string completion_script(const std::string& shell, const std::vector<Subcommand>& commands);

std::string man_page(const std::vector<Subcommand>& commands, const std::string& version);

inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

}  // namespace reproof::cli
