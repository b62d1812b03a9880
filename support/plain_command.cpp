#include "support/plain_command.hpp"

#include <algorithm>

#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {

std::optional<PlainCommand> parse_plain_command(std::string_view line) {
  line = trim(line);
  std::vector<std::string> words;
  std::size_t start = 0;
  for (ShellToken& token : shell_tokens(line, ";|&<>(){}`#\n")) {
    if (!token.is_operator) {
      words.push_back(std::move(token.text));
      continue;
    }
    const bool prepares =
        !words.empty() && (words[0] == "cd" || words[0] == "export" || words[0] == "ulimit");
    if (!prepares || (token.text != ";" && token.text != "&&")) return std::nullopt;
    words.clear();
    start = token.end;
  }
  const auto program =
      std::ranges::find_if(words, [](const std::string& word) { return !contains(word, "="); });
  if (program == words.end()) return std::nullopt;
  const std::string_view call = trim(line.substr(start));
  return PlainCommand{.lead = std::string(line.substr(0, line.size() - call.size())),
                      .call = std::string(call),
                      .words = {program, words.end()},
                      .sets_variables = program != words.begin()};
}

bool may_forgive_failures(std::string_view line) {
  if (contains(line, "until-pass")) return true;
  return !parse_plain_command(line) && trim(line).find_first_of("|;\n") != std::string_view::npos;
}

}  // namespace reproof
