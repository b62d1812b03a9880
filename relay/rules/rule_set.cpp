#include "relay/rules/rule_set.hpp"

#include <fmt/format.h>

#include "relay/errors.hpp"
#include "relay/protocols/redaction.hpp"
#include "relay/scanning.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

constexpr size_t max_kept_bytes = size_t{64} << 20;
constexpr size_t max_warnings = 100;

[[gnu::always_inline]] inline bool matches_but_for_subject(const Window& window, Direction direction,
                                                           const FrameCut& frame) {
  return window.covers(direction) &&
         (window.verb.matches(frame.verb) || (window.matches_reply && frame.verb == "reply") ||
          (frame.letter != 0 && window.rule.verb == std::string_view(&frame.letter, 1)));
}

size_t slot_of(std::uint64_t sequence) { return (sequence - 1) % RuleSet::recent_capacity; }

[[gnu::always_inline, gnu::flatten]] inline std::uint16_t copy_start(std::string_view text, char* to,
                                                                     size_t limit) {
  text = text.substr(0, limit);
  copy_bytes(text, to);
  return static_cast<std::uint16_t>(text.size());
}

void validate(Protocol protocol, const Rule& rule) {
  if (rule.name.empty()) throw Error("a rule needs a name");
  if (rule.action == Action::Explore &&
      (protocol == Protocol::Raw || rule.direction == Direction::Downstream || rule.limit)) {
    throw Error(
        fmt::format("rule \"{}\" explores requests, so it needs a protocol other than raw, and can be "
                    "neither downstream nor limited",
                    rule.name));
  }
  if (protocol == Protocol::Raw &&
      !(matches_pattern(rule.verb, "data") && matches_pattern(rule.subject, ""))) {
    throw Error(
        fmt::format("rule \"{}\" can never match, since raw frames have the verb \"data\" and no subject; "
                    "set the proxy's protocol, or leave out the verb and the subject",
                    rule.name));
  }
  if (rule.action == Action::Delay && (rule.delay.count() <= 0 || rule.delay > longest_wait)) {
    throw Error(
        fmt::format("the delay of rule \"{}\" must be from 1 to {} ms", rule.name, longest_wait.count()));
  }
}

/// These protocols' verbs are in upper case, and a rule for "set" must not quietly match nothing.
std::string verb_pattern(Protocol protocol, std::string verb) {
  if (protocol == Protocol::Nats || protocol == Protocol::Redis || protocol == Protocol::Http) {
    std::ranges::transform(verb, verb.begin(), ascii_upper);
  }
  return verb;
}

}  // namespace

RuleSet::RuleSet(Protocol protocol, std::optional<WireWriter> wire, std::optional<TimelineWriter> timeline)
    : protocol_(protocol), wire_(std::move(wire)), timeline_(std::move(timeline)) {}

void RuleSet::arm(Rule rule, Time now) {
  validate(protocol_, rule);
  if (find(rule.name) != nullptr) throw Conflict(fmt::format("rule \"{}\" is armed already", rule.name));
  const std::string verb = verb_pattern(protocol_, rule.verb);
  const auto wire = wire_ ? wire_->open_window(rule.name) : std::nullopt;
  if (timeline_) timeline_->open_window(rule.name, name_of(rule.action), now);
  windows_.push_back({.rule = std::move(rule),
                      .verb = Pattern(verb),
                      .matches_reply = protocol_ == Protocol::Redis && matches_pattern(verb, "REPLY"),
                      .opened_at = frames_,
                      .unreliable = bypass_,
                      .wire = wire});
  if (!bypass_.empty()) mark_wire(windows_.back(), "unframed");
}

const Window* RuleSet::find(const std::string& name) const {
  const auto found = std::ranges::find_if(windows_, [&](const Window& w) { return w.rule.name == name; });
  return found == windows_.end() ? nullptr : &*found;
}

const Window& RuleSet::window(const std::string& name) const {
  const Window* found = find(name);
  if (found == nullptr) throw NotFound(fmt::format("no rule \"{}\" is armed", name));
  return *found;
}

void RuleSet::disarm(const Window& window, Time now) {
  if (timeline_) timeline_->close_window(window.rule.name, now);
  windows_.erase(std::ranges::find_if(windows_, [&](const Window& w) { return &w == &window; }));
}

