#include "relay/rules/conversation.hpp"

namespace reproof::relay {

Conversation::Conversation(std::uint64_t id, Protocol protocol, RuleSet& rules)
    : id_(id), framer_(make_framer(protocol)), rules_(rules) {}

void Conversation::receive(Direction direction, std::string_view bytes, Time now) {
  Side& side = sides_[direction];
  const Arrival arrival{id_, direction, now};
  if (side.partial.empty()) {
    side.partial.push(bytes.substr(take_frames(arrival, bytes)));
    side.partial_since = now;
    return;
  }
  side.partial.push(bytes);
  const size_t taken = take_frames(arrival, side.partial.view());
  side.partial.pop(taken);
  if (taken > 0) side.partial_since = now;
}

void Conversation::receive_end(Direction direction, Time now, StreamEnd ending) {
  Side& side = sides_[direction];
  if (const std::string_view rest = side.partial.view(); !rest.empty()) {
    const Arrival arrival{id_, direction, now};
    const FrameCut cut = framer_->cut_last(rest);
    if (cut.kind == FrameCut::Kind::Frame) {
      take_frame(arrival, cut, rest, rules_.judge(arrival, cut, rest, side.passage()));
    } else {
      lose_framing(direction, cut.note);
      take_unframed(arrival, rest);
    }
    side.partial.pop(rest.size());
  }
  side.open.reset();
  stop_at_stalls(direction);
  side.outbox.end(ending);
}

Offer Conversation::offer(Direction direction, Moment& moment) {
  Side& side = sides_[direction];
  const bool watched = watcher_ != nullptr && direction == Direction::Upstream;
  if (side.partial.size() > side.forwarded && !watched && !rules_.intercepts(direction) &&
      (!side.open || side.open->copies > 0) && moment.reached(side.partial_since + partial_frame_wait)) {
    side.outbox.push(side.partial.view().substr(side.forwarded));
    side.forwarded = side.partial.size();
  }
  return side.outbox.offer(moment);
}

/// Returns how many bytes it took. The rest are the start of a frame.
size_t Conversation::take_frames(const Arrival& arrival, std::string_view bytes) {
  Side& side = sides_[arrival.direction];
  // Frames that simply pass are copied to the outbox a run at a time.
  size_t run = 0;
  size_t at = 0;
  const auto end_run = [&] { side.outbox.push(bytes.substr(run, at - run)); };
  while (at < bytes.size() && side.unframed.empty()) {
    const FrameCut cut = framer_->cut(arrival.direction, bytes.substr(at));
    if (cut.kind == FrameCut::Kind::Incomplete) {
      end_run();
      return at;
    }
    if (cut.kind == FrameCut::Kind::Unframeable) {
      lose_framing(arrival.direction, cut.note);
      break;
    }
    const std::string_view piece = bytes.substr(at, cut.size);
    if (cut.kind == FrameCut::Kind::Body) {
      end_run();
      take_body(arrival, cut, piece);
      run = at + cut.size;
    } else if (const FrameDecision& decision = rules_.judge(arrival, cut, piece, side.passage());
               decision.fate != Fate::Forwarded || cut.continues || side.forwarded > 0 ||
               watcher_ != nullptr) {
      end_run();
      take_frame(arrival, cut, piece, decision);
      run = at + cut.size;
    }
    at += cut.size;
  }
  end_run();
  if (at < bytes.size()) take_unframed(arrival, bytes.substr(at));
  return bytes.size();
}

void Conversation::take_frame(const Arrival& arrival, const FrameCut& cut, std::string_view bytes,
                              const FrameDecision& decision) {
  Side& side = sides_[arrival.direction];
  if (decision.fate == Fate::Closed) return side.outbox.end(StreamEnd::Close);
  if (decision.copies != 1 && arrival.direction == Direction::Upstream)
    framer_->expect_replies(decision.copies);
  for (const Window* window : decision.waits_for) {
    const bool timed = window->rule.action == Action::Delay;
    side.outbox.push_gate({.window = window,
                           .sequence = rules_.frames(),
                           .opens = timed ? arrival.time + window->rule.delay : never});
  }
  if (watcher_ != nullptr && decision.copies > 0) {
    if (const Window* window = watcher_->watch(arrival, cut, bytes, rules_.frames(), decision.explored))
      side.outbox.push_gate({.window = window, .sequence = rules_.frames()});
  }
  if (decision.copies > 0) side.forward(bytes);
  if (cut.continues) {
    side.open = {rules_.frames(), decision.copies, std::string(decision.copies > 1 ? bytes : "")};
    return;
  }
  for (size_t copy = 1; copy < decision.copies; ++copy) side.outbox.push(bytes);
}

void Conversation::take_body(const Arrival& arrival, const FrameCut& cut, std::string_view bytes) {
  Side& side = sides_[arrival.direction];
  if (!side.open) return forward_loose(arrival.direction, bytes);
  OpenFrame& frame = *side.open;
  rules_.note_body(frame.sequence, bytes.size());
  if (frame.copies > 0) forward_loose(arrival.direction, bytes);
  if (frame.copies > 1) frame.bytes += bytes;
  if (frame.bytes.size() > max_frame_size) {
    lose_framing(arrival.direction, "a message to duplicate is larger than 16 MiB");
    rules_.note_unframed(arrival, side.unframed);
  } else if (cut.continues) {
    return;
  } else {
    for (size_t copy = 1; copy < frame.copies; ++copy) side.outbox.push(frame.bytes);
    if (watcher_ != nullptr && arrival.direction == Direction::Downstream)
      watcher_->watch(arrival, cut, bytes, frame.sequence, false);
  }
  side.open.reset();
}

void Conversation::take_unframed(const Arrival& arrival, std::string_view bytes) {
  rules_.note_unframed(arrival, sides_[arrival.direction].unframed);
  forward_loose(arrival.direction, bytes);
}

void Conversation::lose_framing(Direction direction, std::string_view why) {
  if (sides_[direction].unframed.empty()) sides_[direction].unframed = why;
  if (direction == Direction::Upstream && framer_->pairs_replies()) lose_framing(Direction::Downstream, why);
}

/// Bytes that begin no frame match no rule, nor does the end of a stream, but a stall stops them too.
void Conversation::stop_at_stalls(Direction direction) {
  Side& side = sides_[direction];
  for (const Window* stall : rules_.stalls(direction)) {
    // A body whose head the stall has held follows that head.
    if (side.open && side.unframed.empty() && side.open->sequence > stall->opened_at) continue;
    side.outbox.push_gate({.window = stall, .sequence = rules_.frames(), .begins_frame = false});
  }
}

void Conversation::forward_loose(Direction direction, std::string_view bytes) {
  stop_at_stalls(direction);
  sides_[direction].forward(bytes);
}

void Conversation::Side::forward(std::string_view bytes) {
  const size_t gone = std::min(forwarded, bytes.size());
  forwarded -= gone;
  outbox.push(bytes.substr(gone));
}

}  // namespace reproof::relay
