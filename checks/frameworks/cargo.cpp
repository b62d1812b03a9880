// cargo test. The output of each failed test follows the results, under its name.

#include <string>
#include <utility>

#include "checks/frameworks/format.hpp"

namespace reproof::output {
namespace {

std::optional<Outcome> outcome_of(std::string_view text) {
  if (text == "ok" || text.starts_with("ok <")) return Outcome::Passed;
  if (text == "FAILED" || starts_with_any(text, {"FAILED <", "FAILED ("})) return Outcome::Failed;
  if (text == "ignored" || text.starts_with("ignored, ")) return Outcome::Skipped;
  return std::nullopt;
}

class CargoFormat : public Format {
 public:
  [[nodiscard]] bool explains_later() const override { return true; }

  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view rest = line.body;
    if (eat(rest, "running ")) {
      active_ = active_ || (eat_digits(rest) && is_any(rest, {" test", " tests"}));
      return LineUse::None;
    }
    if (!active_) return LineUse::None;
    if (starts_with_any(rest, {"test result: ", "error: test failed"})) {
      *this = {};
      return LineUse::None;
    }
    if (is_any(line.text, {"failures:", "successes:"})) {
      out.reset();
      in_summary_ = true;
      failures_ = rest == "failures:";
      return LineUse::Taken;
    }
    if (in_summary_ && rest.ends_with(" stdout ----") && eat(rest, "---- ")) {
      out.reset();
      if (failures_) out.open(before(rest, " stdout ----"), Outcome::Failed);
      return LineUse::Taken;
    }
    if (std::exchange(after_panic_, is_rust_panic(rest))) {
      out.detail(rest);
      out.message(rest);
      // assert_eq! puts its own words first.
      if (rest.starts_with("assertion `") && contains(rest, "` failed: ")) {
        out.message(rest.substr(rest.find("` failed: ") + 10));
      }
      return LineUse::Report;
    }
    if (after_panic_ || in_summary_) return LineUse::Taken;
    return read_result(rest, out);
  }

 private:
  LineUse read_result(std::string_view text, CheckRecorder& out) {
    if (text.ends_with(" --- FAILED")) {
      out.record(before(text, " --- FAILED"), Outcome::Failed);
      return LineUse::Taken;
    }
    const bool announces = contains(text, " ...") && eat(text, "test ");
    if (announces) {
      running_ = before(before(text, " ..."), " - should panic");
      text = trim(text.substr(std::min(text.size(), before(text, " ...").size() + 4)));
    }
    // Under --nocapture, the test's own output comes before its result.
    const std::optional<Outcome> outcome = outcome_of(text);
    if (running_.empty() || !outcome) return announces ? LineUse::Report : LineUse::None;
    out.close();
    if (contains(text, "time limit exceeded")) out.blame(InfraFailure::Timeout);
    out.record(std::exchange(running_, ""), *outcome);
    return LineUse::Taken;
  }

  bool active_ = false;
  bool in_summary_ = false;
  bool failures_ = false;
  bool after_panic_ = false;
  std::string running_;
};

}  // namespace

std::unique_ptr<Format> cargo_format() { return std::make_unique<CargoFormat>(); }

}  // namespace reproof::output
