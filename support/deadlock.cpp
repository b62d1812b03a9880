#include "support/deadlock.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <algorithm>

#include "support/number.hpp"
#include "support/process_tree.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool is_in_shared_memory(pid_t pid, std::uint64_t address) {
  return std::ranges::any_of(mappings_of(pid), [&](const Mapping& mapping) {
    return mapping.is_shared && mapping.begin <= address && address < mapping.end;
  });
}

bool waits_for_its_own_kind(pid_t thread) {
  // "202 0x7f1c2c000b70 0x189 0x0 0x0 ...": the call's number and its arguments. Or "running".
  const std::string call = proc_file(thread, "syscall");
  const auto words = split(call, ' ');
  if (words.size() < 5) return false;
  const auto argument = [&](std::size_t at) { return whole_number(words[at].substr(2), 16).value_or(~0ULL); };
  const auto number = whole_number(words[0]);
  if (number == SYS_wait4 || number == SYS_waitid) return true;
  const std::uint64_t operation = argument(2) & ~std::uint64_t{FUTEX_PRIVATE_FLAG | FUTEX_CLOCK_REALTIME};
  return number == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) &&
         argument(4) == 0 && !is_in_shared_memory(thread, argument(1));
}

/// It changes whenever a thread starts, ends or goes to sleep.
std::string activity_of(const std::vector<pid_t>& processes) {
  std::string activity;
  for (const pid_t pid : processes) {
    for (const pid_t thread : threads_of(pid)) {
      const std::string status = proc_file(thread, "status");
      activity += std::to_string(thread) + ":" + std::string(status_field(status, "voluntary_ctxt_switches"));
    }
    for (const pid_t child : children_of(pid)) {
      if (std::ranges::count(processes, child) == 0) return "";
    }
  }
  return activity;
}

}  // namespace

bool are_deadlocked(const std::vector<pid_t>& processes) {
  const auto all_wait = [&] {
    return std::ranges::all_of(processes, [](pid_t pid) {
      return std::ranges::all_of(threads_of(pid), waits_for_its_own_kind) &&
             handles_no_timer(proc_file(pid, "status"));
    });
  };
  if (!all_wait()) return false;
  // The threads are seen one after another, so one may have woken another meanwhile.
  const std::string before = activity_of(processes);
  return !before.empty() && all_wait() && activity_of(processes) == before;
}

}  // namespace reproof
