// Lines that open with their result: ok and FAIL, ticks and crosses, TAP, and both reporters of node:test.

#include <utility>
#include <vector>

#include "checks/frameworks/format.hpp"
#include "checks/records/load_errors.hpp"

namespace reproof::output {
namespace {

std::optional<Outcome> eat_glyph(std::string_view& text) {
  if (!text.starts_with('\xe2') && !text.starts_with('\xef') && !text.starts_with('\xc3'))
    return std::nullopt;
  if (eat_any(text, {"✓", "✔", "√", "✅"})) return Outcome::Passed;
  if (eat_any(text, {"✗", "✘", "✖", "✕", "×", "❌"})) return Outcome::Failed;
  if (eat_any(text, {"﹣", "↓", "○ skipped", "⊘"})) return Outcome::Skipped;
  return std::nullopt;
}

std::optional<Outcome> eat_result_word(std::string_view& text) {
  std::string_view rest = text;
  const bool bracketed = eat(rest, "[");
  eat_blanks(rest);
  Outcome outcome = Outcome::Passed;
  if (eat_any(rest, {"not ok", "NOT OK", "FAILED", "FAILURE", "FAIL"}) ||
      (bracketed && eat_any(rest, {"failed", "fail"}))) {
    outcome = Outcome::Failed;
  } else if (eat_any(rest, {"SKIPPED", "SKIP", "skip:", "skip  ", "TODO", "XFAIL"})) {
    if (text.starts_with("skip")) rest = text.substr(4);
    outcome = Outcome::Skipped;
  } else if (!eat_any(rest, {"ok", "OK", "PASSED", "PASS"}) &&
             !(bracketed && eat_any(rest, {"passed", "pass"}))) {
    return std::nullopt;
  }
  if (bracketed) {
    eat_blanks(rest);
    if (!eat(rest, "]")) return std::nullopt;
  }
  if (!eat(rest, ":") && !rest.empty() && !is_blank(rest.front())) return std::nullopt;
  text = rest;
  return outcome;
}

/// TAP's ` 12 - `. A number without the dash may as well open a name, unless TAP's single space precedes it.
void eat_numbering(std::string_view& text, bool tap) {
  std::string_view rest = text;
  if (eat(rest, " ") && eat_digits(rest) &&
      (rest.starts_with(" - ") || (tap && (rest.empty() || is_blank(rest.front()))))) {
    text = rest;
  }
  eat_blanks(text);
  eat_any(text, {"- ", "— "});
  eat_blanks(text);
}

void apply_directive(Marked& marked) {
  for (size_t at = marked.text.find('#'); at != npos; at = marked.text.find('#', at + 1)) {
    std::string_view rest = marked.text.substr(at + 1);
    eat_blanks(rest);
    if ((at == 0 || is_blank(marked.text[at - 1])) &&
        starts_with_any(rest, {"SKIP", "skip", "Skip", "TODO", "todo", "Todo"})) {
      marked = {.outcome = Outcome::Skipped, .text = trim(marked.text.substr(0, at))};
      return;
    }
  }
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

std::optional<Marked> parse_marked(std::string_view body) {
  if (!may_open_result(body)) return std::nullopt;
  const bool tap = starts_with_any(body, {"ok ", "not ok "});
  // Newer releases of node put a warning sign before a TODO test that failed.
  if (eat(body, "⚠ ")) {
    Marked marked{.text = body};
    apply_directive(marked);
    return marked.outcome == Outcome::Skipped ? std::optional(marked) : std::nullopt;
  }
  const bool node = body.starts_with("✖");
  std::optional<Outcome> outcome = eat_glyph(body);
  if (outcome) {
    eat_blanks(body);
    // `✗ FAIL: name` says one thing twice, while in `✓ FAIL CLOSED` the word is part of the name.
    std::string_view rest = body;
    const std::optional<Outcome> word = eat_result_word(rest);
    if (word == outcome || (word == Outcome::Skipped && body.starts_with("SKIP"))) {
      body = rest;
      outcome = word;
    }
  } else {
    outcome = eat_result_word(body);
  }
  if (!outcome) return std::nullopt;
  eat_numbering(body, tap);
  Marked marked{.outcome = *outcome, .text = body};
  if (tap || node || outcome != Outcome::Failed) apply_directive(marked);
  return marked;
}

std::unique_ptr<Format> marked_format() { return std::make_unique<MarkedFormat>(); }

}  // namespace reproof::output
