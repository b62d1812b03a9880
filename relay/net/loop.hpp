#pragma once

#include <functional>
#include <memory>

namespace reproof::relay {

/// An event loop. Whatever is made on one is used by its thread alone, and destroyed before it.
class Loop {
 public:
  /// Defined in asio.hpp, for the few files that need Asio.
  struct Context;

  Loop();
  ~Loop();

  /// Serves until stopped.
  void run();
  /// Any thread may call these two.
  void stop();
  void post(std::function<void()> task);

  /// Stops at SIGINT or SIGTERM.
  void stop_on_signals();

  [[nodiscard]] Context& context() { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace reproof::relay
