#include "runner/supervisor/channel.hpp"
#include "support/error.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace reproof {
namespace {

/// The first part of a message: its length, with room for a descriptor.
struct Header {
  Header() = default;
  Header(const Header&) = delete;
  Header& operator=(const Header&) = delete;

  std::uint64_t length = 0;
  iovec part{.iov_base = &length, .iov_len = sizeof length};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

template <class Call>
ssize_t retrying(Call call) {
  ssize_t count = call();
  while (count < 0 && errno == EINTR) count = call();
  return count;
}

bool send_header(int socket, std::uint64_t length, int attached) {
  Header header;
  header.length = length;
  if (attached >= 0) {
    cmsghdr* rights = CMSG_FIRSTHDR(&header.message);
    rights->cmsg_len = CMSG_LEN(sizeof attached);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &attached, sizeof attached);
  } else {
    header.message.msg_controllen = 0;
  }
  return retrying([&] { return ::sendmsg(socket, &header.message, MSG_NOSIGNAL); }) == sizeof header.length;
}

}  // namespace

SocketPair make_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("cannot create a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool send_descriptor(int socket, int attached) { return send_header(socket, 0, attached); }

bool Channel::send(const FieldWriter& fields, int attached) {
  if (!send_header(fd(), fields.bytes().size(), attached)) return false;
  for (std::string_view left = fields.bytes(); !left.empty();) {
    const ssize_t count = retrying([&] { return ::send(fd(), left.data(), left.size(), MSG_NOSIGNAL); });
    if (count < 0) return false;
    left.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

std::optional<Message> Channel::receive() {
  Header header;
  if (retrying([&] { return ::recvmsg(fd(), &header.message, MSG_CMSG_CLOEXEC); }) != sizeof header.length) {
    return std::nullopt;
  }
  int raw = -1;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header.message))
    std::memcpy(&raw, CMSG_DATA(rights), sizeof raw);
  Descriptor attached(raw);

  std::string bytes(header.length, '\0');
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t count =
        retrying([&] { return ::recv(fd(), bytes.data() + filled, bytes.size() - filled, 0); });
    if (count <= 0) return std::nullopt;
    filled += static_cast<size_t>(count);
  }
  return Message{FieldReader(std::move(bytes)), std::move(attached)};
}

}  // namespace reproof
