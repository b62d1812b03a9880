#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "relay/frame.hpp"
#include "relay/rule.hpp"

namespace reproof::relay {

struct ProxyOptions {
  /// Names the proxy in wire evidence, so it must be the same in every run: no ports or random ids.
  std::string name = "default";
  Protocol protocol = Protocol::Raw;
  /// HOST:PORT of the real server.
  std::string upstream;
  /// Port 0 takes a free one.
  std::string listen = "127.0.0.1:0";
  /// The clients connect only where they were told to, as MongoDB's do with `directConnection=true`. Counts
  /// then stand although the server advertises other addresses.
  bool direct_clients = false;
};

/// One proxy, served by a thread of its own. Destruction drops its connections, and what they hold.
///
/// Any thread may call any member. Each call first takes in what has already reached the relay's sockets.
/// A call throws an Error for a rule that is not armed, and those that return a RuleStatus throw
/// UnreliableCount when the count may be too low.
class Relay {
 public:
  explicit Relay(const ProxyOptions& options);
  Relay(Relay&&) noexcept;
  Relay& operator=(Relay&&) noexcept;
  ~Relay();

  /// Where clients connect, as HOST:PORT.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::uint16_t port() const;

  /// Once this returns, no frame escapes the rule. Throws if one of that name is armed.
  void arm(const Rule& rule);

  [[nodiscard]] RuleStatus status(const std::string& rule) const;

  /// The status once `matched` reaches `count`. Nothing if `limit` passes or `stop` is requested first.
  [[nodiscard]] std::optional<RuleStatus> wait(const std::string& rule, std::uint64_t count,
                                               std::chrono::milliseconds limit,
                                               const std::stop_token& stop = {}) const;

  /// Lets go all the frames that the rule holds, or the `oldest` few, and returns how many. It stays armed.
  std::uint64_t release(const std::string& rule, std::optional<std::uint64_t> oldest = std::nullopt);

  /// Takes the final status, ends the window and releases what it held, as one step. The rule is gone even
  /// when this throws UnreliableCount.
  RuleStatus disarm(const std::string& rule);

  /// The last 1024 frames, oldest first, without their bytes.
  [[nodiscard]] std::vector<Frame> recent_frames() const;

  /// Streams that could not be framed, and addresses that a server advertised which would bypass the relay.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reproof::relay
