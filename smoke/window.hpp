#pragma once
// The relay, as a smoke uses it.

#include <string>

#include "relay/relay.hpp"
#include "smoke/barrier.hpp"
#include "smoke/checks.hpp"
#include "smoke/servers.hpp"

namespace reproof::smoke {

/// A relay on a free port in front of `server`. Wire evidence shows `name`.
relay::Relay relay_to(const NatsServer& server, std::string name = "nats");
relay::Relay relay_to(const Mongod& server, std::string name = "mongodb");

/// A rule, armed from construction until `close` or destruction. With a `hold` rule it is a barrier on the
/// wire.
class Window final : public Hold {
 public:
  Window(relay::Relay& relay, const relay::Rule& rule);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() override { release(); }

  /// After the window has ended, its final status.
  [[nodiscard]] relay::RuleStatus status() const;
  /// True once `count` frames have matched; false if `limit` passes first.
  [[nodiscard]] bool wait_for(std::uint64_t count, Duration limit = patience) const;
  /// Ends the window, lets go what it held, and gives the final status.
  relay::RuleStatus close();

  [[nodiscard]] bool wait_held(Duration limit) override { return wait_for(1, limit); }
  /// Ends the window. If its count is unreliable, `status` and `close` throw that afterwards.
  void release() noexcept override;

 private:
  relay::Relay& relay_;
  std::string rule_;
  bool armed_ = true;
  relay::RuleStatus final_;
  std::exception_ptr failure_;
};

/// Watches for frames that must never cross. A count of 0 means nothing if the client went round the relay or
/// sent nothing, so it takes a control: frames that must cross in the same window.
class Absence {
 public:
  Absence(relay::Relay& relay, const relay::Rule& forbidden, const relay::Rule& control);

  /// Ends the window and reports two checks. When the control fails, the other cannot pass, and is left out
  /// unless a forbidden frame was seen. True if both passed.
  bool check(Checks& checks, const std::string& name, const std::string& control_name);

 private:
  // In this order, the control's window lies inside the other.
  Window forbidden_;
  Window control_;
};

}  // namespace reproof::smoke
