#include "checks/plugins/warm_frameworks.hpp"

#include <algorithm>
#include <span>

#include "support/files.hpp"
#include "support/plain_command.hpp"

namespace reproof {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// With each `${...}` as a plain word.
std::string without_expansions(std::string_view text) {
  std::string line(text);
  for (std::size_t open = 0; (open = line.find("${", open)) != line.npos; ++open) {
    const std::size_t close = line.find_first_of("}(`", open);
    if (close != line.npos && line[close] == '}') line.replace(open, close + 1 - open, "x");
  }
  return line;
}

/// What follows a program that only starts another.
std::span<const std::string> after_launcher(std::span<const std::string> words) {
  const std::string program = fs::path(words.front()).filename();
  const bool has_verb = words.size() > 1 && is_one_of(words[1], {"exec", "run"});
  if (is_one_of(program, {"uv", "poetry"}) && has_verb) return words.subspan(2);
  if (program == "pnpm" && has_verb && words[1] == "exec") return words.subspan(2);
  if (!is_one_of(program, {"npx", "node", "cross-env", "env"})) return words;
  const auto is_setting = [](const std::string& word) {
    return word.starts_with('-') || word.find('=') != std::string::npos;
  };
  return {std::find_if_not(words.begin() + 1, words.end(), is_setting), words.end()};
}

}  // namespace

std::string warm_framework_of(std::string_view line) {
  const auto command = parse_plain_command(without_expansions(line));
  if (!command) return "";
  const std::span<const std::string> words = after_launcher(command->words);
  if (words.empty()) return "";
  std::string program = fs::path(words.front()).stem();
  if (is_one_of(program, {"jest", "mocha", "pytest", "vitest"})) return program;
  if (!program.starts_with("python")) return "";
  const auto is_other = [](const std::string& word) { return word == "-m" || !word.starts_with('-'); };
  const auto option = std::find_if(words.begin() + 1, words.end(), is_other);
  const bool has_module = words.end() - option >= 2 && *option == "-m";
  return has_module && is_one_of(option[1], {"pytest", "unittest"}) ? option[1] : "";
}

}  // namespace reproof
