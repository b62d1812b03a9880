#include <cstdio>
#include <exception>

#include "cli/commands.hpp"
#include "runner/supervisor_main.hpp"

int main(int argc, char** argv) {
  using namespace reproof;
  if (const auto code = run_as_supervisor(argc, argv)) return *code;
  try {
    return cli::dispatch({cli::run_command(), cli::check_command(), cli::scan_command(), cli::gate_command(),
                          cli::merge_command(), cli::regress_command(), cli::relay_command(),
                          cli::recover_command(), cli::doctor_command()},
                         argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "reproof: %s\n", error.what());
    const auto* known = dynamic_cast<const Error*>(&error);
    return static_cast<int>(known != nullptr ? known->code() : ExitCode::BadInput);
  }
}
