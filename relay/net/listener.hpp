#pragma once

#include <functional>
#include <memory>

#include "relay/address.hpp"
#include "relay/net/asio.hpp"

namespace reproof::relay {

/// Accepts connections for as long as it lives.
class Listener {
 public:
  /// Throws Conflict if the address cannot be bound.
  Listener(Loop& loop, const Address& address, std::function<void(Socket)> on_accept);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  /// With the real port.
  [[nodiscard]] Address address() const;

  /// Accepts the connections that wait now. False if that failed, as it does when descriptors run out.
  bool accept_waiting();

 private:
  void watch();

  asio::io_context& io_;
  Tcp::acceptor acceptor_;
  asio::steady_timer retry_;
  std::function<void(Socket)> on_accept_;
  /// A wait that completed just before destruction still runs its handler, which looks here first.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

/// No delay for small writes, no blocking, and no inheritance by child processes.
void prepare(Socket& socket);

}  // namespace reproof::relay
