#pragma once
// Drives one framer directly, and says in words how it cuts.

#include <string>
#include <vector>

#include "relay/tests/samples.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

namespace reproof::relay::test {

/// Each call adds bytes to a direction and lists the cuts, as in "PUT /a, +3, wait": a frame, three bytes of
/// its body, and too few bytes to tell. "?" is an unknown subject, "@" opens an advertised address, and "!"
/// opens the reason why framing ends.
class Cutter {
 public:
  explicit Cutter(Protocol protocol) : framer_(make_framer(protocol)) {}

  std::string up(std::string_view bytes) { return feed(Direction::Upstream, bytes); }
  std::string down(std::string_view bytes) { return feed(Direction::Downstream, bytes); }
  void drop_last_request() { framer_->expect_replies(0); }

 private:
  static std::string words_for(const FrameCut& cut) {
    if (cut.kind == FrameCut::Kind::Incomplete) return "wait";
    if (cut.kind == FrameCut::Kind::Unframeable) return "!" + std::string(cut.note);
    if (cut.kind == FrameCut::Kind::Body) return "+" + std::to_string(cut.size);
    std::string words(cut.verb);
    if (!cut.subject.empty()) words.append(" ").append(cut.subject.substr(0, 20));
    if (cut.subject_unknown) words += " ?";
    if (!cut.note.empty()) words.append(" @").append(cut.note);
    return words;
  }

  std::string feed(Direction direction, std::string_view bytes) {
    std::string& pending = pending_[direction];
    if (!pending.empty()) bytes = pending.append(bytes);
    std::vector<std::string> cuts;
    while (!bytes.empty()) {
      const FrameCut cut = framer_->cut(direction, bytes);
      cuts.push_back(words_for(cut));
      if (cut.kind == FrameCut::Kind::Incomplete || cut.kind == FrameCut::Kind::Unframeable) break;
      if (cut.size == 0 || cut.size > bytes.size()) FAIL("a cut of " << cut.size << " in " << bytes.size());
      bytes.remove_prefix(cut.size);
    }
    pending = std::string(bytes);
    return join(cuts, ", ");
  }

  std::unique_ptr<Framer> framer_;
  PerDirection<std::string> pending_;
};

/// No part of `frame` is a cut, whatever lies in memory behind it, and the whole of it is one.
inline void check_waits_for_whole(Protocol protocol, Direction direction, const std::string& frame) {
  for (size_t size = 1; size <= frame.size(); ++size) {
    for (const char beyond : {'\0', '\xff'}) {
      const std::string memory = frame.substr(0, size) + std::string(32, beyond);
      const FrameCut cut = make_framer(protocol)->cut(direction, std::string_view(memory).substr(0, size));
      CAPTURE(frame, size);
      REQUIRE(cut.kind == (size < frame.size() ? FrameCut::Kind::Incomplete : FrameCut::Kind::Frame));
    }
  }
}

}  // namespace reproof::relay::test
