#pragma once

#include <cstdint>

namespace reproof::relay {

enum class StreamEnd {
  None,
  /// This direction ends; the other goes on.
  HalfClose,
  Close,
  Reset,
};

/// How much of a stream may be sent. The bytes stay in one queue while rules and toxics each narrow the
/// offer, so adding or removing any of them loses nothing.
struct Offer {
  /// Counted from the start of the stream.
  std::uint64_t position = 0;
  /// What follows once all before `position` is sent.
  StreamEnd ending = StreamEnd::None;
  /// The bytes are to be thrown away instead.
  bool discard = false;

  /// An offer that holds bytes back holds the ending back too.
  [[nodiscard]] Offer up_to(std::uint64_t limit) const {
    return limit >= position ? *this : Offer{limit, StreamEnd::None, discard};
  }
};

}  // namespace reproof::relay
