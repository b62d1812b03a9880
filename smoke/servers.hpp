#pragma once
// Real servers on free loopback ports. Each is ready once constructed, and leaves nothing behind.

#include <cstdint>
#include <string>

#include "smoke/child.hpp"
#include "smoke/janitor.hpp"

namespace reproof::smoke {

class Server {
 public:
  [[nodiscard]] std::uint16_t port() const { return port_; }
  /// "127.0.0.1:PORT".
  [[nodiscard]] std::string address() const;
  [[nodiscard]] Child& process() { return child_; }

 protected:
  struct Recipe {
    Command (*command)(const std::filesystem::path& data);
    /// Text of the log line in which the port follows `before_port`.
    const char* listening;
    const char* before_port;
    const char* ready;
  };
  explicit Server(const Recipe& recipe);

 private:
  Scratch data_{"server"};
  Child child_;
  std::uint16_t port_;
};

/// With JetStream.
class NatsServer : public Server {
 public:
  NatsServer();

  [[nodiscard]] std::string url() const { return url_at(port()); }
  /// For a relay's port.
  static std::string url_at(std::uint16_t port);
};

/// A standalone MongoDB.
class Mongod : public Server {
 public:
  Mongod();

  /// Whether mongod is on PATH or where scripts/setup puts it. If not, prints "not run" and how to install
  /// it, or throws that when REPROOF_REQUIRE_ALL=1.
  [[nodiscard]] static bool available();

  [[nodiscard]] std::string url() const { return url_at(port()); }
  /// For a relay's port. The client connects directly and retries nothing, so one call is one frame.
  static std::string url_at(std::uint16_t port);
};

}  // namespace reproof::smoke
