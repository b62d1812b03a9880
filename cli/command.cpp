#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <span>

#include "cli/reference.hpp"
#include "cli/settings.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

void declare(CLI::App& parser, const Option& option) {
  if (option.value.empty()) {
    parser.add_flag(option.names)->description(option.help);
    return;
  }
  CLI::Option* added = parser.add_option(option.names)->description(option.help)->type_name(option.value);
  if (!option.repeatable) return;
  added->take_all();
  // If it expected none, the words after `--` would go to the main command.
  if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
}

std::string root_in(const OptionValues& given) {
  for (const char* name : {"--root", "--cwd"}) {
    const auto found = given.find(name);
    if (found != given.end() && !found->second.empty()) return found->second.back();
  }
  return ".";
}

[[noreturn]] void refuse_flag_value(const Option& option, const std::string& word) {
  throw Error(option.name() + " takes true, false or no value, not \"" + printable(word) + "\"");
}

/// CLI11 reads `--flag=`, as an unset variable leaves it, as `--flag`.
void refuse_empty_flag_values(const Subcommand& command, std::span<char*> words) {
  for (const std::string_view word : words) {
    if (word == "--") return;
    for (const Option& option : command.options) {
      if (option.value.empty() && word == option.name() + "=") refuse_flag_value(option, "");
    }
  }
}

Arguments collect(const CLI::App& parser, const Subcommand& command, const std::vector<Subcommand>& own) {
  OptionValues given;
  for (const Option& option : command.options)
    given[option.name()] = parser.get_option(option.name())->results();
  std::set<std::string> from_settings;
  if (has_settings(command) && std::ranges::count(own, command.name, &Subcommand::name) > 0) {
    // A change must not bring a broken file, even if it has no say yet.
    OptionValues settings = read_settings(root_in(given), own, command.name);
    if (const auto text =
            command.settings_at_base ? command.settings_at_base(Arguments(given)) : std::nullopt)
      settings = parse_base_settings(*text, root_in(given), own, command.name);
    for (auto& [name, words] : settings) {
      if (!given[name].empty()) continue;
      given[name] = std::move(words);
      from_settings.insert(name);
    }
  }
  for (const Option& option : command.options) {
    if (!option.value.empty()) continue;
    std::vector<std::string>& words = given[option.name()];
    for (const std::string& word : words) {
      if (word != "true" && word != "false") refuse_flag_value(option, word);
    }
    // `--whole-suite=false` takes back a setting.
    if (!words.empty() && words.back() == "false") words.clear();
  }
  return Arguments(std::move(given), std::move(from_settings));
}

/// An error about a flag that the user never typed says where it comes from.
ExitCode run_with(const Subcommand& command, const Arguments& arguments) {
  try {
    return command.run(arguments);
  } catch (const Error& error) {
    const std::string message = error.what();
    const std::string flag =
        message.starts_with("cannot scan ") ? "paths" : message.substr(0, message.find_first_of(" :"));
    if (!arguments.is_from_settings(flag)) throw;
    throw Error(message + " (" + settings_name + " sets " + flag + ")", error.code());
  }
}

}  // namespace

std::optional<std::string> Arguments::text(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  return all(name).back();
}

std::optional<long long> Arguments::number(const std::string& name, long long least, long long most) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const auto parsed = whole_number<long long>(*value);
  if (!parsed || *parsed < least || *parsed > most) {
    throw Error(name + " takes a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
                ", not \"" + *value + "\"");
  }
  return parsed;
}

int dispatch(const std::vector<Subcommand>& own, int argc, char** argv) {
  const std::vector<Subcommand> commands = with_reference_commands(own, REPROOF_VERSION);
  CLI::App app(std::string(purpose), "reproof");
  app.set_version_flag("--version", "reproof " REPROOF_VERSION);
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const Subcommand& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) declare(*parser, option);
    names.push_back(command.name);
  }
  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
    throw Error(std::string("there is no command \"") + argv[1] + "\"; the nearest is \"" +
                nearest(argv[1], names).value_or("") + "\"");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::BadInput);
  }
  for (const Subcommand& command : commands) {
    const CLI::App* parser = app.get_subcommand(command.name);
    if (!parser->parsed()) continue;
    refuse_empty_flag_values(command, {argv, static_cast<std::size_t>(argc)});
    return static_cast<int>(run_with(command, collect(*parser, command, own)));
  }
  std::cerr << app.help();
  return static_cast<int>(ExitCode::BadInput);
}

}  // namespace reproof::cli
