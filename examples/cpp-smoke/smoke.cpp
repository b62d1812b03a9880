#include <arpa/inet.h>
#include <sys/socket.h>

#include <stdexcept>
#include <string>

#include "relay/relay.hpp"
#include "smoke/window.hpp"

using namespace reproof;
using namespace reproof::smoke;

namespace {

/// The notifier reads no reply, so a listening socket is server enough. Returns its HOST:PORT.
std::string start_mail_server() {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* name = reinterpret_cast<sockaddr*>(&address);
  const int server = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (server < 0 || ::bind(server, name, size) != 0 || ::listen(server, 1) != 0 ||
      ::getsockname(server, name, &size) != 0) {
    throw std::runtime_error("cannot listen on loopback");
  }
  return "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
}

}  // namespace

int main() {
  Checks checks("notifier smoke");
  checks.scenario("A user is listed twice", [&] {
    relay::Relay proxy({.name = "mail", .protocol = relay::Protocol::Lines, .upstream = start_mail_server()});
    Window notices(proxy, {.name = "notices", .verb = "NOTIFY"});
    const Window quit(proxy, {.name = "quit", .verb = "QUIT"});

    Child notifier({.argv = {sibling_program("notifier"), std::to_string(proxy.port()), "u1", "u2", "u1"}});
    if (!quit.wait_for(1)) throw std::runtime_error("no QUIT crossed the relay: " + notifier.describe());

    checks.check("each user is notified once",
                 Expect().equal("the number of notices", notices.close().matched, 2U));
  });
  return checks.finish();
}
