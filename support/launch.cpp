#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace reproof {
namespace {

/// Ends in a null, as `execve` wants.
std::vector<char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> merged_environment(Environment variables) {
  variables.merge(whole_environment());
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.emplace_back(name).append("=").append(value);
  return entries;
}

// The rest run between fork and exec. Another thread may have held the allocator's lock at the fork, so they
// make only async-signal-safe calls.

void reset_signals() {
  for (int number = 1; number < NSIG; ++number) ::signal(number, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

bool bind_streams(const LaunchOptions& options) {
  // Copies come first, since a source may itself be 0, 1 or 2.
  std::array<int, 3> sources{options.input, options.output, options.errors};
  for (int& source : sources)
    source = ::fcntl(source >= 0 ? source : ::open("/dev/null", O_RDWR | O_CLOEXEC), F_DUPFD_CLOEXEC, 3);
  return ::dup2(sources[0], 0) >= 0 && ::dup2(sources[1], 1) >= 0 && ::dup2(sources[2], 2) >= 0;
}

void close_others_on_exec() {
  if (::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC) == 0) return;
  constexpr int most_without_close_range = 4096;
  for (int fd = 3; fd < most_without_close_range; ++fd) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
}

bool prepare_child(const Command& command, const LaunchOptions& options, pid_t parent) {
  reset_signals();
  close_others_on_exec();
  return (!options.new_session || ::setsid() >= 0) &&
         (!options.dies_with_parent || (::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && ::getppid() == parent)) &&
         bind_streams(options) && (command.directory.empty() || ::chdir(command.directory.c_str()) == 0) &&
         (!options.before_exec || options.before_exec());
}

}  // namespace

// Not posix_spawn, which cannot set the parent-death signal, nor Boost.Process, which allocates in the child.
pid_t launch(const Command& command, const LaunchOptions& options) {
  if (command.argv.empty()) throw Error("cannot start an empty command");
  const auto program = find_program(command.argv.front());
  if (!program) throw Error("cannot start " + command.argv.front() + ": not found on PATH");
  std::vector<std::string> words = command.argv;
  words.front() = *program;
  const std::vector<std::string> entries = merged_environment(command.environment);
  const std::vector<char*> arguments = c_strings(words);
  const std::vector<char*> environment = c_strings(entries);

  Pipe failure = make_pipe();
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) throw_errno("cannot start " + command.argv.front());
  int number = 0;
  if (child == 0) {
    const int report = ::fcntl(failure.write.get(), F_DUPFD_CLOEXEC, 3);
    if (prepare_child(command, options, parent)) ::execve(arguments[0], arguments.data(), environment.data());
    number = errno;
    ::_exit(::write(report, &number, sizeof number) > 0 ? 127 : 126);
  }
  failure.write.close();
  std::string report;
  if (!read_all(failure.read.get(), report) || report.size() != sizeof number) return child;
  ::waitpid(child, nullptr, 0);
  std::memcpy(&number, report.data(), sizeof number);
  errno = number;
  throw_errno("cannot start " + command.argv.front() +
              (command.directory.empty() ? "" : " in " + command.directory.string()));
}

}  // namespace reproof
