#pragma once
// Blocking loopback sockets that play client and server. No call waits for more than `test_limit`.

#include <chrono>
#include <cstdint>
#include <string>

#include "support/descriptor.hpp"

namespace reproof::relay::test {

inline constexpr std::chrono::seconds test_limit{60};

class Peer {
 public:
  explicit Peer(Descriptor socket);
  /// Throws if nothing listens there.
  static Peer connect(std::uint16_t port);

  void send(std::string_view bytes);
  /// Fewer only at the end of the stream.
  std::string receive(size_t size);
  std::string receive_all() { return receive(std::string::npos); }
  /// True if nothing arrives for a moment. On a slow machine that proves less, but cannot fail wrongly.
  bool is_silent();
  /// Reads to the end, and tells if that was a reset.
  bool ends_in_reset();
  void half_close();
  void reset();
  void close() { socket_.close(); }

 private:
  Descriptor socket_;
};

class Server {
 public:
  Server();

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  Peer accept();

 private:
  Descriptor socket_;
  std::uint16_t port_ = 0;
};

/// Both ends of one connection through a relay.
struct Ends {
  Ends(std::uint16_t relay_port, Server& upstream)
      : client(Peer::connect(relay_port)), server(upstream.accept()) {}

  Peer client;
  Peer server;
};

}  // namespace reproof::relay::test
