#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "relay/address.hpp"
#include "relay/net/loop.hpp"
#include "relay/relay.hpp"
#include "relay/toxics/toxic.hpp"

namespace reproof::relay {

inline constexpr const char* explore_dir_variable = "REPROOF_EXPLORE_DIR";

class ExploreChannel;

/// A listening port with its connections, rules and toxics. Only its loop's thread may use it. Calls about
/// rules behave as Relay's do.
class Proxy {
 public:
  using WarningHandler = std::function<void(const std::string&)>;

  /// It starts disabled. It follows `director`, or else the one whose folder the environment names, if any.
  Proxy(Loop& loop, const ProxyOptions& options, WarningHandler on_warning = {},
        std::shared_ptr<ExploreChannel> director = {});
  ~Proxy();

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] Protocol protocol() const;
  /// With the real port, once it has been enabled.
  [[nodiscard]] const Address& listen() const;
  [[nodiscard]] const Address& upstream() const;
  [[nodiscard]] bool enabled() const;
  [[nodiscard]] bool direct_clients() const;

  /// True if `address` is what it was asked to listen on, or where that turned out to be.
  [[nodiscard]] bool listens_on(const Address& address) const;
  /// Disabling it or changing an address drops its connections. If it cannot listen, it is left disabled.
  void configure(const Address& listen, const Address& upstream, bool enabled);
  void enable(bool on) { configure(listen(), upstream(), on); }

  void arm(const Rule& rule);
  [[nodiscard]] std::vector<Rule> rules() const;
  /// A count that has reached `awaited` is given even if it may be too low.
  RuleStatus status(const std::string& rule, std::uint64_t awaited = 0);
  std::uint64_t release(const std::string& rule, std::optional<std::uint64_t> oldest);
  RuleStatus disarm(const std::string& rule);

  /// Has the loop call `done` once: when the rule has matched `count` frames, becomes unreliable or is gone,
  /// when `limit` has passed, or when the returned function is called.
  std::function<void()> wait(const std::string& rule, std::uint64_t count, std::chrono::milliseconds limit,
                             std::function<void()> done);

  std::vector<Frame> recent_frames();
  std::vector<std::string> warnings();

  [[nodiscard]] const std::vector<Toxic>& toxics() const;
  /// Open connections follow at once.
  void set_toxics(std::vector<Toxic> toxics);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reproof::relay
