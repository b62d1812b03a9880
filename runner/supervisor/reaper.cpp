#include "runner/supervisor/reaper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "runner/supervisor/endless_loop.hpp"
#include "runner/supervisor/monitor.hpp"
#include "support/error.hpp"
#include "support/process_tree.hpp"

namespace reproof {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Milliseconds loop_poll{5};
constexpr Milliseconds longest_poll{60'000};
/// Time for make to delete a half-written target, and for a suite to stop its servers.
constexpr Milliseconds grace{250};

Milliseconds until(Clock::time_point moment) {
  return std::chrono::ceil<Milliseconds>(moment - Clock::now());
}

Milliseconds poll_interval(const Job& job, const ResourceWatch& resources) {
  if (job.cpu_limit.count() > 0 || !job.loop_alarm.empty()) return loop_poll;
  return resources.is_needed() ? ResourceWatch::interval : longest_poll;
}

std::chrono::microseconds cpu_of(const rusage& usage) {
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

bool is_raised(const Descriptor& alarm) {
  char first = 0;
  return alarm && ::pread(alarm.get(), &first, 1, 0) == 1 && first != 0;
}

/// A program that sees the alarm stops counting its hits, which would be a change of its state.
void raise_alarm(const Job& job) {
  const Descriptor alarm(::open(job.loop_alarm.c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  if (alarm) static_cast<void>(write_all(alarm.get(), "\1"));
}

/// A reader that has gone away must not keep the job alive, so the notice may be lost.
void announce(const std::string& notice, int output) {
  pollfd writable{.fd = output, .events = POLLOUT};
  if (!notice.empty() && ::poll(&writable, 1, static_cast<int>(grace.count())) == 1)
    static_cast<void>(write_all(output, notice));
}

}  // namespace

Reaper::Reaper() {
  sigset_t child;
  ::sigemptyset(&child);
  ::sigaddset(&child, SIGCHLD);
  ::sigprocmask(SIG_BLOCK, &child, nullptr);
  child_notices_ = Descriptor(::signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!child_notices_ || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) throw_errno("cannot supervise processes");
}

JobEnding Reaper::run(const Job& job, CallPolicy& policy, int output, int cancel) {
  Command command = shell(job.line, job.directory);
  command.environment = job.environment;
  const Monitor monitor(policy);
  ResourceWatch resources(job, policy.rules().disks);
  const auto started = Clock::now();
  const pid_t leader =
      launch(command, {.output = output, .errors = output, .dies_with_parent = true, .before_exec = [&] {
                         return monitor.attach();
                       }});

  JobEnding ending;
  // It is let go only once the signal that ends it waits for it.
  std::optional<HeldProcess> busy;
  const auto goes_on = [&] {
    LoopProof proof = LoopProof::Failed;
    if (!job.loop_alarm.empty() && may_be_proved_endless()) {
      raise_alarm(job);
      proof = busy.emplace().prove_endless();
    }
    ending.is_endless = proof == LoopProof::Endless;
    if (proof != LoopProof::Failed || job.busy_notice.empty()) return false;
    announce(job.busy_notice, output);
    busy.reset();
    return true;
  };
  ending.kind = watch(job, leader, {cancel, monitor.stop_request()}, goes_on, resources, ending);
  ending.duration = std::chrono::duration_cast<Milliseconds>(Clock::now() - started);
  if (ending.kind != JobEnding::Kind::Exited) announce(job.stop_notice, output);
  if (ending.kind == JobEnding::Kind::TimedOut || ending.kind == JobEnding::Kind::Cancelled) {
    ::kill(-leader, SIGTERM);  // The leader is not reaped yet, so the group is still ours.
    busy.reset();
    await_stop();
  }
  end_all_descendants();
  resources.complete(ending);
  return ending;
}

JobEnding::Kind Reaper::watch(const Job& job, pid_t leader, std::array<int, 2> cancels,
                              const std::function<bool()>& goes_on, ResourceWatch& resources,
                              JobEnding& ending) {
  const auto started = Clock::now();
  auto deadline = started + job.timeout;
  const Descriptor alarm(::open(job.loop_alarm.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::chrono::microseconds reaped_cpu{0};
  const auto cpu_so_far = [&] { return reaped_cpu + cpu_time(descendants_of(::getpid())); };
  // Until the limit has passed on the clock too, the processes are not looked at.
  const auto is_over_cpu = [&] {
    return job.cpu_limit.count() > 0 && Clock::now() - started > job.cpu_limit &&
           cpu_so_far() > job.cpu_limit;
  };
  for (bool has_gone_on = false;;) {
    const Milliseconds nap = std::clamp(until(deadline), Milliseconds(0), poll_interval(job, resources));
    std::array<pollfd, 3> watched{{{.fd = child_notices_.get(), .events = POLLIN},
                                   {.fd = cancels[0], .events = POLLIN},
                                   {.fd = cancels[1], .events = POLLIN}}};
    ::poll(watched.data(), watched.size(), static_cast<int>(nap.count()));
    clear_notices();

    int raw = 0;
    rusage usage{};
    for (pid_t ended = 0; (ended = ::wait4(-1, &raw, WNOHANG | __WALL, &usage)) > 0;) {
      if (const auto limit = resources.note_ended(usage)) return *limit;
      reaped_cpu += cpu_of(usage);
      if (ended != leader) continue;
      ending.status = ExitStatus::from_wait(raw);
      ending.cpu = std::chrono::ceil<Milliseconds>(cpu_so_far());
      return JobEnding::Kind::Exited;
    }
    if (watched[1].revents != 0 || watched[2].revents != 0) return JobEnding::Kind::Cancelled;
    if (!has_gone_on && (is_raised(alarm) || is_over_cpu())) {
      const auto asked = Clock::now();
      has_gone_on = goes_on();
      // It may have been held meanwhile.
      deadline += Clock::now() - asked;
      ending.spun = !has_gone_on;
    }
    if (ending.spun || Clock::now() >= deadline) return JobEnding::Kind::TimedOut;
    if (const auto limit = resources.sample()) return *limit;
  }
}

void Reaper::await_stop() {
  const auto deadline = Clock::now() + grace;
  for (pid_t ended = 0; ended >= 0 && Clock::now() < deadline;) {
    ended = ::waitpid(-1, nullptr, WNOHANG | __WALL);
    if (ended == 0 && wait_readable(child_notices_.get(), until(deadline))) clear_notices();
  }
}

void Reaper::clear_notices() {
  signalfd_siginfo notice{};
  while (::read(child_notices_.get(), &notice, sizeof notice) > 0) {
  }
}

}  // namespace reproof
