#pragma once
// Proves that a busy job can never end, so that it need not be given the rest of its time.

#include <sys/types.h>

namespace reproof {

/// Holds the one busy process among this one's descendants, if all the others wait for a child. The job must
/// be ended afterwards, since the process may have lost a system call.
class HeldProcess {
 public:
  HeldProcess();
  HeldProcess(const HeldProcess&) = delete;
  HeldProcess& operator=(const HeldProcess&) = delete;
  ~HeldProcess();

  /// Steps it until all its registers and memory are as they were, with no system call and no look at a clock
  /// in between. Nothing can then take it off that path.
  [[nodiscard]] bool repeats_its_state() const;

 private:
  /// 0 if there is none, or it may not be traced.
  pid_t pid_ = 0;
};

}  // namespace reproof
