#include "relay/tests/replay.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace reproof::relay::test {

std::string bytes_of(const Script& script, Direction direction) {
  std::string bytes;
  for (const Turn& turn : script) {
    if (turn.direction == direction) bytes += turn.bytes;
  }
  return bytes;
}

Outcome replay(Protocol protocol, const Script& script, const Playback& playback) {
  RuleSet rules(protocol, std::nullopt);
  rules.arm({.name = "observer", .keep = SIZE_MAX});
  for (const Rule& rule : playback.rules) rules.arm(rule);
  Conversation conversation(1, protocol, rules);
  Outcome outcome;
  Time now;
  const auto send = [&](Direction direction) {
    Moment moment{now};
    const Offer offer = conversation.offer(direction, moment);
    const std::string_view bytes = conversation.outbox(direction).unsent(offer.position);
    (direction == Direction::Upstream ? outcome.upstream : outcome.downstream) += bytes;
    conversation.outbox(direction).consume(bytes.size());
  };

  for (const Turn& turn : script) {
    for (std::string_view rest = turn.bytes; !rest.empty();) {
      const std::string_view part = rest.substr(0, playback.read_size ? playback.read_size() : rest.size());
      // A block of its own, so that AddressSanitizer sees a read past its end.
      const std::vector<char> block(part.begin(), part.end());
      conversation.receive(turn.direction, {block.data(), block.size()}, now);
      rest.remove_prefix(part.size());
      now += playback.pause;
      send(turn.direction);
    }
  }
  for (const Direction direction : {Direction::Upstream, Direction::Downstream}) {
    conversation.receive_end(direction, now);
    for (const Window& window : rules.windows()) conversation.outbox(direction).release(window, UINT64_MAX);
    send(direction);
  }

  const Window& observer = rules.window("observer");
  for (const Frame& frame : observer.kept) {
    const char* arrow = frame.direction == Direction::Upstream ? ">" : "<";
    outcome.frames.emplace_back(trim(fmt::format("{} {} {}", arrow, frame.verb, frame.subject)));
    outcome.details.push_back(fmt::format("{} {} {}", frame.size, name_of(frame.fate), frame.exchange));
  }
  outcome.unframed = !observer.unreliable.empty();
  if (playback.warnings != nullptr) *playback.warnings = rules.warnings();
  return outcome;
}

std::string fault_of_split(Protocol protocol, const Script& script, const std::vector<size_t>& sizes,
                           Action action) {
  Playback playback{
      .rules = {{.name = "rule", .action = action, .limit = 3, .delay = std::chrono::seconds(2)}}};
  const Outcome whole = replay(protocol, script, playback);
  size_t reads = 0;
  playback.read_size = [&] { return sizes[reads++ % sizes.size()]; };
  // Long enough that the start of a frame is sometimes forwarded before its end arrives.
  playback.pause = Conversation::partial_frame_wait / 3;
  const Outcome split = replay(protocol, script, playback);

  const bool keeps_bytes = action == Action::Count || action == Action::Hold || action == Action::Delay;
  if (keeps_bytes && (split.upstream != bytes_of(script, Direction::Upstream) ||
                      split.downstream != bytes_of(script, Direction::Downstream))) {
    return "the bytes out are not the bytes in";
  }
  // A raw frame is one read, by definition.
  if (protocol == Protocol::Raw) return "";
  if (split.frames != whole.frames || split.details != whole.details) return "the frames differ";
  return split == whole ? "" : "the bytes out or the flag differ";
}

}  // namespace reproof::relay::test
