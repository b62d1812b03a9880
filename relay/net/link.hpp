#pragma once

#include <memory>

#include "relay/address.hpp"
#include "relay/net/asio.hpp"
#include "relay/rules/conversation.hpp"
#include "relay/toxics/chain.hpp"

namespace reproof::relay {

inline constexpr std::array both_directions{Direction::Upstream, Direction::Downstream};

/// What the links of one proxy share. It outlives them, or drops them first.
class LinkHost {
 public:
  virtual RuleSet& rules() = 0;
  virtual Random& random() = 0;
  /// Bytes have been judged, and are about to be forwarded.
  virtual void after_arrival() = 0;
  virtual void forget(std::uint64_t link) = 0;

 protected:
  ~LinkHost() = default;
};

/// A client's connection and its twin to the server: moves bytes between the sockets and a Conversation.
class Link : public std::enable_shared_from_this<Link> {
 public:
  Link(Loop::Context& context, LinkHost& host, std::uint64_t id, Protocol protocol, Socket client);

  void connect(const Address& upstream);
  void set_watcher(FrameWatcher* watcher) { conversation_.set_watcher(watcher); }
  void set_toxics(const std::vector<Toxic>& toxics);

  /// Takes in what has reached the sockets, without a wait for the event loop to notice it.
  void catch_up();
  /// Sends what may be sent, and waits for whatever comes next.
  void advance() { advance(Time::clock::now()); }
  /// Closes both sockets. From then on the link does nothing.
  void drop(StreamEnd how = StreamEnd::Close);

  Outbox& outbox(Direction direction) { return conversation_.outbox(direction); }
  /// A full buffer has stopped the reading.
  [[nodiscard]] bool paused(Direction direction) const { return flows_[direction].paused; }

 private:
  struct Flow {
    ToxicChain toxics;
    bool awaits_input = false;
    bool awaits_room = false;
    bool paused = false;
    /// The source has nothing more.
    bool drained = false;
    /// The sink is gone, so what is meant for it is thrown away.
    bool sink_gone = false;
    /// All is sent, and the end too.
    bool finished = false;
    /// Another call has learnt of the source's reset, which no read will now report.
    bool source_reset = false;
    /// Its part of `Loop::Context::buffered`.
    size_t buffered = 0;
  };

  Socket& source(Direction direction) { return direction == Direction::Upstream ? client_ : server_; }
  Socket& sink(Direction direction) { return direction == Direction::Upstream ? server_ : client_; }

  void on_connected(ErrorCode error, const Address& upstream);
  bool read(Direction direction, Time now);
  void advance(Time now);
  void send(Direction direction, Moment& moment);
  void account(Flow& flow, size_t buffered);
  bool is_over_budget(Direction direction);
  void count_unread(Direction direction);
  void await_input(Direction direction, Moment& moment);
  void await_room(Direction direction);
  void wake_at(Time time);

  Loop::Context& context_;
  LinkHost& host_;
  std::uint64_t id_;
  Socket client_;
  Socket server_;
  Conversation conversation_;
  PerDirection<Flow> flows_;
  asio::steady_timer timer_;
  Time timer_due_ = never;
  bool connected_ = false;
  bool dropped_ = false;
};

}  // namespace reproof::relay
