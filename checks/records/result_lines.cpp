#include "checks/records/result_lines.hpp"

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

bool is_raised_by_language(std::string_view type) {
  return is_any(type, {"TypeError", "ReferenceError", "SyntaxError", "RangeError", "NameError", "KeyError",
                       "IndexError", "AttributeError", "ImportError", "ModuleNotFoundError", "OSError",
                       "UnboundLocalError", "FileNotFoundError", "IndentationError"});
}

/// glibc's "Assertion `ok && "message"' failed."
std::optional<Thrown> parse_c_assertion(std::string_view body) {
  if (!body.ends_with("' failed.") || !contains(body, ": Assertion `")) return std::nullopt;
  std::string_view condition = body.substr(body.find(": Assertion `") + 13);
  condition = condition.substr(0, condition.rfind("' failed."));
  const size_t open = condition.starts_with("(\"") ? 1
                      : condition.ends_with('"')   ? condition.rfind('"', condition.size() - 2)
                      : condition.starts_with('"') ? 0
                                                   : npos;
  return Thrown{Origin::Assertion, open == npos ? condition : before(condition.substr(open + 1), "\"")};
}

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

std::optional<Thrown> parse_thrown(std::string_view body) {
  if (!contains(body, ":")) return std::nullopt;
  if (const auto assertion = parse_c_assertion(body)) return assertion;
  eat_any(body, {"Uncaught ", "Exception in thread \"main\" "});
  std::string_view rest = body;
  Thrown thrown{.origin = Origin::Error};
  if (eat_any(rest, {"Assertion failed:", "assertion failed:"})) {
    thrown.origin = Origin::Assertion;
  } else if (!eat_any(rest, {"what():", "panic:"})) {
    eat_while(rest, [](char c) { return is_word(c) || c == '.'; });
    const std::string_view type = last_component(body.substr(0, body.size() - rest.size()));
    if (!ends_with_any(type, {"Error", "Exception", "Failure", "Failed"})) return std::nullopt;
    if (rest.starts_with(" [") && contains(rest, "]:")) rest.remove_prefix(rest.find("]:") + 1);
    if (!eat(rest, ":")) return std::nullopt;
    if (contains(type, "Assert")) thrown.origin = Origin::Assertion;
    if (is_raised_by_language(type)) thrown.origin.reset();
  }
  rest = trim(rest);
  if (eat_any(rest, {"check failed: ", "Check failed: ", "assertion failed: ", "Assertion failed: ",
                     "ASSERTION FAILED: "})) {
    thrown.origin = Origin::Assertion;
  }
  thrown.message = rest;
  if (const auto marked = parse_marked(thrown.message); marked && marked->outcome == Outcome::Failed) {
    thrown = {Origin::Assertion, marked->text};
  }
  return thrown;
}

}  // namespace reproof::output
