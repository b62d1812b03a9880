#include "project/toolchains/script_steps.hpp"

#include <algorithm>
#include <span>

#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using StepTokens = std::span<const ShellToken>;

/// `words` has a blank on either side of each.
bool is_listed(std::string_view word, std::string_view words) {
  return !contains(word, " ") && contains(words, " " + std::string(word) + " ");
}

/// How many of the first tokens are a wrapper that only finds a program or measures coverage, and its
/// options.
std::size_t wrapper_length(StepTokens tokens) {
  if (tokens[0].text == "npx") return tokens.size() == 1 || is_listed(tokens[1].text, " c8 nyc ") ? 1 : 0;
  if (!is_listed(tokens[0].text, " c8 nyc ")) return 0;
  constexpr std::string_view with_value =
      " -r --reporter -o --reports-dir --report-dir -x --exclude -n --include -e --extension -c --config "
      "--src"
      " --lines --branches --functions --statements --temp-dir --temp-directory ";
  std::size_t length = 1;
  while (length < tokens.size() && tokens[length].text.starts_with('-')) {
    const std::string& option = tokens[length].text;
    if (option == "-i" || option.starts_with("--require")) return 0;
    length += is_listed(option, with_value) ? 2 : 1;
  }
  return std::min(length, tokens.size());
}

/// How many of the first tokens turn on watching, coverage or a check of types.
std::size_t extra_flag_length(StepTokens tokens) {
  const std::string& flag = tokens[0].text;
  if (!is_listed(flag.substr(0, flag.find('=')),
                 " --coverage --coverage.enabled --collectCoverage --watch --watchAll --typecheck"
                 " --experimental-test-coverage "))
    return 0;
  return tokens.size() > 1 && is_listed(tokens[1].text, " true false ") ? 2 : 1;
}

}  // namespace

bool changes_the_shell(const std::string& step) {
  const std::vector<std::string> words = shell_words(step);
  return std::ranges::all_of(words, [](const std::string& word) { return contains(word, "="); }) ||
         is_listed(words.front(), " cd pushd export unset set source . ulimit umask eval exec ");
}

bool only_inspects(const std::string& step) {
  const std::vector<std::string> words = shell_words(step);
  const bool reports_coverage =
      words.size() > 1 && is_listed(words[0], " c8 nyc ") && is_listed(words[1], " report check-coverage ");
  return reports_coverage || std::ranges::any_of(words, [](const std::string& word) {
           return word.ends_with("lint") || word.ends_with("fmt") ||
                  is_listed(word,
                            " --noEmit --check prettier dprint xo standard biome tsd knip attw codecov ");
         });
}

std::string runner_line(const std::string& step) {
  const std::vector<ShellToken> tokens = shell_tokens(step, "");
  const auto runner = std::ranges::find_if(tokens, [&](const ShellToken& token) {
    return is_listed(token.text, " vitest jest mocha ") ||
           (is_listed(token.text, " node tsx ") && contains(step + " ", " --test "));
  });
  if (runner == tokens.end()) return "";
  std::string line;
  for (auto token = tokens.begin(); token != tokens.end();) {
    const std::size_t dropped =
        token < runner ? wrapper_length({token, runner}) : extra_flag_length({token, tokens.end()});
    const std::size_t begin = token == tokens.begin() ? 0 : token[-1].end;
    if (dropped == 0) line += step.substr(begin, token->end - begin);
    token += static_cast<std::ptrdiff_t>(std::max<std::size_t>(dropped, 1));
  }
  const char* flags = runner->text == "vitest" ? " --run --coverage.enabled=false"
                      : runner->text == "jest" ? " --coverage=false"
                                               : "";
  return std::string(trim(line)) + flags;
}

}  // namespace reproof
