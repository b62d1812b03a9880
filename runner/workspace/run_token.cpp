#include "runner/workspace/run_token.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/process_tree.hpp"

namespace reproof {
namespace {

constexpr const char* token_variable = "MUTATION_PROOF_RUN";
constexpr size_t token_bytes = 16;

}  // namespace

std::string new_run_token() { return random_hex(token_bytes); }

Environment run_environment(const std::string& token) {
  const char* outer = std::getenv(token_variable);
  const bool nested = outer != nullptr && *outer != '\0';
  return {{token_variable, nested ? std::string(outer) + " " + token : token},
          {"pnpm_config_verify_deps_before_run", "false"}};
}

void end_processes_of_run(const std::string& token) {
  if (token.size() != 2 * token_bytes) return;  // A shorter text could be in anyone's environment.
  constexpr int most_rounds = 500;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<pid_t> marked = processes_with_environment(token);
    if (marked.empty()) return;
    for (const pid_t pid : marked) {
      for (const pid_t below : descendants_of(pid)) {
        if (below != ::getpid()) ::kill(below, SIGKILL);
      }
      ::kill(pid, SIGKILL);
    }
    std::this_thread::sleep_for(Milliseconds(10));
  }
  throw Error("processes of an earlier run cannot be ended; they have " + token + " in " + token_variable,
              ExitCode::TreeUnsafe);
}

}  // namespace reproof
