// CTest. Each test's own output, behind `N: ` under -V or after a failed result, gets its own parser.

#include <map>
#include <set>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "checks/frameworks/framework.hpp"
#include "checks/frameworks/parser.hpp"
#include "support/files.hpp"
#include "support/number.hpp"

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
  // A pattern that was not found is quoted with a line end.
  if (!text.ends_with(" sec") && !(contains(text, "***Failed  ") && contains(text, ". Regex=[")))
    return std::nullopt;
  if (eat_digits(text) && !(eat(text, "/") && eat_digits(text) && eat_blanks(text))) return std::nullopt;
  if (!eat(text, "Test") || !eat_blanks(text) || !eat(text, "#")) return std::nullopt;
  const std::string_view number = take_digits(text);
  const size_t dots = before(text, "***").rfind(" ..");
  if (!eat(text, ": ") || dots == npos || dots < 2) return std::nullopt;
  std::string_view status = text.substr(dots - 1);
  eat_while(status, [](char c) { return c == '.' || c == ' ' || c == '*'; });
  return Result{.number = number, .name = text.substr(0, dots - 2), .status = status};
}

InfraFailure cause_in(std::string_view status) {
  if (status.starts_with("Timeout")) return InfraFailure::Timeout;
  if (starts_with_any(status, {"Not Run", "BAD_COMMAND", "Bad command"})) return InfraFailure::NotStarted;
  if (contains_any(status, {"Subprocess terminated", "Interrupt", "SIGHUP", "SIGQUIT", "SIGALRM", "SIGXCPU"}))
    return InfraFailure::Cancelled;
  // SIGKILL, which is how the kernel ends a process when memory runs out.
  return contains(status, "Subprocess killed") ? InfraFailure::Memory : InfraFailure::None;
}

/// The number of the test in `Start 2: name`. Empty for any other line.
std::string_view started_test(std::string_view text) {
  if (!eat(text, "Start") || !eat_blanks(text)) return "";
  const std::string_view number = take_digits(text);
  return text.starts_with(": ") ? number : "";
}

class CTestFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    if (const auto result = parse_result(line.body)) return read_result(*result, out);
    if (const std::string_view started = started_test(line.body); !started.empty()) {
      end_replay(out);
      out.reset();
      // Under --repeat, a test that failed starts again only if it may still pass.
      if (const auto last = attempts_.find(started); last != attempts_.end()) {
        out.builder().withdraw(last->second);
        attempts_.erase(last);
      }
      active_ = true;
      return LineUse::Taken;
    }
    if (!active_) return LineUse::None;
    std::string_view rest = line.text;
    const std::string_view number = take_digits(rest);
    if (!number.empty() && rest.starts_with("% tests passed")) {
      finish(out);
      return LineUse::None;
    }
    if (!number.empty() && eat(rest, ": ")) {
      if (rest.starts_with("Test command: ")) {
        end_replay(out);
        if (running_.size() < kMostRunning) {
          running_.try_emplace(std::string(number), out.builder(), Parser::Stream::Nested,
                               attempt_of(number, out));
        }
        return LineUse::Taken;
      }
      if (const auto test = running_.find(number); test != running_.end()) return pass_on(rest, test->second);
    }
    if (replay_) {
      if (!has_reason_) out.excerpt(line.body);
      return pass_on(line.text, *replay_);
    }
    // The closing lists repeat the results: `\t  2 - name (Failed)`.
    rest = line.body;
    return line.text.starts_with('\t') && eat_digits(rest) && eat(rest, " - ") ? LineUse::Taken
                                                                               : LineUse::None;
  }

  void finish(CheckRecorder& out) override {
    end_replay(out);
    for (auto& [number, parser] : running_) parser.finish();
    running_.clear();
    attempts_.clear();
    out.set_attempt(0);
  }

  /// Its closing total counts only the tests that ran, but each result is numbered.
  void outline(std::string_view line, LineUse use, Outline& out) override {
    line = trim(line);
    if (!started_test(line).empty()) out.is_wrapped = true;
    if (const auto result = parse_result(line); result && out.is_wrapped) {
      finished_.emplace(result->number);
      if (eat_digits(line) && eat(line, "/")) planned_ = leading_number(line).value_or(0);
    } else if (eat_digits(line) && line.starts_with("% tests passed")) {
      if (out.is_wrapped) out.shows_end = true;
      finish_outline(out);
      if (use == LineUse::None)
        out.stated_total += whole_number(line.substr(line.rfind(' ') + 1)).value_or(0);
    }
  }

  void finish_outline(Outline& out) override {
    if (finished_.size() < std::exchange(planned_, 0))
      out.note_stop("CTest stopped before its last test; run it without --stop-on-failure");
    out.is_wrapped = false;
    finished_.clear();
  }

 private:
  static LineUse pass_on(std::string_view text, Parser& parser) {
    return parser.read({.text = text}) == LineUse::Source ? LineUse::Source : LineUse::Taken;
  }

  size_t attempt_of(std::string_view number, const CheckRecorder& out) {
    if (attempts_.size() >= kMostRunning * kMostRunning) attempts_.clear();
    const auto [entry, is_new] = attempts_.try_emplace(std::string(number));
    if (is_new) entry->second = out.builder().new_attempt();
    return entry->second;
  }

  LineUse read_result(const Result& result, CheckRecorder& out) {
    end_replay(out);
    out.reset();
    active_ = true;
    InfraFailure cause = cause_in(result.status);
    // `Failed`, `Exception: SegFault`, or the pattern that it missed.
    std::string reason(
        trim(before(result.status.substr(result.status.starts_with("Failed  ") ? 8 : 0), "  ")));
    has_reason_ = contains(reason, "Regex=[");
    if (const auto test = running_.find(result.number); test != running_.end()) {
      test->second.finish();
      if (!has_reason_ && !test->second.first_failure().empty()) reason = test->second.first_failure();
      if (cause == InfraFailure::None) cause = test->second.any_cause();
      running_.erase(test);
    }
    if (result.status.starts_with("Passed")) {
      out.record(result.name, Outcome::Passed);
    } else if (starts_with_any(result.status, {"Skipped", "Not Run (Disabled)"})) {
      out.record(result.name, Outcome::Skipped);
    } else {
      out.set_attempt(attempt_of(result.number, out));
      out.open(result.name, Outcome::Failed);
      out.excerpt(reason.ends_with(" sec") ? "" : reason);
      out.blame(cause);
      if (starts_with_any(result.status, {"Exception", "Subprocess aborted", "Child aborted"}))
        out.note_crash();
      replay_.emplace(out.builder(), Parser::Stream::Replayed, attempt_of(result.number, out));
    }
    return LineUse::Taken;
  }

  void end_replay(CheckRecorder& out) {
    if (!replay_) return;
    replay_->finish();
    if (!has_reason_) out.excerpt(replay_->first_failure());
    if (out.cause() == InfraFailure::None) out.blame(replay_->any_cause());
    out.close();
    replay_.reset();
  }

  static constexpr size_t kMostRunning = 256;

  bool active_ = false;
  std::map<std::string, Parser, std::less<>> running_;
  std::optional<Parser> replay_;
  /// CTest itself said why the latest test failed.
  bool has_reason_ = false;
  /// By the number of a test.
  std::map<std::string, size_t, std::less<>> attempts_;
  /// For the outline: the numbers of the tests that have a result, and how many were to.
  std::set<std::string> finished_;
  std::uint64_t planned_ = 0;
};

