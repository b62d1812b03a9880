#include "checks/frameworks/inquiry.hpp"

#include <fmt/format.h>

#include <map>
#include <span>

#include "checks/frameworks/failure_phase.hpp"
#include "checks/frameworks/parser.hpp"
#include "support/shell_words.hpp"

namespace reproof::output {
namespace {

/// Each question costs a search of the tree.
constexpr size_t kMostQuestions = 16;

const Inquiry* inquiry_of(const LabelledFailure& failure) {
  return failure.framework == 0 ? nullptr : all_frameworks()[failure.framework - 1U]->inquiry;
}

std::string_view test_of(std::string_view name) { return before(name, " > "); }

/// Catch2 wraps a long name, which leaves its spaces in doubt.
bool is_same_test(std::string_view a, std::string_view b) {
  return replace_all(a, " ", "") == replace_all(b, " ", "");
}

/// No name that a framework prints is longer in its program, where a module's path may be stored apart.
std::string_view longest_word_of(std::string_view name) {
  std::string_view longest;
  while (!name.empty()) {
    eat_while(name, [](char c) { return !is_word(c); });
    const std::string_view start = name;
    eat_while(name, is_word);
    if (start.size() - name.size() > longest.size()) longest = start.substr(0, start.size() - name.size());
  }
  return longest;
}

void read_output(std::string_view output, TranscriptBuilder& builder) {
  Parser parser(builder, Parser::Stream::Nested);
  for (const std::string_view line : split_lines(output)) parser.read({.text = line});
  parser.finish();
}

/// The line without what tells one of the project's programs to use such a reporter. Empty if nothing does.
std::string with_console_reporter(std::string line, const Inquiry& inquiry) {
  const std::vector<ShellToken> tokens = shell_tokens(line, ";|&()\n");
  bool is_own_program = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string& word = tokens[i].text;
    if (i == 0 || tokens[i - 1].is_operator) {
      is_own_program = contains(word, "/") && !starts_with_any(word, {"/bin/", "/usr/"});
    } else if (is_own_program) {
      const size_t words = inquiry.other_reporter(word, i + 1 < tokens.size() ? tokens[i + 1].text : "");
      if (words > 0) return line.erase(tokens[i - 1].end, tokens[i + words - 1].end - tokens[i - 1].end);
    }
  }
  return "";
}

/// A run that failed and named no test is made again, if another reporter would name them.
void ask_for_console(TranscriptBuilder& builder, const TrialAccess& access) {
  const Transcript& run = builder.so_far();
  if (!access.has_failed || builder.finder().words().empty() || !run.failed.empty() ||
      run.reported.results > 0)
    return;
  for (const Framework* framework : all_frameworks()) {
    if (framework->inquiry == nullptr || framework->inquiry->other_reporter == nullptr) continue;
    const std::string line = with_console_reporter(access.command, *framework->inquiry);
    if (!line.empty()) return read_output(clean_text(access.run(line)), builder);
  }
}

class Inquirer {
 public:
  Inquirer(TranscriptBuilder& builder, const TrialAccess& access) : builder_(builder), access_(access) {}

  void settle(const LabelledFailure& failure, std::span<const LabelledFailure> all) {
    const Inquiry& inquiry = *inquiry_of(failure);
    Culprit culprit = Culprit::Hook;
    for (const LabelledFailure& other : all) {
      if (other.text == failure.text) culprit = std::max(culprit, culprit_of(other, inquiry));
    }
    if (culprit == Culprit::Hook) return builder_.blame(failure.text, InfraFailure::Hook);
    if (culprit == Culprit::Unknown) return builder_.doubt_phase(failure.text);
    if (may_be_allowed(builder_.so_far(), failure)) learn_if_allowed(failure, inquiry);
    if (quality_in_qualified(failure.text, failure.label) == MatchQuality::Part && !failure.has_listing &&
        !builder_.so_far().names_known.test(failure.framework))
      learn_names(failure, inquiry);
  }

