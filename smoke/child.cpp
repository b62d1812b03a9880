#include "smoke/child.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::smoke {

/// A thread keeps the pipe from filling. Readers empty it too, so they never lag behind the child.
class Child::Capture {
 public:
  Capture() : thread_([this] { pump(); }) {}
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    stop_.write.close();
    thread_.join();
  }

  [[nodiscard]] int sink() const { return pipe_.write.get(); }

  std::string text() {
    const std::scoped_lock lock(mutex_);
    drain();
    if (text_.size() > limit) throw Error("a child printed more than 16 MiB, which is all that is kept");
    return text_;
  }

 private:
  static constexpr size_t limit = size_t{16} << 20U;

  void pump() {
    std::array<pollfd, 2> watched{{{pipe_.read.get(), POLLIN, 0}, {stop_.read.get(), POLLIN, 0}}};
    while (::poll(watched.data(), watched.size(), -1) >= 0 || errno == EINTR) {
      if (watched[1].revents != 0) return;
      const std::scoped_lock lock(mutex_);
      drain();
    }
  }

  /// One read takes all that a pipe holds.
  void drain() {
    if (!wait_readable(pipe_.read.get(), Duration::zero())) return;
    const ssize_t count = ::read(pipe_.read.get(), buffer_.data(), buffer_.size());
    if (count > 0 && text_.size() <= limit) text_.append(buffer_.data(), static_cast<size_t>(count));
  }

  Pipe pipe_ = make_pipe();
  Pipe stop_ = make_pipe();
  std::mutex mutex_;
  std::string buffer_ = std::string(size_t{1} << 20U, '\0');
  std::string text_;
  std::thread thread_;
};

std::filesystem::path sibling_program(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

// The parent-death signal covers the moment before the clean-up shell starts. It follows the launching
// thread, so only the main thread asks for it.
Child::Child(const Command& command)
    : name_(command.argv.empty() ? "" : std::filesystem::path(command.argv.front()).filename().string()),
      capture_(std::make_unique<Capture>()),
      process_(command, {.output = capture_->sink(),
                         .errors = capture_->sink(),
                         .dies_with_parent = ::gettid() == ::getpid()}),
      cleanup_("kill -s KILL -- -" + std::to_string(process_.pid())) {}

Child::~Child() { process_.signal_group(SIGKILL); }

bool Child::running() { return !process_.wait_for(Duration::zero()); }

std::string Child::output() { return capture_->text(); }

std::vector<std::string> Child::lines_with(std::string_view text) {
  std::string finished = output();
  finished.erase(finished.rfind('\n') + 1);
  std::vector<std::string> found;
  for (const std::string_view line : split_lines(finished)) {
    if (contains(line, text)) found.emplace_back(line);
  }
  return found;
}

std::optional<std::string> Child::wait_for_line(std::string_view text, Duration limit) {
  std::vector<std::string> found;
  const auto printed_or_ended = [&] {
    const bool ended = !running();
    found = lines_with(text);
    return ended || !found.empty();
  };
  if (!wait_until(printed_or_ended, limit) || found.empty()) return std::nullopt;
  return found.front();
}

std::string Child::await_ready(std::string_view text, Duration limit) {
  if (auto line = wait_for_line(text, limit)) return *line;
  throw Error("no line with \"" + std::string(text) + "\" was printed: " + describe());
}

ExitStatus Child::stop(Duration grace) {
  signal(SIGTERM);
  if (const auto status = process_.wait_for(grace)) return *status;
  process_.signal_group(SIGKILL);
  return process_.wait();
}

std::string Child::describe() {
  constexpr size_t tail = 1500;
  const auto status = process_.wait_for(Duration::zero());
  const std::string text = output();
  return name_ + (status ? " ended with " + status->describe() : " is running") +
         (text.empty() ? " and printed nothing"
                       : "; its output ends: " + text.substr(text.size() - std::min(text.size(), tail)));
}

}  // namespace reproof::smoke
