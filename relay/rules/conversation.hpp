#pragma once

#include <memory>
#include <string>

#include "relay/rules/outbox.hpp"
#include "relay/scanning.hpp"

namespace reproof::relay {

/// Sees each frame that the rules let through, and the last piece of a reply's body.
class FrameWatcher {
 public:
  /// Returns a window for which the frame must wait, or null.
  virtual const Window* watch(const Arrival& arrival, const FrameCut& frame, std::string_view bytes,
                              std::uint64_t sequence, bool explored) = 0;

 protected:
  ~FrameWatcher() = default;
};

/// One connection without its sockets: bytes go in, are framed and judged, and wait in an outbox.
class Conversation {
 public:
  /// How long the start of a frame waits for the rest, when no rule could act on it. The wait lets a rule
  /// that is armed meanwhile have the whole frame; its end lets a prompt without a line end through.
  static constexpr std::chrono::milliseconds partial_frame_wait{500};

  Conversation(std::uint64_t id, Protocol protocol, RuleSet& rules);

  void set_watcher(FrameWatcher* watcher) { watcher_ = watcher; }

  void receive(Direction direction, std::string_view bytes, Time now);
  /// The sender has closed its side, or has reset the connection.
  void receive_end(Direction direction, Time now, StreamEnd ending = StreamEnd::HalfClose);

  /// What may be sent from `outbox(direction)` by now.
  Offer offer(Direction direction, Moment& moment);
  Outbox& outbox(Direction direction) { return sides_[direction].outbox; }
  /// How much of a frame waits for the rest.
  [[nodiscard]] size_t partial_size(Direction direction) const { return sides_[direction].partial.size(); }

 private:
  /// A frame whose body is still arriving.
  struct OpenFrame {
    std::uint64_t sequence = 0;
    size_t copies = 1;
    /// All of it so far, if it is to be sent again.
    std::string bytes;
  };

  struct Side {
    Outbox outbox;
    /// The start of a frame, when that began to arrive, and how much of it is in the outbox already.
    ByteQueue partial;
    Time partial_since;
    size_t forwarded = 0;
    std::optional<OpenFrame> open;
    /// Why the stream is no longer framed; empty while it is.
    std::string unframed;

    [[nodiscard]] Passage passage() const {
      return outbox.ending() != StreamEnd::None ? Passage::Lost
             : forwarded > 0                    ? Passage::Begun
                                                : Passage::Open;
    }
    /// Puts in the outbox what of `bytes` is not there already.
    void forward(std::string_view bytes);
  };

  size_t take_frames(const Arrival& arrival, std::string_view bytes);
  void take_frame(const Arrival& arrival, const FrameCut& cut, std::string_view bytes,
                  const FrameDecision& decision);
  void take_body(const Arrival& arrival, const FrameCut& cut, std::string_view bytes);
  void take_unframed(const Arrival& arrival, std::string_view bytes);
  void lose_framing(Direction direction, std::string_view why);
  void stop_at_stalls(Direction direction);
  void forward_loose(Direction direction, std::string_view bytes);

  std::uint64_t id_;
  std::unique_ptr<Framer> framer_;
  RuleSet& rules_;
  FrameWatcher* watcher_ = nullptr;
  PerDirection<Side> sides_;
};

}  // namespace reproof::relay
