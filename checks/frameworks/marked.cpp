// Lines that open with their result: ok and FAIL, ticks and crosses, TAP, and both reporters of node:test.

#include <utility>
#include <vector>

#include <fmt/format.h>

#include "checks/frameworks/framework.hpp"
#include "checks/records/load_errors.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

/// For Jest's `Test Suites: 1 failed, 1 skipped, 1 of 5 total`, whose first figure before `total` omits
/// skips.
bool leaves_suites_out(std::string_view line) {
  const std::size_t of = line.rfind(" of ");
  if (of == npos) return false;
  std::uint64_t known = 0;
  for (const std::string_view part : split(line.substr(line.find(':') + 1), ',')) {
    if (contains(part, " of ") || part.ends_with(" skipped")) known += leading_number(trim(part)).value_or(0);
  }
  return known < leading_number(line.substr(of + 4));
}

class MarkedFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    if (in_yaml_ && (line.indent > indent_ || line.body.empty())) return read_yaml(line, out);
    in_yaml_ = false;
    const bool below = last_ && out.is_open() && line.indent > indent_;
    if (below && line.body == "---") {
      in_yaml_ = true;
      return LineUse::Taken;
    }
    if (const auto marked = parse_marked(line.body)) {
      return read_result(line, *marked, below && last_ == Outcome::Failed, out);
    }
    if (!below) note_error(line.body);
    if (starts_with_any(line.body, {"# Subtest: ", "▶ "})) {
      out.close();
      return LineUse::Taken;
    }
    if (last_ && last_ != Outcome::Passed && out.is_open()) {
      if (line.body.empty()) return LineUse::Taken;
      if (below || (line.body.starts_with("# ") && !is_script_)) return read_detail(line, out);
    }
    last_.reset();
    return LineUse::None;
  }

  void outline(std::string_view line, LineUse use, Outline& out) override {
    if (opens(line, "Bail out!") || (opens(line, "Test Suites: ") && leaves_suites_out(line)))
      out.note_stop(fmt::format("the suite stopped early ({})", line));
    // A TAP plan that is not met shows in the totals.
    if (opens(line, "1..")) out.shows_end = true;
    if (use != LineUse::None) return;
    out.stated_total += eat(line, "1..")                ? leading_number(trim(line)).value_or(0)
                        : opens(line, "Tests: ")        ? number_before(line, " total")
                        : contains(line, " finished: ") ? sum_of_outcomes(line)
                                                        : 0;
  }

 private:
  /// What ended a script comes before the script's result, and in TAP as a comment.
  void note_error(std::string_view text) {
    eat(text, "# ");
    if (!text.empty() && text.front() >= 'A' && text.front() <= 'Z' && parse_thrown(text))
      did_not_load_ = is_fatal_load_error(text);
  }

  LineUse read_result(const Line& line, const Marked& marked, bool under_failure, CheckRecorder& out) {
    if (is_any(marked.text, {"", "failing tests:"}) ||
        starts_with_any(marked.text, {"(failures=", "(errors="}))
      return LineUse::None;
    const bool failed = marked.outcome == Outcome::Failed;
    const std::string name = contains(marked.text, "\\#") ? replace_all(marked.text, "\\#", "#") : "";
    out.open(name.empty() ? marked.text : name, marked.outcome,
             failed && under_failure ? Origin::Embedded : Origin::Marked);
    is_script_ = failed && names_a_script(marked.text);
    if ((std::exchange(did_not_load_, false) && is_script_) || (failed && is_failed_vitest_file(marked.text)))
      out.blame(InfraFailure::NotStarted);
    track_subtests(marked, line.indent, out.builder());
    last_ = marked.outcome;
    indent_ = line.indent;
    return failed ? LineUse::Report : LineUse::Taken;
  }

  /// A suite is reported after its subtests, and further out.
  void track_subtests(const Marked& marked, size_t indent, TranscriptBuilder& builder) {
    const auto inner = std::ranges::upper_bound(failed_, indent, {}, &Subtest::indent);
    if (marked.outcome != Outcome::Failed) {
      failed_.erase(inner, failed_.end());
    } else if (inner != failed_.end()) {
      std::vector<Hash> keys;
      for (Subtest& subtest : std::ranges::subrange(inner, failed_.end())) {
        keys.push_back(subtest.key);
        subtest.indent = indent;
      }
      builder.add_suite(marked.text, std::move(keys));
    } else if (failed_.size() < kMostSubtests) {
      failed_.push_back({.indent = indent, .key = check_key(marked.text)});
    }
    if (indent == 0) failed_.clear();
  }

  void look_for_load_error(std::string_view detail, CheckRecorder& out) const {
    if (last_ == Outcome::Failed && is_load_error(detail)) out.blame(InfraFailure::NotStarted);
  }

  LineUse read_detail(const Line& line, CheckRecorder& out) const {
    std::string_view text = line.body;
    eat_any(text, {"# ", "→ "});
    if (line.indent > indent_) look_for_load_error(text, out);
    out.detail(text);
    if (parse_thrown(text)) out.message(text);
    return LineUse::Report;
  }

  LineUse read_yaml(const Line& line, CheckRecorder& out) {
    if (line.body == "..." && line.indent <= indent_ + 2) in_yaml_ = false;
    std::string_view text = line.body;
    const bool keyed = eat_any(text, {"error: ", "message: "});
    if (keyed || (in_message_ && !text.empty())) {
      in_message_ = keyed && starts_with_any(text, {"|", ">"});
      if (in_message_) return LineUse::Taken;
      if (text.size() > 1 && has_any_char(text.substr(0, 1), "'\"`") && text.back() == text.front()) {
        text = text.substr(1, text.size() - 2);
      }
      look_for_load_error(text, out);
      out.detail(text);
      out.message(text);
      return LineUse::Report;
    }
    look_for_load_error(text, out);
    return text.starts_with("failureType: ") ? LineUse::Report : LineUse::Taken;
  }

  struct Subtest {
    size_t indent;
    Hash key;
  };

  static constexpr size_t kMostSubtests = 256;

  /// The latest result, while its details may follow.
  std::optional<Outcome> last_;
  size_t indent_ = 0;
  /// It is the failure of a whole script, so the comments that follow are the output of the next.
  bool is_script_ = false;
  /// The latest error since then was that of a file that did not load.
  bool did_not_load_ = false;
  bool in_yaml_ = false;
  bool in_message_ = false;
  /// The innermost failures of the suites that are still open, by rising indent.
  std::vector<Subtest> failed_;
};

}  // namespace

const Framework marked_framework{
    .make_format = make_format<MarkedFormat>,
    .is_stop_flag = [](std::string_view word, std::span<const std::string> earlier) {
      const auto is_runner = [](std::string_view other) { return ends_with_any(other, {"mocha", "jest"}); };
      return is_any(before(word, "="), {"--bail"}) ||
             (has_short_flag(word, 'b') && std::ranges::any_of(earlier, is_runner));
    }};

}  // namespace reproof::output
