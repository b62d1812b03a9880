// Lines that hold a label in no listed format: a result behind a prefix or at the end, or just a mention.

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

/// How far from a label its result may stand.
constexpr size_t kReach = 200;
constexpr size_t kMostMentionsPerLine = 16;

bool has_word(std::string_view text, Words lower_case) {
  while (!text.empty()) {
    eat_while(text, [](char c) { return !is_word(c); });
    const std::string_view start = text;
    eat_while(text, is_word);
    const std::string_view word = start.substr(0, start.size() - text.size());
    const auto same_letter = [](char a, char b) { return (a | 0x20) == b; };
    for (const std::string_view wanted : lower_case) {
      if (std::ranges::equal(word, wanted, same_letter)) return true;
    }
  }
  return false;
}

/// The text on both sides of a label.
struct Context {
  std::string_view left;
  std::string_view label;
  std::string_view right;
};

/// A code frame's ` 12 | `, behind a prefix.
bool holds_gutter(std::string_view text) {
  const size_t bar = text.rfind(" | ");
  if (bar == npos || bar == 0 || !is_digit(text[bar - 1])) return false;
  const size_t before_number = text.find_last_not_of("0123456789", bar - 1);
  return before_number != npos && is_blank(text[before_number]);
}

/// True for what a logger, a task runner or unfinished progress output puts before a line.
bool is_prefix(std::string_view text) {
  if (has_any_char(text, "\"'`") || holds_gutter(text) ||
      has_word(text, {"expected", "actual", "got", "want", "error"}))
    return false;
  if (ends_with_any(text, {": ", "] ", "| ", ". ", "..", "  ", "\t"})) return true;
  const std::string_view word = trim(text);
  return text.ends_with(' ') && !word.empty() && is_digit(word.front()) && !contains(word, " ");
}

std::optional<Marked> find_prefixed(const Line& line, size_t label_at) {
  const size_t first = label_at > kReach ? label_at - kReach : 0;
  for (size_t at = first + 1; at < label_at; ++at) {
    if (!may_open_result(line.body.substr(at)) || (is_word(line.body[at - 1]) && !line.continued)) continue;
    const auto marked = parse_marked(line.body.substr(at));
    if (marked && (line.continued || is_prefix(line.body.substr(first, at - first)))) return marked;
  }
  return std::nullopt;
}

/// Where an `AssertionError: ` or the like starts, behind a prefix and before the label.
size_t find_error(std::string_view body, size_t label_at) {
  const size_t first = label_at > kReach ? label_at - kReach : 0;
  const std::string_view left = body.substr(first, label_at - first);
  const size_t type_end = std::min({left.find("Error: "), left.find("Error ["), left.find("Exception: ")});
  return type_end == npos ? npos : first + left.find_last_of(" \t", type_end) + 1;
}

/// `name ... ok`, `name: FAILED` and `name [PASS]`.
std::optional<Marked> find_suffixed(std::string_view body) {
  body = without_timing(body);
  const size_t cut = body.find_last_of(" \t.");
  if (cut == npos) return std::nullopt;
  const auto result = parse_marked(body.substr(cut + 1));
  if (!result || !result->text.empty()) return std::nullopt;
  std::string_view name = body.substr(0, body.find_last_not_of(" \t.:-=>", cut) + 1);
  if (ends_with_any(name, {" not", " NOT"})) return std::nullopt;
  if (name.size() + 1 == cut + 1 && body.ends_with(" ok")) return std::nullopt;
  return Marked{.outcome = result->outcome, .text = name};
}

/// A label that says so itself, such as `FAIL limit` or `TypeError: x is null`, names a line and not a check.
bool tells_of_failure(std::string_view label) {
  return has_word(label, {"fail", "fails", "failed", "failure", "error"}) || contains(label, "Error");
}

bool is_unquoted(const Context& at) {
  return !has_any_char(at.left, "\"'`") && !holds_gutter(at.left) &&
         !starts_with_any(at.left, {"+", "$ ", "> "}) && (at.right.empty() || !is_word(at.right.front()));
}

/// True if the line is the label, or says that the label failed and nothing else, as `check "limit" failed`
/// does.
bool reports_failure(const Line& line, const Context& at) {
  if (at.left.empty() && at.right.empty()) return !line.replayed;
  const std::string_view right = at.right.substr(0, at.right.find(": ", 1));
  if ((!at.left.empty() && is_word(at.left.back())) || (!right.empty() && is_word(right.front())))
    return false;
  if (tells_of_failure(at.label)) return is_unquoted(at);
  std::string rest = std::string(at.left) + " " + std::string(right);
  std::ranges::replace_if(rest, [](char c) { return contains("\"'`|:[]", {&c, 1}); }, ' ');
  bool says_failed = false;
  for (const std::string_view word : split(rest, ' ')) {
    const bool is_verdict = has_word(word, {"failed", "fails"}) && std::ranges::all_of(word, is_letter);
    if (!is_verdict && !is_any(word, {"", "check", "Check", "test", "Test", "assertion", "Assertion"}))
      return false;
    says_failed = says_failed || is_verdict;
  }
  return says_failed;
}

}  // namespace

void read_quoted_result(const Line& line, TranscriptBuilder& builder) {
  builder.finder().find(line.body, [&](size_t word_index, size_t at) {
    const std::string_view label = builder.finder().words()[word_index];
    if ((at == 0 && parse_marked(label)) || ends_with_any(label, {" FAIL", " FAILED", "***Failed"})) {
      builder.add_unknown(line.body, word_index, true);
    }
  });
}

LineUse read_unknown(const Line& line, CheckRecorder& out) {
  const MultiStringFinder& finder = out.builder().finder();
  size_t first = npos;
  size_t last = 0;
  finder.find(line.body, [&](size_t, size_t at) {
    first = std::min(first, at);
    last = at;
  });
  if (first == npos) return LineUse::None;

  if (const size_t error = find_error(line.body, first); error != npos) {
    const auto thrown = parse_thrown(line.body.substr(error));
    if (thrown && is_prefix(line.body.substr(0, error))) record_thrown(line.body.substr(error), *thrown, out);
    return LineUse::Report;
  }

  std::optional<Marked> marked = find_prefixed(line, first);
  if (!marked && last != first) marked = find_prefixed(line, last);
  if (!marked && !line.continued) marked = find_suffixed(line.body);
  if (marked && finder.occur_in(marked->text)) {
    out.open(marked->text, marked->outcome, Origin::Embedded);
    return marked->outcome == Outcome::Failed ? LineUse::Report : LineUse::Taken;
  }

  size_t mentions = 0;
  finder.find(line.body, [&](size_t word_index, size_t at) {
    if (++mentions > kMostMentionsPerLine) return;
    const size_t size = finder.words()[word_index].size();
    const size_t start = at > kReach ? at - kReach : 0;
    const Context context{.left = line.body.substr(start, at - start),
                          .label = line.body.substr(at, size),
                          .right = line.body.substr(at + size, kReach)};
    out.builder().add_unknown(line.body.substr(start, at - start + size + kReach), word_index,
                              reports_failure(line, context), is_unquoted(context));
  });
  return LineUse::None;
}

}  // namespace reproof::output
