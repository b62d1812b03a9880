#include "cli/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "mutator/limits.hpp"
#include "mutator/regular_file.hpp"
#include "support/json/json.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

using JsonType = JsonValue::Type;

/// A change under test may edit the file, so it must not choose the project, the revisions or the cells
/// of a run, nor keep that run from grading or failing.
bool is_settable(const Option& option) {
  constexpr std::string_view per_run =
      " --cwd --root --base --head --rev --since --suite-from --only --unkilled --sample --shard --file "
      "--find"
      " --replace --replay --list --list-shards --recover --accept --resume --deadline --restore-deadline ";
  return !contains(per_run, " " + option.name() + " ");
}

/// "min-score" for `--min-score`.
std::string dashed_key(const Option& option) {
  return option.name().substr(option.name().find_first_not_of('-'));
}

/// "minScore", as fixtures spell their keys.
std::string settings_key(const Option& option) {
  std::string key = dashed_key(option);
  for (std::size_t dash = 0; (dash = key.find('-')) != key.npos; key.erase(dash, 1))
    key[dash + 1] = static_cast<char>(std::toupper(static_cast<unsigned char>(key[dash + 1])));
  return key;
}

bool takes_list(const Option& option) { return option.repeatable || option.value == "LIST"; }

[[noreturn]] void refuse_setting(const JsonValue& where, const std::string& why) {
  throw Error(place_of(settings_name, where.position) + ": " + why);
}

[[noreturn]] void refuse_key(const JsonValue& member, std::string_view owner,
                             const std::vector<std::string>& known) {
  const std::string key = shortened(member.key, 80);
  refuse_setting(member, fmt::format(R"(unknown key "{}"{}; the nearest is "{}")", printable(key), owner,
                                     nearest(key, known).value_or("")));
}

/// As the command line would give them.
std::vector<std::string> words_for(const Option& option, const JsonValue& value, const fs::path& root) {
  const auto must_be = [&](const char* wanted) {
    refuse_setting(value, fmt::format(R"("{}" must be {})", value.key, wanted));
  };
  if (option.value.empty()) {
    if (value.type != JsonType::Boolean) must_be("true or false");
    return value.boolean ? std::vector<std::string>{"true"} : std::vector<std::string>();
  }
  const bool is_path = std::ranges::count(split("FILE FIXTURE REPORT DIR", ' '), option.value) > 0;
  std::vector<std::string> words;
  const auto add = [&](const JsonValue& item) {
    if (item.type != JsonType::String && item.type != JsonType::Number)
      must_be(takes_list(option) ? "a string or a list of strings" : "a string or a number");
    const std::string word = item.type == JsonType::String ? item.string : std::string(item.source);
    if (word.find('\0') != word.npos) must_be("free of NUL characters");
    words.push_back(
        is_path && root != "." && word != "-" && !word.empty() ? fs::absolute(root / word).string() : word);
  };
  if (value.type == JsonType::Array && takes_list(option)) {
    std::ranges::for_each(value.children, add);
  } else {
    add(value);
  }
  return option.repeatable || words.empty() ? words : std::vector{join(words, ",")};
}

OptionValues read_section(const JsonValue& section, const Subcommand& command, const fs::path& root) {
  if (section.type != JsonType::Object)
    refuse_setting(section, fmt::format(R"("{}" must be an object in {{ }})", command.name));
  std::vector<std::string> known;
  for (const Option& option : command.options) {
    if (is_settable(option)) known.push_back(settings_key(option));
  }
  OptionValues values;
  for (const JsonValue& member : section.children) {
    const auto option = std::ranges::find_if(command.options, [&](const Option& one) {
      return member.key == settings_key(one) || member.key == dashed_key(one);
    });
    if (option == command.options.end()) refuse_key(member, " in \"" + command.name + "\"", known);
    if (!is_settable(*option))
      refuse_setting(member, option->name() + " can only be given on the command line");
    if (member.type != JsonType::Null &&
        !values.emplace(option->name(), words_for(*option, member, root)).second)
      refuse_setting(member, fmt::format(R"("{}" is set twice; keep one of the two)", member.key));
  }
  return values;
}

