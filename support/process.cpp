#include "support/process.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

Descriptor memory_file() {
  Descriptor file(::memfd_create("output", MFD_CLOEXEC));
  if (!file) throw_errno("cannot create a buffer for output");
  return file;
}

std::string contents(const Descriptor& file) {
  std::string bytes;
  if (::lseek(file.get(), 0, SEEK_SET) != 0 || !read_all(file.get(), bytes))
    throw_errno("cannot read output");
  return bytes;
}

}  // namespace

Command shell(std::string line, std::filesystem::path directory) {
  return {.argv = {"/bin/sh", "-c", std::move(line)}, .directory = std::move(directory)};
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  if (contains(name, "/")) return name;
  const char* path = std::getenv("PATH");
  const std::string folders =
      std::string(path != nullptr ? path : "/usr/bin:/bin") + ":/usr/local/sbin:/usr/sbin:/sbin";
  for (const std::string_view folder : split(folders, ':')) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    std::error_code absent;
    if (std::filesystem::is_regular_file(candidate, absent) && ::access(candidate.c_str(), X_OK) == 0) {
      return std::filesystem::absolute(candidate);
    }
  }
  return std::nullopt;
}

ExitStatus ExitStatus::from_wait(int status) {
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                             : ExitStatus{.code = WEXITSTATUS(status)};
}

std::string ExitStatus::describe() const {
  if (signal == 0) return "exit " + std::to_string(code);
  return "signal " + std::to_string(signal) + " (" + ::strsignal(signal) + ")";
}

Process::Process(const Command& command, const LaunchOptions& options)
    : pid_(launch(command, options)), leads_group_(options.new_session) {}

Process::Process(Process&& other) noexcept
    : pid_(std::exchange(other.pid_, 0)), leads_group_(other.leads_group_) {}

Process::~Process() {
  if (pid_ <= 0) return;
  signal_group(SIGKILL);
  while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::signal(int number) const {
  if (pid_ > 0) ::kill(pid_, number);
}

void Process::signal_group(int number) const {
  if (pid_ > 0) ::kill(leads_group_ ? -pid_ : pid_, number);
}

std::optional<ExitStatus> Process::peek(int flags) {
  siginfo_t info{};
  while (::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOWAIT | flags) != 0) {
    if (errno != EINTR) throw_errno("cannot wait for process " + std::to_string(pid_));
  }
  if (info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? ExitStatus{.code = info.si_status}
                                    : ExitStatus{.signal = info.si_status};
}

ExitStatus Process::wait() { return peek(0).value(); }

std::optional<ExitStatus> Process::wait_for(std::chrono::milliseconds limit) {
  if (const Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0))); handle) {
    wait_readable(handle.get(), limit);
    return peek(WNOHANG);
  }
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!peek(WNOHANG) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return peek(WNOHANG);
}

Captured capture(const Command& command, std::chrono::milliseconds limit) {
  // Files, not pipes: a descendant that keeps the stream open cannot make this wait.
  const Descriptor output = memory_file();
  const Descriptor errors = memory_file();
  Process child(command, {.output = output.get(), .errors = errors.get(), .dies_with_parent = true});
  const auto status = child.wait_for(limit);
  if (!status) {
    throw Error(join(command.argv, " ") + " did not end within " + std::to_string(limit.count()) + " ms:\n" +
                contents(output) + contents(errors));
  }
  return {*status, contents(output), contents(errors)};
}

}  // namespace reproof
