// The only file that includes Boost.Process, which is slow to compile.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

#include "support/error.hpp"
#include "support/process.hpp"

namespace reproof {
namespace {

namespace bp = boost::process::v2;

std::vector<std::string> merged_environment(const std::map<std::string, std::string>& overrides) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!overrides.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : overrides) entries.emplace_back(name).append("=").append(value);
  return entries;
}

/// A Boost.Process initializer. Between fork and exec it makes only async-signal-safe calls.
struct ChildSetup {
  const Command& command;
  const LaunchOptions& options;
  const char* const* environment;
  pid_t parent = ::getpid();

  template <class Launcher>
  bp::error_code on_setup(Launcher& launcher, const bp::filesystem::path&, const char* const*&) const {
    launcher.env = environment;
    return {};
  }

  template <class Launcher>
  bp::error_code on_exec_setup(Launcher&, const bp::filesystem::path&, const char* const*&) const {
    reset_signals();
    const bool ready = (!options.new_session || ::setsid() >= 0) && tie_to_parent() && bind_streams() &&
                       (command.directory.empty() || ::chdir(command.directory.c_str()) == 0);
    if (!ready) return {errno, bp::system_category()};
    close_others_on_exec();
    return {};
  }

  // Boost would call exit(), which flushes the parent's buffers a second time.
  template <class Launcher>
  void on_exec_error(Launcher&, const bp::filesystem::path&, const char* const*&,
                     const bp::error_code&) const {
    ::_exit(127);
  }

 private:
  static void reset_signals() {
    for (int number = 1; number < NSIG; ++number) ::signal(number, SIG_DFL);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
  }

  [[nodiscard]] bool tie_to_parent() const {
    return !options.dies_with_parent || (::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && ::getppid() == parent);
  }

  [[nodiscard]] bool bind_streams() const {
    // Copies come first, since a source may itself be 0, 1 or 2.
    std::array<int, 3> sources{options.input, options.output, options.errors};
    for (int& source : sources) {
      source = ::fcntl(source >= 0 ? source : ::open("/dev/null", O_RDWR | O_CLOEXEC), F_DUPFD_CLOEXEC, 3);
    }
    return ::dup2(sources[0], 0) >= 0 && ::dup2(sources[1], 1) >= 0 && ::dup2(sources[2], 2) >= 0;
  }

  static void close_others_on_exec() {
    if (::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC) == 0) return;
    constexpr int most_without_close_range = 4096;
    for (int fd = 3; fd < most_without_close_range; ++fd) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
  }
};

}  // namespace

pid_t launch(const Command& command, const LaunchOptions& options) {
  if (command.argv.empty()) throw Error("cannot start an empty command");
  const auto program = find_program(command.argv.front());
  if (!program) throw Error("cannot start " + command.argv.front() + ": not found on PATH");

  const std::vector<std::string> entries = merged_environment(command.environment);
  std::vector<const char*> environment;
  environment.reserve(entries.size() + 1);
  for (const std::string& entry : entries) environment.push_back(entry.c_str());
  environment.push_back(nullptr);

  boost::asio::io_context context;
  bp::default_process_launcher launcher;
  bp::error_code error;
  const std::vector<std::string> arguments(command.argv.begin() + 1, command.argv.end());
  auto child = launcher(context.get_executor(), error, bp::filesystem::path(program->string()), arguments,
                        ChildSetup{command, options, environment.data()});
  if (error) {
    if (launcher.pid > 0) ::waitpid(launcher.pid, nullptr, 0);
    const std::string place = command.directory.empty() ? "" : " in " + command.directory.string();
    throw Error("cannot start " + command.argv.front() + place + ": " + error.message());
  }
  child.detach();
  return launcher.pid;
}

}  // namespace reproof
