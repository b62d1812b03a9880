#pragma once
// What a shell's exit status says of the program that it ran.

#include <csignal>

#include "support/process.hpp"

namespace reproof {

/// The program was not found, or is not executable.
inline bool could_not_start(const ExitStatus& status) { return status.code == 126 || status.code == 127; }

/// The signal that ended the shell or its program, which a shell reports as 128 plus its number. 0 for none.
inline int fatal_signal(const ExitStatus& status) {
  return status.code > 128 && status.code < 128 + SIGRTMIN ? status.code - 128 : status.signal;
}

/// The program's own fault raises this signal. Any other comes from outside it, or from a timer.
inline bool is_crash(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL || signal == SIGABRT ||
         signal == SIGTRAP || signal == SIGSYS;
}

/// As `timeout` ends when it has stopped its command.
inline bool was_timed_out(const ExitStatus& status) { return status.code == 124; }

}  // namespace reproof
