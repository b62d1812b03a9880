#include "relay/net/explore_agent.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>

#include "support/text.hpp"

namespace reproof::relay {

ExploreAgent::ExploreAgent(Loop::Context& context, Protocol protocol,
                           std::shared_ptr<ExploreChannel> director)
    : io_(context.io), protocol_(protocol), channel_(std::move(director)) {
  channel_->start({.on_line = [this](std::string_view line) { obey(line); },
                   .on_pause = [this] { advance_released(); },
                   .on_end = [this] { let_go(); }});
}

ExploreAgent::~ExploreAgent() { channel_->close(); }

void ExploreAgent::adopt(std::uint64_t id, const std::shared_ptr<Link>& link) {
  connections_[id] = {.link = link, .reader = explore::make_request_reader(protocol_)};
  link->set_watcher(this);
}

void ExploreAgent::forget(std::uint64_t id) {
  for (const Pending& request : connections_[id].held) holders_.erase(request.id);
  connections_.erase(id);
  channel_->send(fmt::format("closed {}", id));
}

void ExploreAgent::note_blind(const std::string& why) {
  if (!std::exchange(blind_, true)) channel_->send("blind " + printable(why));
}

const Window* ExploreAgent::watch(const Arrival& arrival, const FrameCut& frame, std::string_view bytes,
                                  std::uint64_t sequence, bool explored) {
  if (!directed_) return nullptr;
  Connection& connection = connections_.at(arrival.connection);
  bool holds = false;
  if (arrival.direction == Direction::Upstream) {
    holds =
        holds_request(arrival.connection, connection.reader->from_client(frame, bytes), sequence, explored);
  } else if (const auto reply = connection.reader->from_server(frame, bytes)) {
    holds = holds_reply(connection, *reply);
  }
  return holds ? &gate_ : nullptr;
}

bool ExploreAgent::holds_request(std::uint64_t id, const explore::ClientFrame& frame, std::uint64_t sequence,
                                 bool explored) {
  Connection& connection = connections_.at(id);
  if (frame.opens) connection.unfinished = sequence;
  connection.explored = explored || (connection.explored && !frame.opens);
  if (!frame.closes) return frame.opens;
  const std::uint64_t request = std::exchange(connection.unfinished, 0);
  if (!connection.explored || frame.request.footprint.empty()) {
    if (!frame.opens) open_gates(connection);
    return false;
  }
  connection.held.push_back({request, frame.ticket});
  holders_[request] = id;
  channel_->send(fmt::format("request {} {} {}", request, id, encode_request(frame.request)));
  return frame.opens;
}

bool ExploreAgent::holds_reply(Connection& connection, const explore::ServerFrame& frame) {
  const auto is_answered = [&](const Pending& request) { return request.ticket == frame.ticket; };
  const bool is_lost = std::ranges::any_of(connection.delivered, [&](const Pending& request) {
    return is_answered(request) && request.fault == explore::Fault::LostReply;
  });
  if (!frame.is_last) return is_lost;
  if (is_lost) {
    cut(connection);
    return true;
  }
  if (frame.body_follows) return false;
  std::erase_if(connection.delivered, [&](const Pending& request) {
    if (is_answered(request)) channel_->send(fmt::format("answered {}", request.id));
    return is_answered(request);
  });
  return false;
}

void ExploreAgent::obey(std::string_view line) {
  const auto holder = holders_.extract(take_number(line));
  if (holder.empty()) return;
  Connection& connection = connections_.at(holder.mapped());
  const auto fault = static_cast<explore::Fault>(take_number(line));
  if (fault == explore::Fault::LostRequest) return cut(connection);
  const auto request = std::ranges::find(connection.held, holder.key(), &Pending::id);
  if (connection.delivered.size() == explore::max_steps) connection.delivered.pop_front();
  connection.delivered.push_back({request->id, request->ticket, fault});
  connection.held.erase(request);
  open_gates(connection);
  if (released_.empty() || released_.back() != connection.link.lock())
    released_.push_back(connection.link.lock());
}

void ExploreAgent::open_gates(const Connection& connection) {
  const std::uint64_t first_held =
      connection.held.empty() ? connection.unfinished : connection.held.front().id;
  connection.link.lock()
      ->outbox(Direction::Upstream)
      .release(gate_, first_held == 0 ? UINT64_MAX : first_held - 1);
}

/// Later, since the link may be in the middle of a read.
void ExploreAgent::cut(const Connection& connection) {
  asio::post(io_, [link = connection.link.lock()] {
    link->advance();
    link->drop();
  });
}

void ExploreAgent::advance_released() {
  for (const std::shared_ptr<Link>& link : std::exchange(released_, {})) link->advance();
}

void ExploreAgent::let_go() {
  directed_ = false;
  for (const auto& [id, connection] : connections_) {
    released_.push_back(connection.link.lock());
    for (const Direction direction : both_directions)
      released_.back()->outbox(direction).release(gate_, UINT64_MAX);
  }
  advance_released();
}

}  // namespace reproof::relay
