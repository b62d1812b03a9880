#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "relay/frame.hpp"

namespace reproof::relay {

/// A frame is buffered whole, so a larger one cannot be framed. An HTTP body is not buffered, and has no
/// limit.
inline constexpr size_t max_frame_size = size_t{16} << 20;

/// What lies at the front of a stream. Its views last until the framer's next call.
struct FrameCut {
  enum class Kind : std::uint8_t {
    /// Too few bytes to tell.
    Incomplete,
    /// A frame, or the head of one that `continues`.
    Frame,
    /// More of the frame before.
    Body,
    /// Neither this nor anything after it can be framed.
    Unframeable,
  };

  Kind kind = Kind::Incomplete;
  bool continues = false;
  /// A one-letter spelling of the verb, which a rule may use; or 0.
  char letter = 0;
  /// The frame has a subject, but the framer cannot tell which.
  bool subject_unknown = false;
  size_t size = 0;
  std::string_view verb;
  std::string_view subject;
  std::uint64_t exchange = 0;
  /// For a frame, any addresses in it by which a client could bypass the relay. If unframeable, why.
  std::string_view note;

  static FrameCut unframeable(std::string_view why) { return {.kind = Kind::Unframeable, .note = why}; }
  static FrameCut too_large() { return unframeable("a frame is larger than 16 MiB"); }
};

// GCC clears a larger one with `rep stos`, which costs a sixth of the time that framing a small command
// takes.
static_assert(sizeof(FrameCut) <= 80);

/// Cuts both directions of one connection into frames. It does no I/O, and where it cuts does not depend on
/// how the bytes were split on their way.
class Framer {
 public:
  virtual ~Framer() = default;

  /// `bytes` is not empty and starts where the direction's last cut ended. After an incomplete cut, it is the
  /// same bytes with more behind them.
  virtual FrameCut cut(Direction direction, std::string_view bytes) = 0;

  /// The stream ended after `bytes`, which were an incomplete cut.
  virtual FrameCut cut_last(std::string_view /*bytes*/) {
    return FrameCut::unframeable("the stream ended inside a frame");
  }

  /// The request just cut reaches the server `copies` times, not once, and gets as many replies.
  virtual void expect_replies(size_t /*copies*/) {}

  /// True if replies cannot be understood without their requests.
  [[nodiscard]] virtual bool pairs_replies() const { return false; }
};

std::unique_ptr<Framer> make_framer(Protocol protocol);

// One file defines each.
std::unique_ptr<Framer> make_http_framer();
std::unique_ptr<Framer> make_lines_framer();
std::unique_ptr<Framer> make_mongodb_framer();
std::unique_ptr<Framer> make_nats_framer();
std::unique_ptr<Framer> make_postgres_framer();
std::unique_ptr<Framer> make_raw_framer();
std::unique_ptr<Framer> make_redis_framer();

}  // namespace reproof::relay
