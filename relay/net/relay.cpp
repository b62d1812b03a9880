#include "relay/relay.hpp"

#include <future>
#include <thread>

#include "relay/net/proxy.hpp"

namespace reproof::relay {

struct Relay::State {
  explicit State(const ProxyOptions& options) : proxy(loop, options) {
    proxy.enable(true);
    listen = proxy.listen();
    thread = std::jthread([this] { loop.run(); });
  }

  ~State() { loop.stop(); }

  /// Runs `task` on the loop's thread, and returns or throws what it does.
  template <typename Task>
  auto call(Task task) {
    // The job stays here, so that its exception is freed by this thread alone. ThreadSanitizer cannot see
    // the reference count of one that is shared.
    std::packaged_task<decltype(task())()> job(std::move(task));
    auto result = job.get_future();
    const auto done = std::make_shared<std::promise<void>>();
    const auto finished = done->get_future();
    loop.post([&job, done] {
      job();
      done->set_value();
    });
    finished.wait();
    return result.get();
  }

  Loop loop;
  Proxy proxy;
  Address listen;
  /// Last, so that it is joined before the rest goes.
  std::jthread thread;
};

Relay::Relay(const ProxyOptions& options) : state_(std::make_unique<State>(options)) {}
Relay::Relay(Relay&&) noexcept = default;
Relay& Relay::operator=(Relay&&) noexcept = default;
Relay::~Relay() = default;

std::string Relay::address() const { return state_->listen.text(); }
std::uint16_t Relay::port() const { return state_->listen.port; }

void Relay::arm(const Rule& rule) {
  state_->call([&] { state_->proxy.arm(rule); });
}

RuleStatus Relay::status(const std::string& rule) const {
  return state_->call([&] { return state_->proxy.status(rule); });
}

std::optional<RuleStatus> Relay::wait(const std::string& rule, std::uint64_t count,
                                      std::chrono::milliseconds limit, const std::stop_token& stop) const {
  const auto over = std::make_shared<std::promise<void>>();
  const auto ended = over->get_future();
  const auto end_early =
      state_->call([&] { return state_->proxy.wait(rule, count, limit, [over] { over->set_value(); }); });
  const std::stop_callback on_stop(stop, [&] { state_->loop.post(end_early); });
  ended.wait();
  RuleStatus now = state_->call([&] { return state_->proxy.status(rule, count); });
  if (now.matched < count) return std::nullopt;
  return now;
}

std::uint64_t Relay::release(const std::string& rule, std::optional<std::uint64_t> oldest) {
  return state_->call([&] { return state_->proxy.release(rule, oldest); });
}

RuleStatus Relay::disarm(const std::string& rule) {
  return state_->call([&] { return state_->proxy.disarm(rule); });
}

std::vector<Frame> Relay::recent_frames() const {
  return state_->call([&] { return state_->proxy.recent_frames(); });
}

std::vector<std::string> Relay::warnings() const {
  return state_->call([&] { return state_->proxy.warnings(); });
}

}  // namespace reproof::relay
