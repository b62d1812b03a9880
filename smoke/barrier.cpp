#include "smoke/barrier.hpp"

#include <utility>

#include "support/error.hpp"

namespace reproof::smoke {

void Barrier::arrive() {
  std::unique_lock lock(mutex_);
  if (std::exchange(arrived_, true)) return;
  changed_.notify_all();
  changed_.wait(lock, [this] { return released_; });
}

bool Barrier::wait_held(Duration limit) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, limit, [this] { return arrived_; });
}

void Barrier::release() {
  const std::scoped_lock lock(mutex_);
  released_ = true;
  changed_.notify_all();
}

Contender::Contender(Hold& hold, std::function<void()> call)
    : hold_(hold), thread_([this, call = std::move(call)] {
        try {
          call();
        } catch (...) {
          thrown_ = std::current_exception();
        }
        returned_ = true;
      }) {
  try {
    if (wait_held_or_returned()) return;
  } catch (...) {
    let_go();
    throw;
  }
  const bool returned = returned_;
  finish();
  throw Error(returned ? "a contender returned without being held" : "a contender never reached its hold");
}

bool Contender::wait_held_or_returned() {
  constexpr Duration slice{5};
  const auto end = Clock::now() + patience;
  while (!returned_ && Clock::now() < end) {
    if (hold_.wait_held(slice)) return !returned_;
  }
  return false;
}

void Contender::finish() {
  let_go();
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void Contender::let_go() {
  if (!thread_.joinable()) return;
  hold_.release();
  thread_.join();
}

}  // namespace reproof::smoke
