#include "checks/records/recorder.hpp"

#include "checks/records/result_lines.hpp"

namespace reproof::output {
namespace {

constexpr size_t kLongestDetails = 240;
constexpr size_t kLongestMessage = 2048;
constexpr size_t kMostPlaces = 4;
constexpr size_t kMostMessages = 256;

}  // namespace

void CheckRecorder::open(std::string_view name, Outcome outcome, Origin origin) {
  close();
  check_.name = name;
  check_.outcome = outcome;
  check_.origin = origin;
  check_.framework = reader_;
  check_.time = builder_.time();
  open_ = true;
  if (outcome == Outcome::Failed) ++failures_;
}

void CheckRecorder::record(std::string_view name, Outcome outcome, Origin origin) {
  open(name, outcome, origin);
  close();
}

void CheckRecorder::close() {
  if (!open_) return;
  open_ = false;
  if (check_.outcome == Outcome::Failed) earlier_cause_ = any_cause();
  if (check_.outcome == Outcome::Failed && first_failure_.empty())
    first_failure_ = check_.details.empty() ? check_.name : check_.details;
  if (!check_.name.empty()) builder_.add(check_);
  reset();
}

void CheckRecorder::reset() {
  close();
  check_.cause = InfraFailure::None;
  check_.crashed = false;
  check_.may_be_forgiven = false;
  check_.details.clear();
  check_.messages.clear();
  check_.excerpt.clear();
  check_.places.clear();
}

void CheckRecorder::detail(std::string_view text) {
  std::string& details = check_.details;
  if (text.empty() || details.size() + 1 >= kLongestDetails || details.ends_with("…")) return;
  if (!details.empty()) details += ' ';
  details += shortened(text, kLongestDetails - details.size());
}

void CheckRecorder::message(std::string_view text) {
  if (check_.messages.size() >= kMostMessages || !builder_.finder().occur_in(text)) return;
  const auto keep = [&](std::string_view message) {
    message = message.substr(0, kLongestMessage);
    bool opens_with_label = false;
    builder_.finder().find(message, [&](size_t, size_t at) { opens_with_label |= at == 0; });
    if (opens_with_label && std::ranges::find(check_.messages, message) == check_.messages.end()) {
      check_.messages.emplace_back(message);
    }
  };
  keep(text);
  if (const auto thrown = parse_thrown(text); thrown && thrown->origin) keep(thrown->message);
}

void CheckRecorder::excerpt(std::string_view text) {
  if (!text.empty()) check_.excerpt = shortened(text, kLongestDetails);
}

void CheckRecorder::place(std::string_view file_and_line) {
  std::vector<std::string>& places = check_.places;
  // The latest takes the last seat, so that a failure in the body is seen after many in a hook.
  if (places.size() >= kMostPlaces) places.pop_back();
  places.emplace_back(file_and_line.substr(0, kLongestMessage));
}

void CheckRecorder::blame(InfraFailure infra_failure) {
  if (infra_failure == InfraFailure::None) return;
  check_.cause = infra_failure;
  builder_.add_infra_failure(infra_failure);
}

}  // namespace reproof::output
