#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "relay/explore/requests/reader.hpp"
#include "relay/explore/schedule.hpp"
#include "relay/net/explore_channel.hpp"
#include "relay/net/link.hpp"

namespace reproof::relay {

/// A proxy's part in an explored run. It holds each request that an `explore` rule matches, tells the
/// director, and delivers or cuts it when told to.
class ExploreAgent final : public FrameWatcher {
 public:
  ExploreAgent(Loop::Context& context, Protocol protocol, std::shared_ptr<ExploreChannel> director);
  ExploreAgent(const ExploreAgent&) = delete;
  ExploreAgent& operator=(const ExploreAgent&) = delete;
  ~ExploreAgent();

  void adopt(std::uint64_t id, const std::shared_ptr<Link>& link);
  void forget(std::uint64_t id);
  /// Requests may pass that it cannot see.
  void note_blind(const std::string& why);

  const Window* watch(const Arrival& arrival, const FrameCut& frame, std::string_view bytes,
                      std::uint64_t sequence, bool explored) override;

 private:
  /// It is known by the sequence number of its first frame.
  struct Pending {
    std::uint64_t id = 0;
    std::uint64_t ticket = 0;
    explore::Fault fault = explore::Fault::None;
  };

  struct Connection {
    std::weak_ptr<Link> link;
    std::unique_ptr<explore::RequestReader> reader;
    /// The request whose frames are arriving, or 0; and whether a rule has matched one of them.
    std::uint64_t unfinished = 0;
    bool explored = false;
    std::deque<Pending> held;
    std::deque<Pending> delivered;
  };

  bool holds_request(std::uint64_t id, const explore::ClientFrame& frame, std::uint64_t sequence,
                     bool explored);
  bool holds_reply(Connection& connection, const explore::ServerFrame& frame);
  void obey(std::string_view line);
  void open_gates(const Connection& connection);
  void cut(const Connection& connection);
  void advance_released();
  void let_go();

  asio::io_context& io_;
  Protocol protocol_;
  std::shared_ptr<ExploreChannel> channel_;
  /// Its gates are the agent's. It is in no rule set, so they outlast the window.
  Window gate_;
  std::map<std::uint64_t, Connection> connections_;
  /// The connection of each held request.
  std::unordered_map<std::uint64_t, std::uint64_t> holders_;
  std::vector<std::shared_ptr<Link>> released_;
  bool directed_ = true;
  bool blind_ = false;
};

}  // namespace reproof::relay
