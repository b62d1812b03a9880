// The console reporter of Catch2 2 and 3. A header names the test and its sections, wrapped at 80 columns.

#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "checks/frameworks/framework.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

constexpr size_t kMostWrappedLines = 6;

/// A line may have been broken at a space or inside a word. Takes the reading that holds the most of a label.
std::string unwrapped(const std::vector<std::string>& lines, const MultiStringFinder& labels) {
  std::string best;
  size_t best_score = 0;
  for (size_t glued = 0; !lines.empty() && glued < size_t{1} << (lines.size() - 1); ++glued) {
    std::string text = lines.front();
    for (size_t i = 1; i < lines.size(); ++i) text += ((glued >> (i - 1)) % 2 == 1 ? "" : " ") + lines[i];
    size_t score = 1;
    labels.find(text, [&](size_t label, size_t) { score += labels.words()[label].size(); });
    if (score > best_score) {
      best = std::move(text);
      best_score = score;
    }
  }
  return best;
}

/// `test cases: 3 | 1 failed | 2 failed as expected`. Only this tells a `[!mayfail]` test from another.
bool counts_a_failure(std::string_view line) {
  return opens(line, "test cases: ") && (line.ends_with(" failed") || contains(line, " failed |"));
}

class Catch2Format : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    if (line.body.ends_with(" host application.")) announced_ = true;
    if (counts_a_failure(line.body)) out.builder().confirm_failures();
    if (opens(line.body, "test cases: ") && line.body.ends_with(" failed as expected"))
      out.builder().note_allowed_failures();
    if (line.indent == 0 && is_rule(line.body, '-')) return read_rule(out);
    if (state_ == State::Header) return read_header(line, out);
    if (state_ == State::AfterHeader && !line.body.empty()) {
      state_ = State::Outside;
      if (is_digit(line.body.back()) && contains(line.body, ":")) return LineUse::Taken;
    }
    if (line.indent == 0 && is_rule(line.body, '.') && !candidate_.empty()) {
      out.reset();
      name_ = std::exchange(candidate_, "");
      return LineUse::Taken;
    }
    if (name_.empty()) return LineUse::None;
    if (line.indent == 0 && read_assertion(line.body, out)) return LineUse::Taken;
    if (state_ == State::Assertion) return read_details(line, out);
    return LineUse::None;
  }

  void outline(std::string_view line, LineUse use, Outline& out) override {
    if (!starts_with_any(line, {"test cases: ", "All tests passed ("})) return;
    // These flags mean something else to other programs.
    for (const std::string& word : out.last_step) {
      if (is_any(word, {"-a", "-x"})) out.note_stop_flag(word);
    }
    if (use != LineUse::Source) out.next_program();
    if (use != LineUse::None) return;
    out.stated_total += eat(line, "test cases: ") ? leading_number(trim(line)).value_or(0)
                                                  : number_before(line, " test case");
  }

 private:
  enum class State { Outside, Header, AfterHeader, Assertion };

  LineUse read_rule(CheckRecorder& out) {
    if (state_ != State::Header || lines_.empty()) {
      state_ = State::Header;
      candidate_.clear();
      lines_.clear();
      return LineUse::None;
    }
    end_component(out);
    state_ = State::AfterHeader;
    return LineUse::Taken;
  }

  /// Other programs draw such rules too, so header lines are hidden only once Catch2 has announced itself.
  LineUse read_header(const Line& line, CheckRecorder& out) {
    if (line.indent == 2 && !lines_.empty()) end_component(out);
    if (line.body.empty() || lines_.size() >= kMostWrappedLines || candidate_.size() > 4096) {
      state_ = State::Outside;
      candidate_.clear();
      return LineUse::None;
    }
    lines_.emplace_back(line.body.substr(0, 512));
    return announced_ ? LineUse::Taken : LineUse::None;
  }

  void end_component(const CheckRecorder& out) {
    candidate_ += (candidate_.empty() ? "" : " > ") + unwrapped(lines_, out.builder().finder());
    lines_.clear();
  }

  bool read_assertion(std::string_view text, CheckRecorder& out) {
    if (!ends_with_any(text,
                       {": FAILED:", ": PASSED:", ": SKIPPED:", ": FAILED - but was ok:", ": warning:"})) {
      return false;
    }
    out.close();
    failed_ = text.ends_with(": FAILED:");
    if (!text.ends_with(": warning:")) {
      out.open(name_, failed_                      ? Outcome::Failed
                      : text.ends_with("SKIPPED:") ? Outcome::Skipped
                                                   : Outcome::Passed);
      out.note_forgivable();
      out.place(before(text, ": FAILED"));
    }
    state_ = State::Assertion;
    interrupted_ = false;
    lines_.clear();
    return true;
  }

  LineUse read_details(const Line& line, CheckRecorder& out) {
    if (line.indent == 0 && !line.body.empty()) {
      if (!starts_with_any(line.body, {"with ", "due to ", "explicitly ", "because "})) {
        state_ = State::Outside;
        if (is_rule(line.body, '=')) name_.clear();
        return LineUse::None;
      }
      // Messages in scope when something else went wrong say nothing of their assertion.
      interrupted_ = line.body.starts_with("due to ");
      lines_.clear();
    }
    if (!failed_) return LineUse::Taken;
    out.detail(line.body);
    if (interrupted_) return LineUse::Report;
    if (line.indent == 0) return LineUse::Taken;
    if (lines_.size() >= kMostWrappedLines) lines_.erase(lines_.begin());
    lines_.emplace_back(line.body.substr(0, 512));
    for (auto first = lines_.begin(); first != lines_.end(); ++first) {
      out.message(unwrapped({first, lines_.end()}, out.builder().finder()));
    }
    if (line.text.size() < kShortestWrappedLine) lines_.clear();
    return LineUse::Taken;
  }

  static constexpr size_t kShortestWrappedLine = 50;

  State state_ = State::Outside;
  bool announced_ = false;
  /// The latest header, until the dotted rule below it confirms it.
  std::string candidate_;
  std::string name_;
  /// The wrapped lines of the name or message being read.
  std::vector<std::string> lines_;
  bool failed_ = false;
  bool interrupted_ = false;
};

