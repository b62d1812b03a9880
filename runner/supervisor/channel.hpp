#pragma once

#include <optional>
#include <string>

#include "support/descriptor.hpp"
#include "support/field_codec.hpp"

namespace reproof {

/// What the runner asks of a supervisor. Each but `Cancel` gets one reply.
enum class Request {
  Run,
  Cancel,
  Enter,
  Leave,
  ChangeRules,
  Protect,
  Write,
  SetMtime,
  Remove,
  Read,
  HoldLock,
  Guard,
  Goodbye
};

struct Message {
  FieldReader fields;
  Descriptor attached;
};

struct SocketPair {
  Descriptor ours;
  Descriptor theirs;
};

SocketPair make_socket_pair();

/// Sends a message with no fields. It is safe between fork and exec.
bool send_descriptor(int socket, int attached);

/// Whole messages over a Unix socket, each with at most one descriptor.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// False if the peer is gone.
  bool send(const FieldWriter& fields, int attached = -1);
  /// Nothing if the peer is gone.
  std::optional<Message> receive();

  [[nodiscard]] int fd() const { return socket_.get(); }
  void close() { socket_.close(); }

 private:
  Descriptor socket_;
};

}  // namespace reproof
