#pragma once
// How relays, in any process, talk to the director of a run: lines over a Unix socket, or in memory.

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <boost/asio/local/stream_protocol.hpp>

#include "relay/explore/request.hpp"
#include "relay/net/asio.hpp"
#include "support/descriptor.hpp"

namespace reproof::relay {

using Local = asio::local::stream_protocol;

/// The director's socket in `folder`, by a path that is short however long the folder's is.
class DirectorAddress {
 public:
  explicit DirectorAddress(const std::filesystem::path& folder);

  /// Valid while this lives.
  [[nodiscard]] Local::endpoint endpoint() const;

 private:
  Descriptor folder_;
};

/// A relay says `request ID CONNECTION …`, `answered ID`, `closed CONNECTION` or `blind WHY`, and the
/// director `ID FAULT`. Sending never blocks, since both ends may be on one thread.
class ExploreChannel : public std::enable_shared_from_this<ExploreChannel> {
 public:
  struct Handlers {
    std::function<void(std::string_view)> on_line;
    /// After the lines of each read.
    std::function<void()> on_pause;
    std::function<void()> on_end;
  };

  explicit ExploreChannel(Local::socket socket);
  /// Throws if no director listens in `folder`.
  static std::shared_ptr<ExploreChannel> connect(asio::io_context& io, const std::filesystem::path& folder);
  /// Both ends for one thread, on which a line costs no system call.
  static std::array<std::shared_ptr<ExploreChannel>, 2> pair(asio::io_context& io);

  void start(Handlers handlers);
  void send(std::string_view line);
  /// No handler is called afterwards.
  void close();

 private:
  void read();
  void write();
  void receive(std::string_view bytes);
  void hand_over();

  /// Closed in a pair, which has `peer_`.
  Local::socket socket_;
  std::weak_ptr<ExploreChannel> peer_;
  /// The peer is about to take `unsent_`.
  bool is_awaited_ = false;
  Handlers handlers_;
  std::array<char, 16 * 1024> buffer_{};
  std::string received_;
  std::string unsent_;
  bool awaits_room_ = false;
};

std::string encode_request(const explore::Request& request);
explore::Request decode_request(std::string_view words);

/// Removes the next word from `words`. 0 unless it is a number.
std::uint64_t take_number(std::string_view& words);

}  // namespace reproof::relay
