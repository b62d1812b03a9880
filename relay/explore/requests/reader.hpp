#pragma once
// From one connection's frames to the requests that a schedule orders.

#include <memory>
#include <optional>

#include "relay/explore/request.hpp"
#include "relay/protocols/framer.hpp"

namespace reproof::explore {

/// What a client's frame means. Handshakes, pings and the like mean nothing, and pass freely.
struct ClientFrame {
  /// It is the first frame of a request, or the last; most are both.
  bool opens = false;
  bool closes = false;
  /// With the last frame. It passes freely if its footprint is empty.
  Request request;
  /// Its reply has the same.
  std::uint64_t ticket = 0;
};

struct ServerFrame {
  /// 0 answers every request that has no ticket.
  std::uint64_t ticket = 0;
  /// The server has done all that the request asked.
  bool is_last = true;
  /// But it may read on while it sends the body, whose last piece is a frame here.
  bool body_follows = false;
};

class RequestReader {
 public:
  virtual ~RequestReader() = default;

  virtual ClientFrame from_client(const relay::FrameCut& frame, std::string_view bytes) = 0;
  /// Nothing if it answers no request.
  virtual std::optional<ServerFrame> from_server(const relay::FrameCut& frame, std::string_view /*bytes*/) {
    return ServerFrame{frame.exchange};
  }
};

/// Null for `raw`, which has no requests.
std::unique_ptr<RequestReader> make_request_reader(relay::Protocol protocol);

/// A request of one frame, whose `content` is all that does not change with the connection.
ClientFrame single_frame(relay::Protocol protocol, const relay::FrameCut& frame, std::string_view content,
                         Footprint footprint);

/// Any text as a request's: on one line, and bounded.
std::string request_text(std::string_view text);
std::uint8_t mark_of(std::uint64_t hash);

// One file defines each.
std::unique_ptr<RequestReader> make_mongodb_reader();
std::unique_ptr<RequestReader> make_nats_reader();
std::unique_ptr<RequestReader> make_postgres_reader();
std::unique_ptr<RequestReader> make_redis_reader();

}  // namespace reproof::explore
