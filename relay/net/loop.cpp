#include "relay/net/loop.hpp"

#include <csignal>

#include "relay/net/asio.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

namespace reproof::relay {

Loop::Loop() : context_(std::make_unique<Context>()) {}
Loop::~Loop() = default;

void Loop::run() {
  const auto keep_running = asio::make_work_guard(context_->io);
  context_->io.run();
}

void Loop::stop() { context_->io.stop(); }

void Loop::post(std::function<void()> task) { asio::post(context_->io, std::move(task)); }

void Loop::stop_on_signals() {
  const auto signals = std::make_shared<asio::signal_set>(context_->io, SIGINT, SIGTERM);
  signals->async_wait([this, signals](ErrorCode, int) { stop(); });
}

}  // namespace reproof::relay
