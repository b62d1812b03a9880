#include "runner/supervisor/endless_loop.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <optional>
#include <span>
#include <thread>
#include <utility>

#include "support/descriptor.hpp"
#include "support/process_tree.hpp"

namespace reproof {
namespace {

/// A step takes some microseconds, so these bound what a failed proof costs.
constexpr std::size_t most_steps = 1 << 15;
constexpr std::size_t most_rounds = 12;
constexpr std::size_t most_compared_bytes = 64 << 20;

using Registers = std::array<std::uint64_t, 64>;

struct MemoryMap {
  std::vector<Mapping> writable;
  Mapping clock_code;
};

struct BusyProcess {
  pid_t pid = 0;
  bool handles_a_timer = false;
};

/// No pid unless it is the only thread of the job that can do anything.
BusyProcess only_busy_process() {
  BusyProcess busy;
  for (const pid_t pid : descendants_of(::getpid())) {
    const std::string status = proc_file(pid, "status");
    const std::string_view state = status_field(status, "\nState:");
    if (status_field(status, "\nThreads:") != "1") return {};
    if (state.starts_with('R') && busy.pid == 0) {
      busy = {pid, !handles_no_timer(status)};
    } else if (!state.starts_with('Z') &&
               !(proc_file(pid, "wchan") == "do_wait" && handles_no_timer(status))) {
      return {};
    }
  }
  return busy;
}

/// Two counts that stand still in a loop that comes back to the same state.
std::pair<std::uint64_t, std::uint64_t> growth_of(pid_t pid) {
  return {resident_memory({pid}), bytes_written({pid})};
}

MemoryMap memory_map_of(pid_t pid) {
  MemoryMap map;
  for (const Mapping& mapping : mappings_of(pid)) {
    if (mapping.is_writable) map.writable.push_back(mapping);
    if (mapping.is_clock_code) map.clock_code = mapping;
  }
  return map;
}

/// The size of what was read. 0 if this processor has no such set.
std::size_t read_register_set(pid_t pid, unsigned long set, void* into, std::size_t size) {
  iovec room{into, size};
  return ::ptrace(PTRACE_GETREGSET, pid, set, &room) == 0 ? room.iov_len : 0;
}

/// All but the general registers. Empty if it cannot be read, or is too large.
std::string rest_of_state(pid_t pid, const MemoryMap& map) {
  constexpr std::size_t largest_set = 16 << 10;
  std::string state;
  for (const unsigned long set : {NT_PRFPREG, NT_X86_XSTATE, NT_ARM_SVE}) {
    std::string registers(largest_set, '\0');
    state.append(registers, 0, read_register_set(pid, set, registers.data(), registers.size()));
  }
  const Descriptor memory(::open(("/proc/" + std::to_string(pid) + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
  for (const Mapping& mapping : map.writable) {
    const auto [begin, end] = std::pair(mapping.begin, mapping.end);
    const std::size_t at = state.size();
    if (at + (end - begin) > most_compared_bytes) return "";
    state.resize(at + (end - begin));
    // A mapping may reach past the end of its file, so a short read is no fault.
    if (::pread(memory.get(), &state[at], end - begin, static_cast<off_t>(begin)) <= 0) return "";
  }
  return map.writable.empty() ? "" : state;
}

/// Runs one instruction. Nothing if that is a system call or a look at the clock, or if a signal came.
std::optional<Registers> step_once(pid_t pid, const MemoryMap& map) {
  constexpr int sysemu_singlestep = 32;  // Older C libraries lack its name.
  siginfo_t stop{};
  Registers registers{};
  const auto is_in_clock_code = [&](std::uint64_t word) {
    return map.clock_code.begin <= word && word < map.clock_code.end;
  };
  if (::ptrace(static_cast<__ptrace_request>(sysemu_singlestep), pid, nullptr, nullptr) != 0 ||
      ::waitid(P_PID, static_cast<id_t>(pid), &stop, WSTOPPED | WEXITED | WNOWAIT | __WALL) != 0 ||
      stop.si_code != CLD_TRAPPED || stop.si_status != SIGTRAP ||
      read_register_set(pid, NT_PRSTATUS, registers.data(), sizeof registers) == 0 ||
      std::ranges::any_of(registers, is_in_clock_code))
    return std::nullopt;
  return registers;
}

/// The steps from one state of the general registers to the next that is the same.
struct Round {
  /// Of the registers at each step. A counter of the processor's, such as `rdtsc` reads, shows here.
  std::size_t path = 0;
  /// Of the rest of the state after it.
  std::size_t end = 0;

  bool operator==(const Round&) const = default;
};

bool ends_in_a_repetition(std::span<const Round> rounds) {
  for (std::size_t length = 1; 2 * length <= rounds.size(); ++length) {
    if (std::ranges::equal(rounds.last(length), rounds.last(2 * length).first(length))) return true;
  }
  return false;
}

}  // namespace

bool may_be_proved_endless() {
  const pid_t busy = only_busy_process().pid;
  if (busy == 0) return false;
  // One change may be the last before the loop.
  for (int looks = 0; looks < 2; ++looks) {
    const auto before = growth_of(busy);
    const auto until = cpu_time({busy}) + std::chrono::milliseconds(20);
    // On a loaded machine it may wait long for a core.
    for (int naps = 0; growth_of(busy) == before; ++naps) {
      if (naps == 50 || cpu_time({busy}) >= until) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
  }
  return false;
}

HeldProcess::HeldProcess() {
  // An instrumented program gives up its own handler once it has seen the loop alarm.
  BusyProcess busy = only_busy_process();
  for (int tries = 0; tries < 10 && busy.handles_a_timer; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    busy = only_busy_process();
  }
  if (busy.pid == 0 || busy.handles_a_timer ||
      ::ptrace(PTRACE_SEIZE, busy.pid, nullptr, PTRACE_O_TRACESYSGOOD) != 0)
    return;
  // It may have begun a call that no signal interrupts, so the wait is bounded.
  ::ptrace(PTRACE_INTERRUPT, busy.pid, nullptr, nullptr);
  for (int tries = 0; tries < 200 && pid_ == 0; ++tries) {
    siginfo_t stop{};
    ::waitid(P_PID, static_cast<id_t>(busy.pid), &stop, WSTOPPED | WNOHANG | __WALL);
    if (stop.si_pid != 0) pid_ = busy.pid;
    if (pid_ == 0) std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

HeldProcess::~HeldProcess() {
  if (pid_ != 0) ::ptrace(PTRACE_DETACH, pid_, nullptr, nullptr);
}

LoopProof HeldProcess::prove_endless() const {
  // It may have started another thread or process just before it was held.
  if (pid_ == 0 || !children_of(pid_).empty() || status_field(proc_file(pid_, "status"), "\nThreads:") != "1")
    return LoopProof::Broken;
  const MemoryMap map = memory_map_of(pid_);
  Registers mark{};
  Round round;
  std::vector<Round> rounds;
  for (std::size_t step = 1; step <= most_steps && rounds.size() < most_rounds; ++step) {
    const std::optional<Registers> now = step_once(pid_, map);
    if (!now) return LoopProof::Broken;
    for (const std::uint64_t word : *now) round.path = std::rotl(round.path, 5) * 31 + word;
    if (*now == mark) {
      const std::string state = rest_of_state(pid_, map);
      if (state.empty()) return LoopProof::Failed;
      round.end = std::hash<std::string>()(state);
      rounds.push_back(std::exchange(round, {}));
      if (ends_in_a_repetition(rounds)) return LoopProof::Endless;
    } else if (rounds.empty() && std::has_single_bit(step)) {
      // The first steps may lie before the loop, so the mark moves on until it is met again.
      mark = *now;
    }
  }
  return LoopProof::Failed;
}

}  // namespace reproof