 private:
  /// Runs `steps` for each compiled program that holds both the framework and the failed test. A script may
  /// have started it, so the command does not tell which it is.
  std::string ask(const LabelledFailure& failure, const Inquiry& inquiry, std::string_view steps) {
    std::string folders = ". ${CARGO_TARGET_DIR:+\"$CARGO_TARGET_DIR\"}";
    for (const std::string& word : shell_words(access_.command, ";|&()")) {
      if (starts_with_any(word, {"/", "../"}) && word.size() > 1) folders += " " + shell_quote(word);
    }
    const std::string line = fmt::format(
        "find {} '(' -name .git -o -name node_modules ')' -prune -o -type f -perm -u+x ! -name '*.so' "
        "! -name '*.so.*' -exec grep -lF -e {} {{}} + 2>/dev/null | while IFS= read -r p; do "
        "[ \"$(head -c 4 \"$p\" | tail -c 3)\" = ELF ] && grep -qF -e {} \"$p\" && "
        "{{ {}; }} </dev/null 2>/dev/null; done",
        folders, shell_quote(inquiry.signature), shell_quote(longest_word_of(test_of(failure.text))), steps);
    if (!answers_.contains(line) && answers_.size() >= kMostQuestions) return "";
    const auto [answer, is_new] = answers_.try_emplace(line);
    if (is_new) answer->second = clean_text(access_.run(line));
    return answer->second;
  }

  void learn_names(const LabelledFailure& failure, const Inquiry& inquiry) {
    const std::vector<std::string> names = inquiry.read_list(ask(failure, inquiry, inquiry.list_tests));
    const auto own = std::ranges::find_if(
        names, [&](const std::string& name) { return is_same_test(name, test_of(failure.text)); });
    if (own == names.end()) return;
    for (const std::string& name : names) builder_.add_listed(name);
    if (inquiry.show_sections != nullptr && contains(failure.text, " > ")) {
      TranscriptBuilder shown(builder_.finder().words());
      shown.listen([&](const Check& check) { builder_.add_listed(check.name); });
      read_output(ask(failure, inquiry, inquiry.show_sections(*own)), shown);
    }
    builder_.note_listed_beside(failure.text);
  }

  void learn_if_allowed(const LabelledFailure& failure, const Inquiry& inquiry) {
    const auto lists_it = [&](std::string_view steps) {
      return std::ranges::any_of(
          inquiry.read_list(ask(failure, inquiry, steps)),
          [&](const std::string& name) { return is_same_test(name, test_of(failure.text)); });
    };
    if (inquiry.list_allowed.empty()) return;
    if (lists_it(inquiry.list_allowed)) {
      builder_.forgive(failure.text);
    } else if (lists_it(inquiry.list_tests)) {
      builder_.confirm_failure(failure.text);
    }
  }

  enum class Culprit { Hook, Unknown, Body };

  Culprit culprit_of(const LabelledFailure& failure, const Inquiry& inquiry) {
    const std::string_view fixture = inquiry.fixture_prefix(failure.text);
    // All tests of a fixture get the same set-up.
    const bool set_up_works =
        !fixture.empty() && std::ranges::any_of(builder_.so_far().passed, [&](const std::string& name) {
          return name.starts_with(fixture);
        });
    Culprit culprit = failure.places.empty() ? Culprit::Body : Culprit::Hook;
    for (const std::string& place : failure.places) {
      const Phases phases = inquiry.lies_in_hook != nullptr
                                ? Phases{.body = !inquiry.lies_in_hook(place, test_of(failure.text), access_)}
                                : phases_.phases_at(place, test_of(failure.text), inquiry);
      if (!phases.body) continue;
      if (!phases.tear_down && (!phases.set_up || set_up_works)) return Culprit::Body;
      culprit = Culprit::Unknown;
    }
    return culprit;
  }

  TranscriptBuilder& builder_;
  const TrialAccess& access_;
  std::map<std::string, std::string> answers_;
  PhaseFinder phases_{access_};
};

}  // namespace

void settle_doubts(TranscriptBuilder& builder, const TrialAccess& access) {
  ask_for_console(builder, access);
  // A copy, since the answers change the transcript.
  std::vector<LabelledFailure> failures;
  for (const auto& [label, evidence] : builder.so_far().labels) {
    for (const auto& [kind, kept] : evidence.labelled_failures) {
      std::ranges::copy_if(kept, std::back_inserter(failures), [](const LabelledFailure& failure) {
        return failure.origin == Origin::Framework && failure.cause == InfraFailure::None &&
               inquiry_of(failure) != nullptr;
      });
    }
  }
  Inquirer inquirer(builder, access);
  for (const LabelledFailure& failure : failures) inquirer.settle(failure, failures);
}

}  // namespace reproof::output
