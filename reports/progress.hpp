#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "reports/terminal.hpp"

namespace reproof {

/// Hears of a run as it goes. Thread-safe.
class Progress {
 public:
  virtual ~Progress() = default;

  /// A line that stays on screen.
  virtual void notice(const std::string& message) = 0;
  [[nodiscard]] virtual std::vector<std::string> notices() const = 0;

  /// Announces `steps` more steps, of which `jobs` run at a time.
  virtual void expect(std::size_t steps, unsigned jobs) = 0;
  virtual void started(unsigned worker, const std::string& step) = 0;
  virtual void finished(unsigned worker, const std::string& outcome) = 0;

  /// Clears any live line for good.
  virtual void close() = 0;
};

/// One redrawn line on a terminal, a line for each step elsewhere.
class TerminalProgress final : public Progress {
 public:
  TerminalProgress(int fd, Terminal terminal);
  ~TerminalProgress() override;

  void notice(const std::string& message) override;
  [[nodiscard]] std::vector<std::string> notices() const override;
  void expect(std::size_t steps, unsigned jobs) override;
  void started(unsigned worker, const std::string& step) override;
  void finished(unsigned worker, const std::string& outcome) override;
  void close() override;

 private:
  using Clock = std::chrono::steady_clock;
  struct Step {
    std::string name;
    Clock::time_point started;
  };

  void print(const std::string& text) const;
  void redraw() const;

  int fd_;
  Terminal terminal_;
  mutable std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  std::vector<std::string> notices_;
  std::map<unsigned, Step> running_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  unsigned jobs_ = 1;
  Clock::duration spent_{0};
  std::thread ticker_;
};

struct Pace {
  std::size_t done = 0;
  std::size_t total = 0;
  unsigned jobs = 1;
  /// By the finished steps, and by the running ones so far.
  std::chrono::milliseconds spent{0};
  std::chrono::milliseconds under_way{0};
};

/// From the mean time of the finished steps. Nothing until there is one.
std::optional<std::chrono::milliseconds> time_left(const Pace& pace);

}  // namespace reproof
