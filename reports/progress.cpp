#include "reports/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <bit>

#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using std::chrono::duration_cast;
using std::chrono::milliseconds;

constexpr std::string_view clear_line = "\r\x1b[K";
constexpr milliseconds redraw_period{200};
/// In a log, a step that takes this long says that it still runs.
constexpr milliseconds reminder_period{10'000};

size_t columns(int fd) {
  winsize size{};
  return ::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 2 ? size.ws_col : 80;
}

}  // namespace

std::optional<milliseconds> time_left(const Pace& pace) {
  if (pace.done == 0 || pace.done >= pace.total) return std::nullopt;
  const auto left = static_cast<long>(pace.total - pace.done);
  const milliseconds work = pace.spent * left / static_cast<long>(pace.done) - pace.under_way;
  return std::max(work, milliseconds(0)) / std::min<long>(pace.jobs, left);
}

TerminalProgress::TerminalProgress(int fd, Terminal terminal) : fd_(fd), terminal_(terminal) {
  ticker_ = std::thread([this] {
    std::unique_lock lock(mutex_);
    const milliseconds period = terminal_.live ? redraw_period : reminder_period;
    while (!closing_.wait_for(lock, period, [this] { return closed_; })) redraw();
  });
}

TerminalProgress::~TerminalProgress() { close(); }

void TerminalProgress::close() {
  if (!ticker_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    print("");
  }
  closing_.notify_all();
  ticker_.join();
}

void TerminalProgress::notice(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  notices_.push_back(message);
  std::string text = "reproof: ";
  for (const std::string_view line : split_lines(message)) text += harmless(line) + "\n";
  print(text);
}

std::vector<std::string> TerminalProgress::notices() const {
  const std::scoped_lock lock(mutex_);
  return notices_;
}

void TerminalProgress::expect(std::size_t steps, unsigned jobs) {
  const std::scoped_lock lock(mutex_);
  total_ += steps;
  jobs_ = jobs;
}

void TerminalProgress::started(unsigned worker, const std::string& step) {
  const std::scoped_lock lock(mutex_);
  running_[worker] = {harmless(shortened(step, 200)), Clock::now()};
}

void TerminalProgress::finished(unsigned worker, const std::string& outcome) {
  const std::scoped_lock lock(mutex_);
  const Step step = std::move(running_.extract(worker).mapped());
  const auto took = Clock::now() - step.started;
  spent_ += took;
  total_ = std::max(total_, ++done_);
  if (terminal_.live) return;
  print(fmt::format("[{}/{}] {}: {} ({})\n", done_, total_, step.name, harmless(outcome),
                    format_duration(duration_cast<milliseconds>(took))));
}

void TerminalProgress::print(const std::string& text) const {
  // A closed stream must not stop the run.
  static_cast<void>(write_all(fd_, terminal_.live ? std::string(clear_line) + text : text));
}

void TerminalProgress::redraw() const {
  if (!terminal_.live) {
    for (const auto& [worker, step] : running_) {
      const auto took = duration_cast<milliseconds>(Clock::now() - step.started);
      // Less and less often, so that an hour's build takes a few lines.
      if (std::has_single_bit(static_cast<std::size_t>(took / reminder_period)))
        print(fmt::format("still running after {}: {}\n", format_duration(took), step.name));
    }
    return;
  }
  Pace pace{done_, total_, jobs_, duration_cast<milliseconds>(spent_)};
  std::vector<std::string> names;
  for (const auto& [worker, step] : running_) {
    pace.under_way += duration_cast<milliseconds>(Clock::now() - step.started);
    names.push_back(step.name);
  }
  const auto left = time_left(pace);
  const std::string line =
      fmt::format("[{}/{}] {}{}", done_, total_, left ? "about " + format_duration(*left) + " left: " : "",
                  join(names, ", "));
  print(shortened(line, columns(fd_) - 2));
}

}  // namespace reproof
