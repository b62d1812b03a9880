#include "smoke/window.hpp"

#include <utility>

#include "support/text.hpp"

namespace reproof::smoke {

relay::Relay relay_to(const NatsServer& server, std::string name) {
  return relay::Relay(
      {.name = std::move(name), .protocol = relay::Protocol::Nats, .upstream = server.address()});
}

relay::Relay relay_to(const Mongod& server, std::string name) {
  return relay::Relay(
      {.name = std::move(name), .protocol = relay::Protocol::Mongodb, .upstream = server.address()});
}

Window::Window(relay::Relay& relay, const relay::Rule& rule) : relay_(relay), rule_(rule.name) {
  relay_.arm(rule);
}

relay::RuleStatus Window::status() const {
  if (failure_) std::rethrow_exception(failure_);
  return armed_ ? relay_.status(rule_) : final_;
}

bool Window::wait_for(std::uint64_t count, Duration limit) const {
  return armed_ ? relay_.wait(rule_, count, limit).has_value() : status().matched >= count;
}

relay::RuleStatus Window::close() {
  release();
  return status();
}

void Window::release() noexcept {
  if (!std::exchange(armed_, false)) return;
  try {
    final_ = relay_.disarm(rule_);
  } catch (...) {
    failure_ = std::current_exception();
  }
}

Absence::Absence(relay::Relay& relay, const relay::Rule& forbidden, const relay::Rule& control)
    : forbidden_(relay, forbidden), control_(relay, control) {}

bool Absence::check(Checks& checks, const std::string& name, const std::string& control_name) {
  const relay::RuleStatus control = control_.close();
  const relay::RuleStatus forbidden = forbidden_.close();
  const bool saw_traffic =
      checks.check(control_name, control.matched > 0, "no match among " + counted(control.seen, "frame"));
  if (!saw_traffic && forbidden.matched == 0) return false;

  std::string details = counted(forbidden.matched, "frame") + " crossed";
  if (!forbidden.frames.empty()) details += ", first " + forbidden.frames.front().redacted;
  return checks.check(name, forbidden.matched == 0, details);
}

}  // namespace reproof::smoke
