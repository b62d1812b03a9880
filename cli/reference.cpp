#include "cli/reference.hpp"

#include <unistd.h>

#include "cli/settings.hpp"
#include "support/descriptor.hpp"

namespace reproof::cli {
namespace {

ExitCode print(const std::string& text) {
  if (!write_all(STDOUT_FILENO, text)) throw_errno("cannot write to standard output");
  return ExitCode::Ok;
}

}  // namespace

std::vector<Subcommand> with_reference_commands(std::vector<Subcommand> commands,
                                                const std::string& version) {
  commands.push_back(
      {"schema", "Print the JSON Schema of reproof.json", {}, [own = commands](const Arguments&) {
         return print(settings_schema(own));
       }});
  commands.push_back({"completion",
                      "Print the completion script for a shell",
                      {{"shell", "SHELL", "bash, zsh or fish", false, {"bash", "zsh", "fish"}}}});
  commands.push_back({"man", "Print the man page, for `man -l -`"});
  const std::vector<Subcommand> all = commands;
  commands.end()[-2].run = [all](const Arguments& arguments) {
    return print(completion_script(arguments.text("shell").value_or(""), all));
  };
  commands.back().run = [all, version](const Arguments&) { return print(man_page(all, version)); };
  return commands;
}

}  // namespace reproof::cli
