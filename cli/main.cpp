#include <cstdio>
#include <exception>

#include "cli/commands.hpp"
#include "reports/terminal.hpp"
#include "runner/workspace/supervisor_main.hpp"
#include "support/text.hpp"

int main(int argc, char** argv) {
  using namespace reproof;
  if (const auto code = run_as_supervisor(argc, argv)) return *code;
  try {
    return cli::dispatch({cli::run_command(), cli::check_command(), cli::scan_command(), cli::gate_command(),
                          cli::merge_command(), cli::regress_command(), cli::report_command(),
                          cli::init_command(), cli::add_command(), cli::explore_command(),
                          cli::relay_command(), cli::recover_command(), cli::doctor_command()},
                         argc, argv);
  } catch (const std::exception& error) {
    // A message may quote a fixture or a command's output.
    std::string text = "reproof: ";
    for (const std::string_view line : split(error.what(), '\n')) text += harmless(line) + "\n";
    std::fputs(text.c_str(), stderr);
    const auto* known = dynamic_cast<const Error*>(&error);
    return static_cast<int>(known != nullptr ? known->code() : ExitCode::BadInput);
  }
}
