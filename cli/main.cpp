#include <cstdio>
#include <exception>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace reproof;
  try {
    return cli::dispatch({cli::check_command()}, argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "reproof: %s\n", error.what());
    const auto* known = dynamic_cast<const Error*>(&error);
    return static_cast<int>(known != nullptr ? known->code() : ExitCode::BadInput);
  }
}