const FrameDecision& RuleSet::judge(const Arrival& arrival, const FrameCut& frame, std::string_view bytes,
                                    Passage passage) {
  if (frame.subject_unknown) note_unknown_subject(arrival, frame);
  matching_.clear();
  bool acts = false;
  decision_.explored = false;
  for (Window& window : windows_) {
    if (!matches_but_for_subject(window, arrival.direction, frame) || !window.subject.matches(frame.subject))
      continue;
    ++window.matched;
    acts = acts || window.can_act();
    decision_.explored = decision_.explored || window.rule.action == Action::Explore;
    matching_.push_back(&window);
  }
  decision_.fate = Fate::Forwarded;
  decision_.copies = 1;
  decision_.waits_for.clear();
  if (passage == Passage::Lost) {
    decision_.fate = Fate::Closed;
  } else if (acts) {
    decide(arrival, passage == Passage::Begun);
  }

  if (frames_ < recent_capacity) recent_.emplace_back();
  Record& record = recent_[slot_of(++frames_)];
  // The ring is larger than the processor's first cache, and waiting for it took a quarter of this function.
  if (frames_ >= recent_capacity) {
    const Record& soon = recent_[slot_of(frames_ + 8)];
    __builtin_prefetch(&soon, 1);
    __builtin_prefetch(soon.text + 16, 1);
  }
  record.arrival = arrival;
  record.size = frame.size;
  record.exchange = frame.exchange;
  record.fate = decision_.fate;
  record.verb_size = copy_start(frame.verb, record.text, Record::max_verb);
  record.subject_size = copy_start(frame.subject, record.text + record.verb_size, Record::max_subject);
  if ((wire_ && !windows_.empty()) || (timeline_ && timeline_->wants_frames())) store(arrival, frame);

  for (Window* window : matching_) {
    if (window->matched <= window->rule.keep) keep(*window, frame, bytes);
  }
  if (!frame.note.empty()) note_advertised(frame.note);
  return decision_;
}

void RuleSet::store(const Arrival& arrival, const FrameCut& frame) {
  const Redacted stored = redact(protocol_, frame.verb, frame.subject);
  for (const Window& window : windows_) {
    if (window.wire) wire_->count(*window.wire, name_of(arrival.direction), stored.verb, stored.subject);
  }
  if (timeline_) {
    timeline_->add({frames_, arrival.time, arrival.connection, name_of(arrival.direction), stored.verb,
                    stored.subject, frame.size, name_of(decision_.fate)});
  }
}

void RuleSet::note_advertised(std::string_view addresses) {
  const std::string list = replace_all(addresses, "\"", "");
  const auto is_harmless = [&](std::string_view address) {
    return std::ranges::any_of(harmless_,
                               [&](const std::string& own) { return matches_pattern(own, trim(address)); });
  };
  if (std::ranges::all_of(split(list, ','), is_harmless)) return;
  bypass_ = fmt::format("the server advertises {}; a client that connects there bypasses the relay",
                        printable(shortened(addresses, 300)));
  note_uncounted(bypass_);
}

/// The first rule that drops the frame or closes its connection acts alone. Otherwise all act together.
void RuleSet::decide(const Arrival& arrival, bool begun) {
  for (Window* window : matching_) {
    const Action action = window->rule.action;
    if (!window->can_act() || (action != Action::Drop && action != Action::Close)) continue;
    if (action == Action::Drop && begun) {
      window->unreliable = fmt::format("part of a frame on connection {} had left before the rule was armed",
                                       arrival.connection);
      continue;
    }
    ++window->acted;
    decision_.fate = action == Action::Drop ? Fate::Dropped : Fate::Closed;
    decision_.copies = 0;
    return;
  }
  bool held = false;
  for (Window* window : matching_) {
    const Action action = window->rule.action;
    if (!window->can_act() || action == Action::Drop) continue;
    ++window->acted;
    held = held || action == Action::Hold;
    if (action == Action::Duplicate) {
      ++decision_.copies;
    } else {
      decision_.waits_for.push_back(window);
    }
  }
  if (decision_.copies > 1) decision_.fate = Fate::Duplicated;
  if (!decision_.waits_for.empty()) decision_.fate = held ? Fate::Held : Fate::Delayed;
}

void RuleSet::keep(Window& window, const FrameCut& frame, std::string_view bytes) {
  window.kept_bytes += bytes.size();
  if (window.kept_bytes > max_kept_bytes) return;
  Frame& kept = window.kept.emplace_back(recent_frame(frames_));
  kept.verb = frame.verb;
  kept.subject = frame.subject;
  kept.bytes = bytes;
  kept.redacted = redact(protocol_, frame.verb, frame.subject).text();
}