/// Leaves the line empty if a property gives the test a meaning beyond its program's exit code.
void find_direct_line(const PlainCommand& command, const nlohmann::json& test, ListedTest& listed) {
  // The fixtures that a scan emits name a check of the program, so the command must show those.
  if (command.sets_variables || !has_argument(command, {"--output-on-failure", "-V", "--verbose"})) return;
  if (has_argument(command, {"--timeout", "--preset"})) return;
  std::string line = command.lead;
  for (const auto& property : test.value("properties", nlohmann::json::array())) {
    const std::string name = property.at("name");
    if (name == "WORKING_DIRECTORY") {
      line += "cd " + shell_quote(property.at("value").get<std::string>()) + " && ";
    } else if (name == "ENVIRONMENT") {
      for (const auto& entry : property.at("value"))
        line += "export " + shell_quote(entry.get<std::string>()) + " && ";
    } else if (name == "TIMEOUT") {
      const std::chrono::duration<double> timeout(property.at("value").get<double>());
      if (timeout.count() > 0) listed.timeout = std::chrono::floor<std::chrono::milliseconds>(timeout);
    } else if (name != "LABELS" && name != "COST" && name != "PROCESSORS" && name != "RUN_SERIAL") {
      return;
    }
  }
  if (!test.contains("command")) return;
  for (const auto& word : test.at("command")) line += shell_quote(word.get<std::string>()) + " ";
  listed.direct_line = line;
}

constexpr TestSelection ctest_selection{
    .recognises = [](const PlainCommand& command,
                     std::string_view) { return fs::path(command.words.front()).filename() == "ctest"; },
    .can_split =
        [](const PlainCommand& command) {
          return !has_argument(command, {"-I", "-U", "-S", "-D", "-T", "-M", "--union", "--tests-information",
                                         "--rerun-failed", "--script", "--dashboard", "--test-action",
                                         "--test-model", "--build-and-test", "--repeat"});
        },

    .list =
        [](const PlainCommand& command) {
          return command.lead + command.call + " --show-only=json-v1 2>/dev/null";
        },
    .read =
        [](const PlainCommand& command, std::string_view listing) {
          std::vector<ListedTest> tests;
          try {
            // `--test-dir` is announced before the document.
            const auto document =
                nlohmann::json::parse(listing.substr(std::min(listing.find("{\n"), listing.size())));
            for (const auto& test : document.at("tests")) {
              add_listed(tests, test.at("name"));
              find_direct_line(command, test, tests.back());
            }
          } catch (const nlohmann::json::exception&) {
            tests.clear();
          }
          return tests;
        },
    .select =
        [](const PlainCommand& command, std::span<const ListedTest> tests) {
          // Only the program's own output says whether it can be split further.
          const bool may_split = tests.size() == 1 && !tests.front().direct_line.empty();
          return fmt::format("{}{} --stop-on-failure{} -R {}", command.lead, command.call,
                             may_split ? " -V" : "", shell_quote("^(" + escaped_names(tests, "|") + ")$"));
        }};

}  // namespace

const Framework ctest_framework{.make_format = make_format<CTestFormat>,
                                .selection = &ctest_selection,
                                .is_stop_flag = [](std::string_view word, std::span<const std::string>) {
                                  return is_any(before(word, "="), {"--stop-on-failure"});
                                }};

}  // namespace reproof::output
