#include <fmt/format.h>

#include "cli/reference.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

/// How one shell completes each kind of value. `words` has a `{}` for the choices.
struct Completers {
  std::string_view nothing;
  std::string_view files;
  std::string_view folders;
  std::string_view revisions;
  std::string_view words;
};

constexpr std::string_view list_revisions =
    "git for-each-ref --format='%(refname:short)' 2>/dev/null; echo HEAD";

std::string completer_for(const Option& option, const Completers& shell) {
  if (!option.choices.empty()) return replace_all(shell.words, "{}", join(option.choices, " "));
  for (const std::string_view name : {"FILE", "FIXTURE", "REPORT", "PATH"}) {
    if (option.value.starts_with(name)) return std::string(shell.files);
  }
  return std::string(option.value == "DIR"   ? shell.folders
                     : option.value == "REV" ? shell.revisions
                                             : shell.nothing);
}

std::vector<Option> options_of(const Subcommand& command) {
  std::vector<Option> options = command.options;
  options.push_back({"--help", "", "Show the help"});
  return options;
}

std::string bash_script(const std::vector<Subcommand>& commands) {
  constexpr Completers bash{":", "_reproof_paths -f", "_reproof_paths -d",
                            "_reproof_words \"$(_reproof_revisions)\"", "_reproof_words '{}'"};
  std::string names;
  std::string values;
  std::string others;
  for (const Subcommand& command : commands) {
    names += command.name + " ";
    std::vector<std::string> flags;
    std::string operand;
    for (const Option& option : options_of(command)) {
      if (is_positional(option)) {
        operand = completer_for(option, bash);
        continue;
      }
      flags.push_back(replace_all(option.names, ",", " "));
      if (option.value.empty()) continue;
      values += fmt::format("    {}:{}) {} ;;\n", command.name,
                            replace_all(option.names, ",", " | " + command.name + ":"),
                            completer_for(option, bash));
    }
    const std::string offer_flags = fmt::format("_reproof_words '{}'", join(flags, " "));
    others += fmt::format(
        "    {}:*) {} ;;\n", command.name,
        operand.empty() ? offer_flags
                        : fmt::format("if [[ $word == -* ]]; then {}; else {}; fi", offer_flags, operand));
  }
  return fmt::format(R"sh(# bash completion for reproof

_reproof_revisions() {{ {}; }}

# Not compgen -W, which would expand a branch's name as shell code.
_reproof_words() {{
  local choice choices
  read -rd '' -a choices <<<"$1"
  for choice in "${{choices[@]}}"; do
    if [[ $choice == "$word"* ]]; then COMPREPLY+=("$choice"); fi
  done
}}

_reproof_paths() {{
  compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "$1" -- "$word")
}}

_reproof() {{
  local word=$2 before=$3
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _reproof_words '{}--help --version'
    return
  fi
  # Bash makes three words of --flag=value.
  if [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case ${{COMP_WORDS[1]}}:$before in
{}{}  esac
}}

complete -F _reproof reproof
)sh",
                     list_revisions, names, values, others);
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (c == '\\' || special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string zsh_specifications(const Option& option) {
  constexpr Completers zsh{" ", "_files", "_files -/", "_reproof_revisions", "({})"};
  const std::string value =
      option.value.empty() ? "" : ":" + escaped(option.value, ":") + ":" + completer_for(option, zsh);
  const std::string repeat = option.repeatable ? "*" : "";
  const auto line = [](const std::string& text) { return " \\\n        " + shell_quote(text); };
  if (is_positional(option)) return line(repeat + value);
  std::string lines;
  for (const std::string_view name : split(option.names, ',')) {
    const std::string_view joiner = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
    lines += line(fmt::format("{}{}{}[{}]{}", repeat, name, joiner, escaped(option.help, "[]:"), value));
  }
  return lines;
}

std::string zsh_script(const std::vector<Subcommand>& commands) {
  std::string names;
  std::string cases;
  for (const Subcommand& command : commands) {
    names += "    " + shell_quote(command.name + ":" + command.summary) + "\n";
    cases += "    " + command.name + ")\n      _arguments";
    for (const Option& option : options_of(command)) cases += zsh_specifications(option);
    cases += " ;;\n";
  }
  return fmt::format(R"sh(#compdef reproof

_reproof_revisions() {{ compadd -- ${{(f)"$({})"}} }}

_reproof() {{
  local -a subcommands=(
{}  )
  if ((CURRENT == 2)); then
    if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe command subcommands; fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}

# Loaded from fpath, this file is itself the first call.
if [[ $funcstack[1] == _reproof ]]; then _reproof "$@"; else compdef _reproof reproof; fi
)sh",
                     list_revisions, names, cases);
}

std::string fish_script(const std::vector<Subcommand>& commands) {
  constexpr Completers fish{"", " -F", " -a '(__fish_complete_directories (commandline -ct))'",
                            " -a '(__reproof_revisions)'", " -a '{}'"};
  const auto described = [](const std::string& help) { return " -d '" + escaped(help, "'") + "'\n"; };
  std::string script = fmt::format(R"sh(# fish completion for reproof

function __reproof_revisions
    {}
end

function __reproof_command_is
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

complete -c reproof -f
complete -c reproof -n __reproof_command_is -l help -d 'Show the help'
complete -c reproof -n __reproof_command_is -l version -d 'Show the version'
)sh",
                                   list_revisions);
  for (const Subcommand& command : commands) {
    script += "\ncomplete -c reproof -n __reproof_command_is -a " + command.name + described(command.summary);
    for (const Option& option : options_of(command)) {
      script += fmt::format("complete -c reproof -n '__reproof_command_is {}'", command.name);
      const std::string completer = completer_for(option, fish);
      if (is_positional(option)) {
        script += completer + "\n";
        continue;
      }
      for (const std::string_view name : split(option.names, ','))
        script.append(name.starts_with("--") ? " -l " : " -s ")
            .append(name.substr(name.find_first_not_of('-')));
      if (!option.value.empty()) script += (completer == fish.files ? " -r" : " -x") + completer;
      script += described(option.help);
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const std::string& shell, const std::vector<Subcommand>& commands) {
  if (shell == "bash") return bash_script(commands);
  if (shell == "zsh") return zsh_script(commands);
  if (shell == "fish") return fish_script(commands);
  throw Error("completion takes bash, zsh or fish" +
              (shell.empty() ? "" : ", not \"" + printable(shell) + "\""));
}

}  // namespace reproof::cli
