#include "relay/net/listener.hpp"

#include <fcntl.h>

#include "relay/errors.hpp"

namespace reproof::relay {
namespace {

/// IPv4 if the name has such an address, since more clients try that.
Tcp::endpoint resolve(asio::io_context& io, const Address& address) {
  ErrorCode error;
  const auto found = Tcp::resolver(io).resolve(address.host, std::to_string(address.port),
                                               Tcp::resolver::numeric_service, error);
  if (error) throw Error("cannot resolve " + address.host + ": " + error.message());
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint();
  }
  return found.begin()->endpoint();
}

}  // namespace

Listener::Listener(Loop& loop, const Address& address, std::function<void(Socket)> on_accept)
    : io_(loop.context().io), acceptor_(io_), retry_(io_), on_accept_(std::move(on_accept)) {
  const Tcp::endpoint endpoint = resolve(io_, address);
  try {
    acceptor_.open(endpoint.protocol());
    ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    acceptor_.set_option(Tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint);
    acceptor_.listen();
    acceptor_.non_blocking(true);
  } catch (const boost::system::system_error& error) {
    throw Conflict("cannot listen on " + address.text() + ": " + error.code().message());
  }
  watch();
}

Address Listener::address() const {
  const Tcp::endpoint endpoint = acceptor_.local_endpoint();
  return {endpoint.address().to_string(), endpoint.port()};
}

bool Listener::accept_waiting() {
  // The bound keeps a flood of clients from starving those that are connected.
  for (int n = 0; n < SOMAXCONN; ++n) {
    ErrorCode error;
    Socket socket = acceptor_.accept(io_, error);
    if (error) return error == asio::error::would_block || error == asio::error::connection_aborted;
    prepare(socket);
    on_accept_(std::move(socket));
  }
  return true;
}

void Listener::watch() {
  const std::weak_ptr alive(alive_);
  acceptor_.async_wait(Tcp::acceptor::wait_read, [this, alive](ErrorCode) {
    if (alive.expired()) return;
    if (accept_waiting()) return watch();
    retry_.expires_after(std::chrono::milliseconds(50));
    retry_.async_wait([this, alive](ErrorCode) {
      if (!alive.expired()) watch();
    });
  });
}

void prepare(Socket& socket) {
  ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
  // These fail only on a socket that is dead already, which its first read reports.
  ErrorCode ignored;
  std::ignore = socket.set_option(Tcp::no_delay(true), ignored);
  std::ignore = socket.non_blocking(true, ignored);
}

}  // namespace reproof::relay
