#include "support/plain_command.hpp"

#include <algorithm>

#include "mutator/languages/c/compile_database.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool only_prepares(std::string_view step) {
  const std::vector<std::string> words = scan::split_command(step);
  return !words.empty() && (words[0] == "cd" || words[0] == "export" || words[0] == "ulimit");
}

/// Where the last step starts, if all before it only prepare.
std::optional<std::size_t> last_step(std::string_view line) {
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == ';' || line.substr(at).starts_with("&&")) {
      if (!only_prepares(line.substr(start, at - start))) return std::nullopt;
      if (c == '&') ++at;
      start = at + 1;
    } else if (contains("|&<>(){}`#\n", line.substr(at, 1))) {
      return std::nullopt;
    }
  }
  return quote == 0 ? std::optional(start) : std::nullopt;
}

}  // namespace

std::optional<PlainCommand> parse_plain_command(std::string_view line) {
  line = trim(line);
  const auto start = last_step(line);
  if (!start) return std::nullopt;
  const std::string_view call = trim(line.substr(*start));
  std::vector<std::string> words = scan::split_command(call);
  const auto program =
      std::ranges::find_if(words, [](const std::string& word) { return !contains(word, "="); });
  if (program == words.end()) return std::nullopt;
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
