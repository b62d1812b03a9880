#include "checks/plugins/plugins.hpp"

#include <algorithm>
#include <array>

#include "checks/plugins/plugin_files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string value_in(const SuiteLaunch& launch, const std::string& name) {
  const auto own = launch.variables.find(name);
  return own != launch.variables.end() ? own->second : environment_variable(name);
}

/// Puts `ours` first in a variable that lists things, also where the line sets that variable itself.
void prepend_to(SuiteLaunch& launch, const std::string& name, const std::string& ours, char separator) {
  const std::string theirs = value_in(launch, name);
  launch.variables[name] = theirs.empty() ? ours : ours + separator + theirs;

  // The value comes from a variable, so that it needs no quoting. Inside quotes nothing is changed.
  const std::string carrier = "REPROOF_" + name;
  std::string line;
  char quote = 0;
  for (std::size_t at = 0; at < launch.line.size(); ++at) {
    const char c = launch.line[at];
    line += c;
    if (c == '\\' && quote != '\'' && at + 1 < launch.line.size()) {
      line += launch.line[++at];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (quote == 0 && line.ends_with(name + "=")) {
      const std::size_t start = line.size() - name.size() - 1;
      if (start != 0 && !contains(" \t\n;&|(", line.substr(start - 1, 1))) continue;
      const bool is_empty =
          at + 1 == launch.line.size() || contains(" \t\n;&|)", launch.line.substr(at + 1, 1));
      line += "\"$" + carrier + (is_empty ? "" : std::string(1, separator)) + "\"";
      launch.variables[carrier] = ours;
    }
  }
  launch.line = std::move(line);
}

/// Such a project may record where it found a program, and a shim is gone after its trial.
bool may_record_programs(const fs::path& root) {
  return std::ranges::any_of(std::array{"CMakeLists.txt", "configure", "meson.build"}, [&](const char* name) {
    std::error_code unreadable;
    return fs::exists(root / name, unreadable);
  });
}

/// A shim for a program that is not installed would make it seem so.
void link_shims(const fs::path& folder) {
  static const std::vector<std::string> installed = [] {
    std::vector<std::string> names{"node", "python", "python3", "pytest"};
    std::erase_if(names, [](const std::string& name) { return !find_program(name); });
    return names;
  }();
  fs::permissions(folder / "shim.sh", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
  fs::create_directory(folder / "bin");
  for (const std::string& name : installed) fs::create_symlink("../shim.sh", folder / "bin" / name);
}

/// What `go env -w` stored, which the variable would hide.
std::string stored_go_flags() {
  fs::path file = environment_variable("GOENV");
  if (file.empty()) {
    const fs::path config = environment_variable("XDG_CONFIG_HOME");
    file = (config.empty() ? fs::path(environment_variable("HOME")) / ".config" : config) / "go/env";
  }
  const std::string stored = try_read_file(file).value_or("");
  for (const std::string_view line : split_lines(stored)) {
    if (line.starts_with("GOFLAGS=")) return std::string(line.substr(line.find('=') + 1));
  }
  return "";
}

}  // namespace

void attach_plugins(const fs::path& folder, const fs::path& root, SuiteLaunch& launch) {
  // Neither variable can list such a path.
  if (folder.string().find_first_of(":\"\\") != std::string::npos) return;
  if (fs::create_directory(folder)) {
    for (const PluginFile& file : plugin_files()) write_file(folder / file.path, file.text);
    link_shims(folder);
  }
  // The suite may run as another user.
  write_file(plugin_results(folder), "");
  fs::permissions(plugin_results(folder), fs::perms::group_write | fs::perms::others_write,
                  fs::perm_options::add);

  // Under its permission model, node may not read the plug-in.
  if (!contains(launch.line + value_in(launch, "NODE_OPTIONS"), "-permission"))
    prepend_to(launch, "NODE_OPTIONS", "--require \"" + (folder / "node/preload.cjs").string() + "\"", ' ');
  prepend_to(launch, "PYTHONPATH", folder / "python", ':');
  if (const std::string path = value_in(launch, "PATH"); !path.empty() && !may_record_programs(root))
    launch.variables["PATH"] = (folder / "bin").string() + ":" + path;
}

fs::path plugin_results(const fs::path& folder) { return folder / "results.jsonl"; }

void make_go_verbose(SuiteLaunch& launch) {
  static const std::string stored = stored_go_flags();
  if (value_in(launch, "GOFLAGS").empty()) launch.variables["GOFLAGS"] = stored;
  // Unlike -v, this spelling means nothing to go's other commands.
  prepend_to(launch, "GOFLAGS", "-test.v=true", ' ');
}

void make_ctest_explain(SuiteLaunch& launch) { launch.variables["CTEST_OUTPUT_ON_FAILURE"] = "1"; }

}  // namespace reproof
