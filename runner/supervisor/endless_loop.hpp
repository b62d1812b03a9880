#pragma once
// Proves that a busy job can never end, so that it need not be given the rest of its time.

#include <sys/types.h>

namespace reproof {

/// A look of some milliseconds, which leaves the job as it is. False if a proof is sure to fail, which is
/// costly: the job has no single busy process, or that keeps writing or taking new memory.
[[nodiscard]] bool may_be_proved_endless();

enum class LoopProof {
  Endless,
  /// The process may go on as if nothing had happened.
  Failed,
  /// The process may have lost a system call or a signal, so the job must be ended.
  Broken,
};

/// Holds the one busy process among this one's descendants, if all the others wait for a child.
class HeldProcess {
 public:
  HeldProcess();
  HeldProcess(const HeldProcess&) = delete;
  HeldProcess& operator=(const HeldProcess&) = delete;
  ~HeldProcess();

  /// Steps it until all its registers and memory are as they were, with no system call and no look at a clock
  /// in between. Nothing can then take it off that path.
  [[nodiscard]] LoopProof prove_endless() const;

 private:
  /// 0 if there is none, or it may not be traced.
  pid_t pid_ = 0;
};

}  // namespace reproof
