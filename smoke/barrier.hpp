#pragma once
// Races with a chosen winner: stop each contender at the contested step, then let them go one by one.

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "smoke/wait.hpp"

namespace reproof::smoke {

/// A place where one call can be stopped: in memory, or on the wire.
class Hold {
 public:
  virtual ~Hold() = default;
  /// True once a call has arrived; false if `limit` passes first.
  [[nodiscard]] virtual bool wait_held(Duration limit) = 0;
  /// Lets that call go, and all later ones.
  virtual void release() = 0;
};

/// Holds the first thread that arrives. Call `arrive` from a decorator, outside any lock of the real thing.
class Barrier final : public Hold {
 public:
  void arrive();
  [[nodiscard]] bool wait_held(Duration limit) override;
  void release() override;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool arrived_ = false;
  bool released_ = false;
};

/// A call on a thread of its own, stopped at a hold. Destruction lets it go and joins it.
class Contender {
 public:
  /// Returns once the call is held. Throws at once if the call returns without having been held.
  Contender(Hold& hold, std::function<void()> call);
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  ~Contender() { let_go(); }

  /// Lets the call go, waits for it to return, and rethrows what it threw.
  void finish();

 private:
  bool wait_held_or_returned();
  void let_go();

  Hold& hold_;
  std::exception_ptr thrown_;
  std::atomic<bool> returned_ = false;
  std::thread thread_;
};

}  // namespace reproof::smoke
