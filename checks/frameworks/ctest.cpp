// CTest. Each test's own output, behind `N: ` under -V or after a failed result, gets its own parser.

#include <map>
#include <string>

#include "checks/frameworks/format.hpp"
#include "checks/frameworks/parser.hpp"

namespace reproof::output {
namespace {

struct Result {
  std::string_view number;
  std::string_view name;
  std::string_view status;
};

std::string_view take_digits(std::string_view& text) {
  const std::string_view start = text;
  eat_digits(text);
  return start.substr(0, start.size() - text.size());
}

/// `2/3 Test #2: name ......***Failed    0.01 sec`. A repeated test has no `2/3`.
std::optional<Result> parse_result(std::string_view text) {
  if (!text.ends_with(" sec")) return std::nullopt;
  if (eat_digits(text) && !(eat(text, "/") && eat_digits(text) && eat_blanks(text))) return std::nullopt;
  if (!eat(text, "Test") || !eat_blanks(text) || !eat(text, "#")) return std::nullopt;
  const std::string_view number = take_digits(text);
  const size_t dots = text.rfind(" ..");
  if (!eat(text, ": ") || dots == npos || dots < 2) return std::nullopt;
  std::string_view status = text.substr(dots - 1);
  eat_while(status, [](char c) { return c == '.' || c == ' ' || c == '*'; });
  return Result{.number = number, .name = text.substr(0, dots - 2), .status = status};
}

InfraFailure cause_in(std::string_view status) {
  if (status.starts_with("Timeout")) return InfraFailure::Timeout;
  if (starts_with_any(status, {"Not Run", "BAD_COMMAND", "Bad command"})) return InfraFailure::NotStarted;
  // SIGKILL, which is how the kernel ends a process when memory runs out.
  return contains(status, "Subprocess killed") ? InfraFailure::Memory : InfraFailure::None;
}

class CTestFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    if (const auto result = parse_result(line.body)) return read_result(*result, out);
    std::string_view rest = line.body;
    if (eat(rest, "Start") && eat_blanks(rest) && eat_digits(rest) && eat(rest, ": ")) {
      end_replay(out);
      out.reset();
      active_ = true;
      return LineUse::Taken;
    }
    if (!active_) return LineUse::None;
    rest = line.text;
    const std::string_view number = take_digits(rest);
    if (!number.empty() && rest.starts_with("% tests passed")) {
      finish(out);
      return LineUse::None;
    }
    if (!number.empty() && eat(rest, ": ")) {
      if (rest.starts_with("Test command: ")) {
        end_replay(out);
        if (running_.size() < kMostRunning) {
          running_.try_emplace(std::string(number), out.builder(), Parser::Stream::Nested);
        }
        return LineUse::Taken;
      }
      if (const auto test = running_.find(number); test != running_.end()) return pass_on(rest, test->second);
    }
    if (replay_) return pass_on(line.text, *replay_);
    // The closing lists repeat the results: `\t  2 - name (Failed)`.
    rest = line.body;
    return line.text.starts_with('\t') && eat_digits(rest) && eat(rest, " - ") ? LineUse::Taken : LineUse::None;
  }

  void finish(CheckRecorder& out) override {
    end_replay(out);
    for (auto& [number, parser] : running_) parser.finish();
    running_.clear();
  }

 private:
  static LineUse pass_on(std::string_view text, Parser& parser) {
    return parser.read({.text = text}) == LineUse::Source ? LineUse::Source : LineUse::Taken;
  }

  LineUse read_result(const Result& result, CheckRecorder& out) {
    end_replay(out);
    out.reset();
    active_ = true;
    InfraFailure cause = cause_in(result.status);
    if (const auto test = running_.find(result.number); test != running_.end()) {
      test->second.finish();
      if (cause == InfraFailure::None) cause = test->second.any_cause();
      running_.erase(test);
    }
    if (result.status.starts_with("Passed")) {
      out.record(result.name, Outcome::Passed);
    } else if (starts_with_any(result.status, {"Skipped", "Not Run (Disabled)"})) {
      out.record(result.name, Outcome::Skipped);
    } else {
      out.open(result.name, Outcome::Failed);
      out.blame(cause);
      if (starts_with_any(result.status, {"Exception", "Subprocess aborted", "Child aborted"}))
        out.note_crash();
      replay_.emplace(out.builder(), Parser::Stream::Replayed);
    }
    return LineUse::Taken;
  }

  void end_replay(CheckRecorder& out) {
    if (!replay_) return;
    replay_->finish();
    if (out.cause() == InfraFailure::None) out.blame(replay_->any_cause());
    out.close();
    replay_.reset();
  }

  static constexpr size_t kMostRunning = 256;

  bool active_ = false;
  std::map<std::string, Parser, std::less<>> running_;
  std::optional<Parser> replay_;
};

}  // namespace

std::unique_ptr<Format> ctest_format() { return std::make_unique<CTestFormat>(); }

}  // namespace reproof::output
