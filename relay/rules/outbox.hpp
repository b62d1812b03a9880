#pragma once

#include <deque>
#include <vector>

#include "relay/offer.hpp"
#include "relay/rules/byte_queue.hpp"
#include "relay/rules/rule_set.hpp"

namespace reproof::relay {

/// One direction's bytes that have passed the rules and are not sent yet, and the gates that hold them back.
class Outbox {
 public:
  static constexpr size_t capacity = size_t{16} << 20;
  /// A gate takes more memory than a tiny frame does.
  static constexpr size_t max_gates = size_t{1} << 20;

  struct Gate {
    /// The rule that holds or delays; none once it has let go.
    const Window* window = nullptr;
    /// The frame behind the gate; or, if what is there begins no frame, the last frame before it.
    std::uint64_t sequence = 0;
    bool begins_frame = true;
    Time opens = never;
    std::uint64_t position = 0;
  };

  /// Nothing can follow an ending.
  void push(std::string_view bytes) {
    if (ending_ == StreamEnd::None) bytes_.push(bytes);
  }
  /// The gate stands before the bytes that are pushed next.
  void push_gate(Gate gate);
  /// The first ending stands.
  void end(StreamEnd ending);

  /// Everything up to the first shut gate.
  Offer offer(Moment& moment);
  [[nodiscard]] std::string_view unsent(std::uint64_t up_to) const {
    return bytes_.view().substr(0, up_to - sent_);
  }
  void consume(size_t count);

  [[nodiscard]] std::uint64_t sent() const { return sent_; }
  [[nodiscard]] size_t size() const { return bytes_.size(); }
  [[nodiscard]] size_t memory() const { return bytes_.size() + gates_.size() * sizeof(Gate); }
  [[nodiscard]] bool has_gates() const { return !gates_.empty(); }
  [[nodiscard]] bool full() const { return bytes_.size() >= capacity || gates_.size() >= max_gates; }
  [[nodiscard]] StreamEnd ending() const { return ending_; }

  /// Appends the sequence numbers of the frames that `window` holds.
  void list_held(const Window& window, std::vector<std::uint64_t>& sequences) const;
  /// Opens the window's gates up to and including that sequence number.
  void release(const Window& window, std::uint64_t through);

 private:
  ByteQueue bytes_;
  std::uint64_t sent_ = 0;
  std::deque<Gate> gates_;
  StreamEnd ending_ = StreamEnd::None;
};

}  // namespace reproof::relay
