// Usage: notifier PORT USER...
// Asks the mail server on a loopback port to notify each user once.

#include <arpa/inet.h>
#include <sys/socket.h>

#include <cstdint>
#include <cstdio>
#include <set>
#include <string>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(std::stoi(argv[1])));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int server = ::socket(AF_INET, SOCK_STREAM, 0);
  if (server < 0 || ::connect(server, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    std::perror("notifier: cannot reach the mail server");
    return 1;
  }

  std::set<std::string> notified;
  for (int i = 2; i < argc; ++i) {
    if (!notified.insert(argv[i]).second) continue;
    if (::dprintf(server, "NOTIFY %s\n", argv[i]) < 0) return 1;
  }
  return ::dprintf(server, "QUIT\n") < 0 ? 1 : 0;
}