bool RuleSet::intercepts(Direction direction) const {
  return std::ranges::any_of(windows_, [&](const Window& w) { return w.covers(direction) && w.can_act(); });
}

std::vector<const Window*> RuleSet::stalls(Direction direction) const {
  std::vector<const Window*> found;
  for (const Window& window : windows_) {
    if (window.rule.action == Action::Hold && window.covers(direction) && window.can_act() &&
        window.verb.matches_all() && window.subject.matches_all()) {
      found.push_back(&window);
    }
  }
  return found;
}

void RuleSet::note_unframed(const Arrival& arrival, std::string_view why) {
  const std::string fault = fmt::format("connection {} cannot be framed {} as {}: {}", arrival.connection,
                                        name_of(arrival.direction), name_of(protocol_), why);
  warn(fault);
  for (Window& window : windows_) {
    mark_wire(window, "unframed");
    if (window.covers(arrival.direction) && window.unreliable.empty()) window.unreliable = fault;
  }
}

void RuleSet::note_unknown_subject(const Arrival& arrival, const FrameCut& frame) {
  for (Window& window : windows_) {
    if (window.subject.matches_all() || !window.unreliable.empty() ||
        !matches_but_for_subject(window, arrival.direction, frame)) {
      continue;
    }
    window.unreliable = fmt::format(
        "the subject of a {} on connection {} is unknown; narrow the rule's verb or "
        "direction, or leave out its subject",
        frame.verb, arrival.connection);
    mark_wire(window, "unframed");
  }
}

void RuleSet::note_uncounted(const std::string& fault, std::optional<Direction> direction) {
  warn(fault);
  for (Window& window : windows_) {
    mark_wire(window, "unframed");
    if (window.unreliable.empty() && (!direction || window.covers(*direction))) window.unreliable = fault;
  }
}

void RuleSet::note_paused() {
  for (const Window& window : windows_) mark_wire(window, "paused");
}

void RuleSet::mark_wire(const Window& window, std::string_view reason) {
  if (window.wire) wire_->mark_unreliable(*window.wire, reason);
}

RuleSet::Record* RuleSet::record_of(std::uint64_t sequence) {
  return frames_ - sequence < recent_capacity ? &recent_[slot_of(sequence)] : nullptr;
}

void RuleSet::note_body(std::uint64_t sequence, size_t size) {
  if (Record* record = record_of(sequence)) record->size += size;
  if (timeline_) timeline_->add_body(sequence, size);
}

void RuleSet::note_released(std::uint64_t sequence, Time now) {
  if (Record* record = record_of(sequence)) record->fate = Fate::Released;
  if (timeline_) timeline_->release(sequence, now);
}

void RuleSet::warn(const std::string& warning) {
  if (warnings_.size() > max_warnings || std::ranges::find(warnings_, warning) != warnings_.end()) return;
  warnings_.push_back(warnings_.size() < max_warnings ? warning : "further warnings are left out");
}

void RuleSet::flush() {
  try {
    if (wire_) wire_->flush();
    if (timeline_) timeline_->flush();
  } catch (const Error& error) {
    warn(error.what());
  }
}

Frame RuleSet::recent_frame(std::uint64_t sequence) const {
  using std::chrono::system_clock;
  const Record& record = recent_[slot_of(sequence)];
  // One offset between the clocks, so that a frame shows the same time whenever it is read.
  static const auto epoch = system_clock::now() - Time::clock::now().time_since_epoch();
  return {.sequence = sequence,
          .connection = record.arrival.connection,
          .direction = record.arrival.direction,
          .verb = std::string(record.text, record.verb_size),
          .subject = std::string(record.text + record.verb_size, record.subject_size),
          .size = record.size,
          .time = epoch + record.arrival.time.time_since_epoch(),
          .fate = record.fate,
          .exchange = record.exchange};
}

std::vector<Frame> RuleSet::recent_frames() const {
  std::vector<Frame> frames;
  for (std::uint64_t n = frames_ - std::min<std::uint64_t>(frames_, recent_capacity); n < frames_; ++n) {
    frames.push_back(recent_frame(n + 1));
  }
  return frames;
}

}  // namespace reproof::relay
