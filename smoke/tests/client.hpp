#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <string>

#include "smoke/wait.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace reproof::smoke {

/// A bare TCP client of a loopback port.
class Client {
 public:
  explicit Client(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    connected_ = ::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  }

  [[nodiscard]] bool connected() const { return connected_; }
  [[nodiscard]] bool send(std::string_view bytes) const { return write_all(socket_.get(), bytes); }

  /// Reads up to the end of `text`; false if the stream ends or stalls first.
  [[nodiscard]] bool receives(std::string_view text) const {
    std::string received;
    for (char byte = 0; !received.ends_with(text); received += byte) {
      if (!wait_readable(socket_.get(), patience) || ::read(socket_.get(), &byte, 1) != 1) return false;
    }
    return true;
  }

 private:
  Descriptor socket_;
  bool connected_;
};

}  // namespace reproof::smoke
