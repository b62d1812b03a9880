#pragma once

#include "cli/command.hpp"

namespace reproof::cli {

// One file defines each; main.cpp lists them.
Subcommand check_command();

}  // namespace reproof::cli
