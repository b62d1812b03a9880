#include "checks/plugins/warm_frameworks.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <span>

#include "support/plain_command.hpp"
#include "support/text.hpp"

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

/// The script that `npm test`, `pnpm run unit` or the like runs. Empty if the words do anything more.
std::string script_called_by(std::span<const std::string> words, const fs::path& root) {
  if (!is_one_of(fs::path(words.front()).filename().string(), {"npm", "pnpm", "yarn"})) return "";
  std::vector<std::string> rest(words.begin() + 1, std::ranges::find(words, "--"));
  std::erase_if(rest, [](const std::string& word) { return is_one_of(word, {"run", "--silent", "-s"}); });
  if (rest.size() != 1) return "";
  const auto package =
      nlohmann::json::parse(try_read_file(root / "package.json").value_or(""), nullptr, false);
  const auto scripts = package.find("scripts");
  if (scripts == package.end() || scripts->contains("pre" + rest[0]) || scripts->contains("post" + rest[0]))
    return "";
  const auto script = scripts->find(rest[0]);
  return script != scripts->end() && script->is_string() ? script->get<std::string>() : "";
}

}  // namespace

std::string warm_framework_of(std::string_view line, const fs::path& root) {
  auto command = parse_plain_command(without_expansions(line));
  constexpr int deepest_script = 4;
  for (int depth = 0; command && !contains(command->lead, "cd ") && depth < deepest_script; ++depth) {
    const std::string script = script_called_by(command->words, root);
    if (script.empty()) break;
    command = parse_plain_command(without_expansions(script));
  }
  if (!command) return "";
  if (is_one_of(fs::path(command->words.front()).filename().string(), {"node", "tsx"}) &&
      std::ranges::count(command->words, "--test") > 0)
    return "node:test";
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

bool may_start_node_runners(std::string_view line) {
  const auto is_named = [&](std::string_view program) { return contains(line, program); };
  return line.find_first_of(";|") == line.npos &&
         std::ranges::any_of(std::array{"npm", "yarn", "jest", "mocha", "vitest", " --test"}, is_named);
}

std::string line_for_node_runners(std::string_view line, const fs::path& plugins) {
  return "exec node " + shell_quote((plugins / "node/warm_command.cjs").string()) + " " + shell_quote(line);
}

}  // namespace reproof
