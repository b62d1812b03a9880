#include "support/stop_signal.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "support/error.hpp"

namespace reproof {
namespace {

std::atomic<int> first_signal{0};
std::atomic<int> wake_fd{-1};

void note_signal(int number) {
  int none = 0;
  first_signal.compare_exchange_strong(none, number);
  ::eventfd_write(wake_fd, 1);
}

}  // namespace

void catch_stop_signals() {
  wake_fd = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (wake_fd < 0) throw_errno("cannot catch signals");
  for (const int number : {SIGINT, SIGTERM, SIGQUIT}) std::signal(number, note_signal);
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Started by nohup.
  // A closed terminal or a file size limit must give an error, not end the run halfway through an edit.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

int stop_signal() { return first_signal; }

int stop_signal_fd() { return wake_fd; }

bool should_stop(const StopTime& deadline) {
  return first_signal != 0 || (deadline && WallClock::now() >= *deadline);
}

void die_of_stop_signal() {
  const int number = first_signal;
  if (number == 0) return;
  std::fflush(nullptr);
  std::signal(number, SIG_DFL);
  if (number != SIGQUIT) std::raise(number);
  ::_exit(128 + number);  // Pid 1 of a container is immune to its own signal.
}

}  // namespace reproof
