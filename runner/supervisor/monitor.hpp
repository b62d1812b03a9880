#pragma once

#include <string>
#include <thread>

#include "runner/supervisor/call_policy.hpp"
#include "runner/supervisor/channel.hpp"

namespace reproof {

/// Puts one job under a policy: holds its calls by seccomp and answers them on a thread, and closes folders
/// to it by Landlock. It outlives the job's processes.
class Monitor {
 public:
  explicit Monitor(CallPolicy& policy);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  /// The job's first process calls this between fork and exec.
  [[nodiscard]] bool attach() const;
  /// Readable once the policy wants the job stopped.
  [[nodiscard]] int stop_request() const { return stop_request_.read.get(); }

 private:
  void serve();
  void answer_next(int listener);

  CallPolicy& policy_;
  const std::string* filter_ = nullptr;
  Descriptor ruleset_;
  /// The job's first process sends the filter's descriptor over these.
  SocketPair handover_ = make_socket_pair();
  Pipe stop_request_ = make_pipe();
  std::thread thread_;
};

}  // namespace reproof
