#include "relay/tests/sockets.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>

#include "support/error.hpp"

namespace reproof::relay::test {
namespace {

template <typename Value>
void set_option(const Descriptor& socket, int level, int name, const Value& value) {
  if (::setsockopt(socket.get(), level, name, &value, sizeof value) != 0) throw_errno("setsockopt");
}

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

Descriptor tcp_socket() { return Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

}  // namespace

Peer::Peer(Descriptor socket) : socket_(std::move(socket)) {
  const timeval limit{.tv_sec = test_limit.count()};
  set_option(socket_, SOL_SOCKET, SO_RCVTIMEO, limit);
  set_option(socket_, SOL_SOCKET, SO_SNDTIMEO, limit);
  set_option(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
}

Peer Peer::connect(std::uint16_t port) {
  Descriptor socket = tcp_socket();
  const sockaddr_in address = loopback(port);
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw_errno("connect");
  }
  return Peer(std::move(socket));
}

void Peer::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) throw_errno("send");
    bytes.remove_prefix(static_cast<size_t>(sent));
  }
}

std::string Peer::receive(size_t size) {
  std::string bytes;
  std::string buffer(std::min<size_t>(size, 65536), '\0');
  while (bytes.size() < size) {
    const ssize_t got = ::recv(socket_.get(), buffer.data(), std::min(buffer.size(), size - bytes.size()), 0);
    if (got < 0) throw_errno("receive");
    if (got == 0) break;
    bytes.append(buffer, 0, static_cast<size_t>(got));
  }
  return bytes;
}

bool Peer::is_silent() { return !wait_readable(socket_.get(), std::chrono::milliseconds(50)); }

bool Peer::ends_in_reset() {
  char byte = 0;
  ssize_t got = 1;
  while (got > 0) got = ::recv(socket_.get(), &byte, 1, 0);
  return got < 0 && errno == ECONNRESET;
}

void Peer::half_close() { ::shutdown(socket_.get(), SHUT_WR); }

void Peer::reset() {
  set_option(socket_, SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
  close();
}

Server::Server() : socket_(tcp_socket()) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket_.get(), generic, size) != 0 || ::listen(socket_.get(), SOMAXCONN) != 0 ||
      ::getsockname(socket_.get(), generic, &size) != 0) {
    throw_errno("listen");
  }
  port_ = ntohs(address.sin_port);
}

Peer Server::accept() {
  if (!wait_readable(socket_.get(), test_limit)) throw Error("no connection arrived");
  return Peer(Descriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
}

}  // namespace reproof::relay::test