std::string schema_of(const Option& option) {
  const char* shape =
      option.value.empty() ? R"("type": ["boolean", "null"])"
      : takes_list(option)
          ? R"("type": ["string", "number", "array", "null"], "items": {"type": ["string", "number"]})"
          : R"("type": ["string", "number", "null"])";
  std::vector<std::string> choices;
  choices.reserve(option.choices.size());
  for (const std::string& choice : option.choices) choices.push_back(json_quoted(choice));
  return fmt::format(R"({{"description": {}, {}{}}})", json_quoted(option.help), shape,
                     choices.empty() ? "" : R"(, "examples": [)" + join(choices, ", ") + "]");
}

bool takes_key(const std::vector<Subcommand>& commands, const std::string& name, const std::string& key) {
  return std::ranges::any_of(commands, [&](const Subcommand& command) {
    return command.name == name && std::ranges::count(command.options, key, settings_key) > 0;
  });
}

OptionValues parse_settings(const std::string& text, const fs::path& root,
                            const std::vector<Subcommand>& commands, const std::string& chosen) {
  if (trim(text).empty()) return {};
  const JsonValue top = parse_json(text, settings_name);
  if (top.type != JsonType::Object)
    refuse_setting(top, R"(this must be an object, as in {"scan": {"exclude": ["old/**"]}})");
  std::vector<std::string> known;
  for (const Subcommand& command : commands) {
    if (has_settings(command)) known.push_back(command.name);
  }
  std::map<std::string, OptionValues> sections;
  for (const JsonValue& section : top.children) {
    if (section.key == "$schema") continue;
    const auto command = std::ranges::find(commands, section.key, &Subcommand::name);
    if (command == commands.end() && takes_key(commands, chosen, section.key))
      refuse_setting(section, fmt::format(R"("{0}" belongs under a command, as in {{"{1}": {{"{0}": …}}}})",
                                          section.key, chosen));
    if (command == commands.end() || !has_settings(*command))
      refuse_key(section, ", which must name a command", known);
    if (!sections.emplace(section.key, read_section(section, *command, root)).second)
      refuse_setting(section, fmt::format(R"("{}" is set twice; join the two)", section.key));
  }
  return sections[chosen];
}

}  // namespace

bool has_settings(const Subcommand& command) {
  // A broken file must not stand in its way.
  return command.name != "recover" && std::ranges::any_of(command.options, is_settable);
}

OptionValues read_settings(const fs::path& root, const std::vector<Subcommand>& commands,
                           const std::string& chosen) {
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(root / settings_name, absent))) return {};
  const std::string text = read_regular_file(root / settings_name, settings_name, limits::mebibyte);
  return parse_settings(text, root, commands, chosen);
}

OptionValues parse_base_settings(const std::string& text, const fs::path& root,
                                 const std::vector<Subcommand>& commands, const std::string& chosen) {
  try {
    return parse_settings(text, root, commands, chosen);
  } catch (const Error& error) {
    // The change that mends it must be able to pass.
    fmt::print(stderr, "reproof: no settings apply, since at base, {}\n", printable(error.what()));
    return {};
  }
}

std::string settings_schema(const std::vector<Subcommand>& commands) {
  std::vector<std::string> sections{R"("$schema": {"type": "string"})"};
  for (const Subcommand& command : commands) {
    if (!has_settings(command)) continue;
    std::vector<std::string> keys;
    for (const Option& option : command.options) {
      if (!is_settable(option)) continue;
      for (const std::string& key : std::set{settings_key(option), dashed_key(option)})
        keys.push_back(fmt::format("\n      {}: {}", json_quoted(key), schema_of(option)));
    }
    sections.push_back(fmt::format(
        R"({}: {{"description": {}, "type": "object", "additionalProperties": false, "properties": {{{}}}}})",
        json_quoted(command.name), json_quoted(command.summary), join(keys, ",")));
  }
  return fmt::format(R"({{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "reproof.json",
  "type": "object",
  "additionalProperties": false,
  "properties": {{
    {}
  }}
}}
)",
                     join(sections, ",\n    "));
}

}  // namespace reproof::cli
