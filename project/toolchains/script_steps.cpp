#include "project/toolchains/script_steps.hpp"

#include <algorithm>
#include <span>

#include "support/files.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using StepTokens = std::span<const ShellToken>;

/// `words` has a blank on either side of each.
bool is_listed(std::string_view word, std::string_view words) {
  return !contains(word, " ") && contains(words, " " + std::string(word) + " ");
}

bool only_leads_a_program(const std::string& word) {
  return word.starts_with('-') || contains(word, "=") ||
         is_listed(word, " env cross-env node tsx npx npm pnpm yarn exec run dlx ");
}

/// How many of the first tokens are a wrapper that only finds a program or measures coverage, and its
/// options.
std::size_t wrapper_length(StepTokens tokens) {
  if (tokens[0].text == "npx") return tokens.size() == 1 || is_listed(tokens[1].text, " c8 nyc ") ? 1 : 0;
  if (!is_listed(tokens[0].text, " c8 nyc ")) return 0;
  std::size_t length = 1;
  for (bool may_be_a_value = false; length < tokens.size(); ++length) {
    const std::string& word = tokens[length].text;
    if (word == "-i" || word.starts_with("--require")) return 0;
    if (!word.starts_with('-') && (!may_be_a_value || only_leads_a_program(word))) break;
    const bool is_a_switch = is_listed(
        word, " -a -s --all --100 --cache --check-coverage --clean --per-file --silent --skip-full ");
    const bool has_value =
        !is_a_switch || (length + 1 < tokens.size() && is_listed(tokens[length + 1].text, " true false "));
    may_be_a_value = word.starts_with('-') && !contains(word, "=") && has_value;
  }
  return length;
}

/// How many of the first tokens turn on watching, coverage or a check of types.
std::size_t extra_flag_length(StepTokens tokens) {
  const std::string& flag = tokens[0].text;
  if (!is_listed(flag.substr(0, flag.find('=')),
                 " --coverage --coverage.enabled --collectCoverage --watch --watchAll --typecheck"
                 " --experimental-test-coverage --check-coverage "))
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
  auto program = words.begin();
  while (program != words.end() && (only_leads_a_program(*program) ||
                                    (program != words.begin() && is_listed(program[-1], " --filter -F "))))
    ++program;
  if (program == words.end()) return false;
  const std::string name = fs::path(*program).filename();
  const std::string verb = program + 1 != words.end() ? program[1] : "";
  const bool has_such_a_verb = is_listed(name, " c8 nyc next ng deno expo vue-cli-service ") &&
                               is_listed(verb, " report check-coverage lint fmt ");
  // What `node` runs may be a test, whatever its name.
  const bool is_a_script = program != words.begin() && is_listed(program[-1], " node tsx ");
  return has_such_a_verb || contains(step, "--noEmit") ||
         (!is_a_script && (name.ends_with("lint") || name.ends_with("fmt") ||
                           is_listed(name, " prettier dprint xo standard biome tsd knip attw codecov ")));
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
    std::size_t dropped = extra_flag_length({token, tokens.end()});
    if (dropped == 0 && token < runner) dropped = wrapper_length({token, runner});
    const std::size_t begin = token == tokens.begin() ? 0 : token[-1].end;
    if (dropped == 0) line += step.substr(begin, token->end - begin);
    if (dropped == 0 && token < runner && token->text == "nyc") line += " --check-coverage=false";
    token += static_cast<std::ptrdiff_t>(std::max<std::size_t>(dropped, 1));
  }
  const char* flags = runner->text == "vitest" ? " --run --coverage.enabled=false"
                      : runner->text == "jest" ? " --coverage=false"
                                               : "";
  return std::string(trim(line)) + flags;
}

}  // namespace reproof
