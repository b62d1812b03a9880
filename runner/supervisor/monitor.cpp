#include "runner/supervisor/monitor.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>

#include "runner/supervisor/landlock.hpp"

namespace reproof {

Monitor::Monitor(CallPolicy& policy) : policy_(policy) {
  const JobRules& rules = policy.rules();
  if (!rules.writable.empty()) ruleset_ = make_landlock_ruleset(rules.writable);
  if (!rules.needs_monitor()) return;
  filter_ = &filter_for(rules);
  thread_ = std::thread([this] { serve(); });
}

Monitor::~Monitor() {
  handover_.theirs.close();
  if (thread_.joinable()) thread_.join();
}

bool Monitor::attach() const {
  if (ruleset_ && !enforce_landlock(ruleset_.get())) return false;
  if (filter_ == nullptr) return true;
  const int listener = install_filter(*filter_);
  return listener >= 0 && send_descriptor(handover_.theirs.get(), listener);
}

void Monitor::serve() {
  Channel channel(std::move(handover_.ours));
  const auto message = channel.receive();
  if (!message) return;
  const int listener = message->attached.get();
  // From Linux 6.6, the held thread and this one then take turns on one core, which is several times as fast.
  constexpr unsigned long set_flags = SECCOMP_IOW(4, __u64);
  ::ioctl(listener, set_flags, 1UL);
  for (;;) {
    std::array<pollfd, 2> watched{
        {{.fd = listener, .events = POLLIN}, {.fd = channel.fd(), .events = POLLIN}}};
    ::poll(watched.data(), watched.size(), -1);
    if (watched[1].revents != 0 || (watched[0].revents & POLLHUP) != 0) return;
    if (watched[0].revents != 0) answer_next(listener);
  }
}

void Monitor::answer_next(int listener) {
  seccomp_notif notice{};
  if (::ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) return;
  HeldCall call{static_cast<pid_t>(notice.pid), notice.data.arch, notice.data.nr};
  std::ranges::copy(notice.data.args, call.arguments.begin());
  const CallDecision decision = policy_.decide(effects_of(call));
  if (decision.stops_job) return stop_request_.write.close();

  seccomp_notif_resp response{.id = notice.id, .error = -decision.error};
  if (decision.substitute) {
    seccomp_notif_addfd added{
        .id = notice.id, .srcfd = static_cast<__u32>(decision.substitute.get()), .newfd_flags = O_CLOEXEC};
    response.val = ::ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &added);
    if (response.val < 0) response.error = -errno;
  } else if (decision.error == 0) {
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  }
  ::ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace reproof