bool has_catch2_totals(std::string_view output) {
  return contains(output, "All tests passed (") || contains(output, "\nassertions: ");
}

std::vector<std::string> catch2_names(std::string_view listing) {
  std::vector<std::string> names;
  // It ran its tests, so it is some other framework.
  if (has_catch2_totals(listing)) return names;
  for (std::string_view name : split_lines(listing)) {
    if (name.starts_with("\"#") && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

// Each asks version 2, whose exit code is the number of tests, and then version 3. `*` brings in hidden
// tests.
constexpr Inquiry catch2_inquiry{
    .signature = "5Catch",
    .list_tests = R"("$p" '*' --list-test-names-only | grep . || "$p" '*' --list-tests --verbosity quiet)",
    .read_list = catch2_names,
    .list_allowed = R"(t='[!mayfail],[!shouldfail]'; "$p" "$t" --list-test-names-only | grep . ||)"
                    R"( "$p" "$t" --list-tests --verbosity quiet)",
    .show_sections =
        [](std::string_view test) {
          const ListedTest listed{std::string(test)};
          return "\"$p\" --success " + shell_quote(escaped_names({&listed, 1}, ""));
        },
    .fixture_macro = "TEST_CASE_METHOD",
    .other_reporter = [](std::string_view word, std::string_view next) -> size_t {
      const Words others{"compact", "xml", "XML", "junit", "JUnit", "json", "JSON", "sonarqube", "SonarQube"};
      if (is_any(word, {"-r", "--reporter"})) return is_any(next, others) ? 2 : 0;
      return eat(word, "--reporter=") && is_any(word, others) ? 1 : 0;
    }};

constexpr TestSelection catch2_selection{
    .recognises = [](const PlainCommand&, std::string_view output) { return has_catch2_totals(output); },
    .can_split =
        [](const PlainCommand& command) { return !has_argument(command, {"--shard", "-f", "--input-file"}); },

    .list =
        [](const PlainCommand& command) {
          // Version 2, whose exit code is the number of tests, and then version 3.
          return if_compiled(command, fmt::format("{0} --list-test-names-only | grep . || "
                                                  "{0} --list-tests --verbosity quiet",
                                                  command.call));
        },
    .read =
        [](const PlainCommand&, std::string_view listing) {
          std::vector<ListedTest> tests;
          for (std::string& name : catch2_names(listing)) {
            // No escape keeps a star at either end from matching other tests.
            if (!name.starts_with('*') && !name.ends_with('*')) add_listed(tests, std::move(name));
          }
          return tests;
        },
    .select =
        [](const PlainCommand& command, std::span<const ListedTest> tests) {
          const bool aborts = has_argument(command, {"-a", "-x", "--abort"});
          return command.lead + command.call + (aborts ? " " : " --abort ") +
                 shell_quote(escaped_names(tests, ","));
        },
    // Names match whatever their case, so one may bring in a hidden twin.
    .ran_only =
        [](std::span<const ListedTest> tests, std::string_view output) {
          return contains(output, " in " + counted(tests.size(), "test case") + ")") ||
                 contains(replace_all(output, " ", ""), fmt::format("\ntestcases:{}|", tests.size()));
        }};

}  // namespace

const Framework catch2_framework{.make_format = make_format<Catch2Format>,
                                 .selection = &catch2_selection,
                                 .is_stop_flag =
                                     [](std::string_view word, std::span<const std::string>) {
                                       return is_any(before(word, "="), {"--abort", "--abortx"});
                                     },
                                 .inquiry = &catch2_inquiry};

}  // namespace reproof::output
