// pytest. A failure may appear three times: as a result under -v, as a section, and in the short summary.

#include <fmt/format.h>

#include "checks/frameworks/framework.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

std::optional<Outcome> eat_outcome(std::string_view& text) {
  std::string_view rest = text;
  std::optional<Outcome> outcome;
  if (eat(rest, "PASSED")) {
    outcome = Outcome::Passed;
  } else if (eat_any(rest, {"FAILED", "ERROR"})) {
    outcome = Outcome::Failed;
  } else if (eat_any(rest, {"SKIPPED", "XFAIL", "XPASS"})) {
    outcome = Outcome::Skipped;
  }
  if (!outcome || !(rest.empty() || eat(rest, " "))) return std::nullopt;
  text = rest;
  return outcome;
}

bool is_test_id(std::string_view text) { return contains(before(text, " "), ".py::"); }

/// A test's id ends at a space that is outside its parameters.
std::string_view leading_id(std::string_view text) {
  const std::string_view word = before(text, " ");
  if (!contains(word, "[")) return word;
  const size_t close = text.find("] ");
  return close == npos ? text : text.substr(0, close + 1);
}

/// The title of `===== title =====`.
std::optional<std::string_view> title_of(std::string_view text, char rule) {
  if (!eat_while(text, [&](char c) { return c == rule; }) || !eat(text, " ") || !text.ends_with(rule)) {
    return std::nullopt;
  }
  const size_t end = text.find_last_not_of(rule);
  if (end == npos || text[end] != ' ') return std::nullopt;
  return text.substr(0, end);
}

class PytestFormat : public Format {
 public:
  [[nodiscard]] bool explains_later() const override { return true; }

  LineUse read(const Line& line, CheckRecorder& out) override {
    if (const auto title = title_of(line.text, '='); title && enter(*title, out)) return LineUse::Taken;
    if (is_totals(line.body)) {
      enter(line.body, out);
      return LineUse::None;
    }
    switch (section_) {
      case Section::Failures:
        return read_failure(line, out);
      case Section::Quoted:
        return LineUse::Taken;
      case Section::Results:
        break;
    }
    return read_result(line, out);
  }

  void outline(std::string_view line, LineUse use, Outline& out) override {
    const auto title = title_of(line, '=');
    if (title == "test session starts") {
      out.begin_program("pytest");
      if (use != LineUse::Source) out.next_program();
    }
    if (title && contains(*title, " in ") && ends_with_any(*title, {"s", ")"}) && out.running == "pytest")
      out.end_program(true);
    if (use == LineUse::None && is_totals(title.value_or(line))) out.stated_total += sum_of_outcomes(line);
    if (opens(line, "!") && line.ends_with('!') &&
        contains_any(line, {" stopping after ", "Interrupt", "outcomes.Exit"})) {
      out.note_stop(fmt::format(
          "pytest stopped early ({}){}", trim(replace_all(line, "!", "")),
          contains(line, "during collection") ? "" : "; run it without -x, --maxfail or --stepwise"));
    }
  }

 private:
  enum class Section { Results, Failures, Quoted };

  /// `1 failed, 2 passed in 0.02s`
  static bool is_totals(std::string_view text) {
    return eat_digits(text) && contains(text, " in ") && ends_with_any(text, {"s", ")"}) &&
           starts_with_any(text, {" failed", " passed", " skipped", " error", " xfailed", " deselected"});
  }

  bool enter(std::string_view title, CheckRecorder& out) {
    if (is_any(title, {"FAILURES", "ERRORS"})) {
      section_ = Section::Failures;
    } else if (is_any(title, {"warnings summary", "PASSES", "XFAILURES", "XPASSES"})) {
      section_ = Section::Quoted;
    } else if (is_any(title, {"test session starts", "short test summary info"}) || is_totals(title)) {
      section_ = Section::Results;
      count_skips(title, out);
    } else {
      return false;
    }
    out.reset();
    return !is_totals(title);
  }

  void count_skips(std::string_view totals, const CheckRecorder& out) {
    if (!is_totals(totals)) return;
    size_t skipped = 0;
    if (contains(totals, " skipped")) {
      const std::string_view left = before(totals, " skipped");
      skipped = leading_number<size_t>(left.substr(left.rfind(' ') + 1)).value_or(0);
    }
    out.builder().add_unnamed_skips(skipped - std::min(skipped, named_skips_));
    named_skips_ = 0;
  }

  LineUse read_failure(const Line& line, CheckRecorder& out) {
    if (auto title = title_of(line.text, '_'); title && !title->starts_with("_ ")) {
      out.reset();
      captured_ = false;
      const bool is_hook = eat_any(*title, {"ERROR at setup of ", "ERROR at teardown of "});
      if (!title->starts_with("ERROR collecting ")) out.open(*title, Outcome::Failed);
      if (is_hook) out.blame(InfraFailure::Hook);
      return LineUse::Taken;
    }
    if (const auto title = title_of(line.text, '-'); title && title->starts_with("Captured "))
      captured_ = true;
    std::string_view text = line.text;
    if (captured_) return LineUse::Taken;
    if (!eat(text, "E ")) {
      // With --tb=native the exception stands at the margin.
      if (line.indent > 0 || !(parse_thrown(text) || text == "MemoryError")) return LineUse::Source;
    }
    text = trim(text);
    out.detail(text);
    if (parse_thrown(text) || text.starts_with("assert ")) out.message(text);
    return LineUse::Report;
  }

  LineUse read_result(const Line& line, CheckRecorder& out) {
    std::string_view text = line.body;
    if (text.size() < 5) return LineUse::None;
    if (awaited_.empty() && !contains(text, ".py")) return LineUse::None;
    // pytest-xdist: `[gw0] [ 50%] PASSED id`
    if (text.starts_with("[gw") && contains(text, "%] ")) text.remove_prefix(text.find("%] ") + 3);
    std::string_view id;
    if (is_test_id(text)) {
      id = leading_id(text);
      text = trim(text.substr(id.size()));
    }
    const std::optional<Outcome> outcome = eat_outcome(text);
    if (!outcome) {
      // Under -s, the test's own output comes before its result.
      if (id.empty()) return LineUse::None;
      awaited_ = id;
      return LineUse::Report;
    }
    if (id.empty() && is_test_id(text)) id = leading_id(text);
    if (id.empty() && (text.empty() || starts_with_any(trim(text), {"[", "("}))) id = awaited_;
    // A summary line about a whole file, or about a place in one, names no test.
    if (id.empty())
      return text.starts_with('[') || before(text, " ").ends_with(".py") ? LineUse::Taken : LineUse::None;
    out.open(id, *outcome);
    awaited_.clear();
    if (outcome == Outcome::Skipped) ++named_skips_;
    if (outcome != Outcome::Failed) return LineUse::Taken;
    if (contains(text, " - ")) {
      out.detail(text.substr(text.find(" - ") + 3));
      out.message(text.substr(text.find(" - ") + 3));
    }
    return LineUse::Report;
  }

  Section section_ = Section::Results;
  bool captured_ = false;
  std::string awaited_;
  size_t named_skips_ = 0;
};

}  // namespace

const Framework pytest_framework{.make_format = make_format<PytestFormat>};

}  // namespace reproof::output
