#pragma once

#include "cli/command.hpp"

namespace reproof::cli {

// One file defines each; main.cpp lists them.
Subcommand run_command();
Subcommand check_command();
Subcommand scan_command();
Subcommand gate_command();
Subcommand merge_command();
Subcommand regress_command();
Subcommand report_command();
Subcommand init_command();
Subcommand add_command();
Subcommand explore_command();
Subcommand relay_command();
Subcommand recover_command();
Subcommand doctor_command();

/// The work of `recover`, which `run --recover` shares.
ExitCode recover_project(const std::string& folder, bool discard);

}  // namespace reproof::cli
