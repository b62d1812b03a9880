#include "relay/rules/outbox.hpp"

namespace reproof::relay {

void Outbox::push_gate(Gate gate) {
  if (ending_ != StreamEnd::None) return;
  gate.position = sent_ + bytes_.size();
  gates_.push_back(gate);
}

void Outbox::end(StreamEnd ending) {
  if (ending_ == StreamEnd::None) ending_ = ending;
}

Offer Outbox::offer(Moment& moment) {
  for (; !gates_.empty(); gates_.pop_front()) {
    const Gate& gate = gates_.front();
    if (gate.window != nullptr && !moment.reached(gate.opens)) return {.position = gate.position};
  }
  return {.position = sent_ + bytes_.size(), .ending = ending_};
}

void Outbox::consume(size_t count) {
  bytes_.pop(count);
  sent_ += count;
}

void Outbox::list_held(const Window& window, std::vector<std::uint64_t>& sequences) const {
  for (const Gate& gate : gates_) {
    if (gate.window == &window && gate.begins_frame && gate.opens == never)
      sequences.push_back(gate.sequence);
  }
}

void Outbox::release(const Window& window, std::uint64_t through) {
  for (Gate& gate : gates_) {
    if (gate.sequence > through) break;
    if (gate.window == &window) gate.window = nullptr;
  }
}

}  // namespace reproof::relay
