#include "support/shell_words.hpp"

#include <utility>

#include "support/ascii.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace reproof {

std::vector<ShellToken> shell_tokens(std::string_view line, std::string_view operators) {
  std::vector<ShellToken> tokens;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const std::string_view one = line.substr(at, 1);
    const std::string_view two = line.substr(at, 2);
    if (quote != '\'' && two == "\\\n") {
      ++at;
      continue;
    }
    if (quote == 0 && contains(operators, one)) {
      const std::string_view sign = two == "&&" || two == "||" ? two : one;
      at += sign.size() - 1;
      tokens.push_back({std::string(sign), at + 1, true});
      in_word = false;
      continue;
    }
    if (quote == 0 && contains(" \t\r\n", one)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) tokens.emplace_back();
    if (c == '\\' && two.size() == 2 && (quote == 0 || (quote == '"' && contains("\"\\$`", two.substr(1))))) {
      tokens.back().text += line[++at];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else {
      tokens.back().text += c;
    }
    tokens.back().end = at + 1;
  }
  if (quote != 0) tokens.push_back({std::string(1, quote), line.size(), true});
  return tokens;
}

std::vector<std::string> shell_words(std::string_view line, std::string_view operators) {
  std::vector<std::string> words;
  for (ShellToken& token : shell_tokens(line, operators)) {
    if (!token.is_operator) words.push_back(std::move(token.text));
  }
  return words;
}

namespace {

std::string expand_variables(std::string_view line) {
  std::string expanded;
  for (size_t at = 0; at < line.size();) {
    if (line[at] != '$') {
      expanded += line[at++];
      continue;
    }
    const bool braced = line.substr(++at).starts_with('{');
    at += braced ? 1 : 0;
    std::string name;
    while (at < line.size() && is_word_byte(line[at])) name += line[at++];
    at += braced ? 1 : 0;
    // Each trial has a temporary folder of its own, whatever the runner's is.
    if (name != "TMPDIR") expanded += environment_variable(name);
  }
  return expanded;
}

}  // namespace

std::vector<std::string> path_words(std::string_view line) {
  std::vector<std::string> words = shell_words(expand_variables(line), ";&|<>()=");
  for (std::string& word : words) {
    if (word.size() > 2 && word[0] == '-' && contains("/.~", word.substr(2, 1)))
      word.erase(0, 2);  // -B/build
    if (word.starts_with("~/")) word.replace(0, 1, environment_variable("HOME"));
  }
  std::erase_if(words, [](const std::string& word) { return !contains(word, "/"); });
  return words;
}

}  // namespace reproof
