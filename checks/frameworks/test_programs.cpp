#include "checks/frameworks/test_programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/frameworks/framework.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// A program that it cannot save leaves no `words`. Hundreds of doc tests would fill a disk.
constexpr const char* recorder_script = R"sh(own=$(mktemp -d "${{0%/*}}/program.$(date +%s%N).XXXXXX") && (
  saved=$1
  case $1 in {})
    saved=$own/${{1##*/}}
    [ "$(du -sm "${{0%/*}}" | cut -f 1)" -lt 2000 ] && {{ ln "$1" "$saved" || cp "$1" "$saved"; }} || exit ;;
  esac
  env -0 >"$own/variables" && printf '%s\0' "$PWD" "$saved" "$@" >"$own/words"
) 2>/dev/null
exec "$@"
)sh";

std::vector<std::string> entries_of(const fs::path& file) {
  const std::string text = try_read_file(file).value_or("");
  const std::vector<std::string_view> entries = split(text, '\0');
  return {entries.begin(), entries.end() - 1};
}

}  // namespace

std::optional<ProgramRecorder> ProgramRecorder::of(std::string_view line, const fs::path& folder) {
  const auto command = parse_plain_command(line);
  if (!command) return std::nullopt;
  const std::vector<ShellToken> tokens = shell_tokens(command->call, "");
  const auto verb = std::ranges::find(tokens, "test", &ShellToken::text);
  if (verb == tokens.end()) return std::nullopt;
  for (const output::Framework* framework : output::all_frameworks()) {
    const ProgramLauncher* launcher = framework->launcher;
    const std::string arguments = launcher == nullptr ? "" : launcher->through(*command, folder / "recorder");
    if (arguments.empty()) continue;
    write_file(folder / "recorder", fmt::format(fmt::runtime(recorder_script), launcher->removed));
    return ProgramRecorder(
        *launcher, folder,
        fmt::format("env -0 >{}; {}{} {}{}", shell_quote((folder / "variables").string()), command->lead,
                    command->call.substr(0, verb->end), arguments, command->call.substr(verb->end)));
  }
  return std::nullopt;
}

std::vector<TestProgram> ProgramRecorder::programs(std::string_view output) const {
  const std::vector<std::string> inherited = entries_of(folder_ / "variables");
  std::set<fs::path> records;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.is_directory()) records.insert(entry.path());
  }
  std::vector<TestProgram> programs;
  for (const fs::path& record : records) {
    const std::vector<std::string> words = entries_of(record / "words");
    if (words.size() < 3) return {};
    const std::string& saved = words[1];
    const std::string& original = words[2];
    std::string line = "cd " + shell_quote(words[0]) + " && ";
    std::string variables;
    for (const std::string& variable : entries_of(record / "variables")) {
      if (std::ranges::count(inherited, variable) == 0 &&
          !output::starts_with_any(variable, {"_=", "PWD=", "OLDPWD=", "SHLVL="}))
        variables += " " + shell_quote(replace_all(variable, original, saved));
    }
    if (!variables.empty()) line += "export" + variables + " && ";
    line += shell_quote(saved);
    for (const std::string& argument : std::span(words).subspan(3)) line += " " + shell_quote(argument);
    programs.push_back({line.append(launcher_->stop_flag), saved == original ? "" : saved});
    launcher_->name_check(programs.back(), output);
  }
  return programs;
}

}  // namespace reproof
