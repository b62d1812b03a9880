#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "relay/protocols/framer.hpp"
#include "relay/recording/timeline_file.hpp"
#include "relay/recording/wire_tally.hpp"
#include "relay/rule.hpp"
#include "relay/rules/pattern.hpp"
#include "relay/timing.hpp"

namespace reproof::relay {

/// An armed rule, and what it has seen.
struct Window {
  Rule rule;
  Pattern verb{rule.verb};
  Pattern subject{rule.subject};
  /// The verb pattern is in upper case, and stands for Redis's `reply` too.
  bool matches_reply = false;
  std::uint64_t matched = 0;
  /// The frames that it acted on.
  std::uint64_t acted = 0;
  /// The proxy's count of frames when it was armed.
  std::uint64_t opened_at = 0;
  /// Why `matched` cannot be trusted; empty if it can.
  std::string unreliable;
  std::vector<Frame> kept;
  size_t kept_bytes = 0;
  std::optional<WireWriter::WindowId> wire;

  [[nodiscard]] bool covers(Direction direction) const {
    return !rule.direction || rule.direction == direction;
  }
  [[nodiscard]] bool can_act() const {
    return rule.action != Action::Count && rule.action != Action::Explore &&
           (!rule.limit || acted < *rule.limit);
  }
};

/// Where and when bytes arrived.
struct Arrival {
  std::uint64_t connection = 0;
  Direction direction = Direction::Upstream;
  Time time;
};

/// How far a frame can still be acted on.
enum class Passage {
  Open,
  /// Its first bytes have been forwarded already.
  Begun,
  /// Its connection closes ahead of it, so it is only counted.
  Lost,
};

/// What is to be done with one frame.
struct FrameDecision {
  Fate fate = Fate::Forwarded;
  /// How often it is sent.
  size_t copies = 1;
  /// The rules that hold or delay it.
  std::vector<const Window*> waits_for;
  /// An `explore` rule matches it.
  bool explored = false;
};

/// One proxy's rules and records. It decides each frame's fate, and does no I/O but the wire files.
class RuleSet {
 public:
  static constexpr size_t recent_capacity = 1024;

  RuleSet(Protocol protocol, std::optional<WireWriter> wire, std::optional<TimelineWriter> timeline = {});

  /// Here and below, `now` is only for the timeline.
  void arm(Rule rule, Time now = {});
  /// Throws NotFound.
  [[nodiscard]] const Window& window(const std::string& name) const;
  [[nodiscard]] const Window* find(const std::string& name) const;
  [[nodiscard]] const std::list<Window>& windows() const { return windows_; }
  /// No stream may still wait for the window.
  void disarm(const Window& window, Time now = {});

  /// Counts a frame and decides its fate. The decision lasts until the next call.
  const FrameDecision& judge(const Arrival& arrival, const FrameCut& frame, std::string_view bytes,
                             Passage passage);

  /// Addresses that a server may advertise with no harm, since they lead to the relay; or `*` for all.
  void set_harmless_addresses(std::vector<std::string> addresses) { harmless_ = std::move(addresses); }

  /// The sequence number of the last frame judged.
  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  /// True if some rule may do more than count in that direction.
  [[nodiscard]] bool intercepts(Direction direction) const;
  /// The rules that hold every frame in that direction, and so also hold bytes that begin no frame.
  [[nodiscard]] std::vector<const Window*> stalls(Direction direction) const;

  /// Bytes passed that the open windows could not count or act on.
  void note_unframed(const Arrival& arrival, std::string_view why);
  /// Frames may have been sent that no open window will see in time.
  void note_uncounted(const std::string& fault, std::optional<Direction> direction = {});
  /// A buffer is full, so the open windows count late.
  void note_paused();
  void note_body(std::uint64_t sequence, size_t size);
  void note_released(std::uint64_t sequence, Time now = {});
  void warn(const std::string& warning);

  /// Writes the wire files. Call it before the bytes that were counted are forwarded.
  void flush();

  [[nodiscard]] std::vector<Frame> recent_frames() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  /// A Frame that is cheap to write, since one is written for every frame.
  struct Record {
    static constexpr size_t max_verb = 64;
    static constexpr size_t max_subject = 256;

    Arrival arrival;
    std::uint64_t size = 0;
    std::uint64_t exchange = 0;
    Fate fate = Fate::Forwarded;
    std::uint16_t verb_size = 0;
    std::uint16_t subject_size = 0;
    char text[max_verb + max_subject] = {};
  };

  void decide(const Arrival& arrival, bool begun);
  void store(const Arrival& arrival, const FrameCut& frame);
  void note_advertised(std::string_view addresses);
  void note_unknown_subject(const Arrival& arrival, const FrameCut& frame);
  void keep(Window& window, const FrameCut& frame, std::string_view bytes);
  Record* record_of(std::uint64_t sequence);
  [[nodiscard]] Frame recent_frame(std::uint64_t sequence) const;
  void mark_wire(const Window& window, std::string_view reason);

  Protocol protocol_;
  std::optional<WireWriter> wire_;
  std::optional<TimelineWriter> timeline_;
  /// In the order of arming. A list, since streams point at windows.
  std::list<Window> windows_;
  std::uint64_t frames_ = 0;
  /// A ring, once it has grown to `recent_capacity`.
  std::vector<Record> recent_;
  std::vector<std::string> warnings_;
  std::vector<std::string> harmless_;
  /// Once a server has advertised a way round the relay, the fault of every window.
  std::string bypass_;
  std::vector<Window*> matching_;
  FrameDecision decision_;
};

}  // namespace reproof::relay
