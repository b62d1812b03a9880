#include "mutator/languages/rust/crates.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof::scan::rust {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

std::string output_of(const std::string& line, const fs::path& root) {
  const Captured result = capture(shell(line, root));
  if (!result.status.success())
    throw Error("reading Rust needs `" + line +
                "`, which failed: " + printable(shortened(trim(result.errors), 400)));
  return result.output;
}

/// A line that has cargo print the packages which one call builds. Other flags than these do not choose any.
std::string tree_line(const Words& call, bool is_cargo) {
  const auto is_listed = [](std::string_view flags, const std::string& word) {
    return contains(flags, " " + word + " ");
  };
  std::string line = "cargo tree --color never --prefix depth --format '|{f}|{p}'";
  // A script may test any member, and its other flags are its own.
  bool may_be_any = !is_cargo;
  for (auto word = call.begin(); word != call.end() && *word != "--"; ++word) {
    const bool is_short = word->starts_with("-p") || word->starts_with("-F");
    const std::string flag = word->substr(0, is_short ? 2 : word->find('='));
    if (!is_cargo && !flag.ends_with("features")) continue;
    if (is_listed(" --all-features --no-default-features --offline --locked --frozen ", flag))
      line += " " + flag;
    if (is_listed(" --workspace --all ", flag)) may_be_any = true;
    if (!is_listed(" -p --package --exclude -F --features --target --manifest-path ", flag)) continue;
    std::string given = shell_quote(*word);
    if (flag == *word && word + 1 != call.end()) given += " " + shell_quote(*++word);
    if (!contains(given, "$")) {
      line += " " + given;
    } else if (is_listed(" -p --package ", flag)) {
      may_be_any = true;
    }
  }
  return may_be_any ? line + " --workspace" : line;
}

/// One for each call of cargo in the command that builds something to run.
Words tree_lines(const std::string& command) {
  std::vector<Words> calls(1);
  for (const ShellToken& token : shell_tokens(command, ";|&()\n")) {
    if (token.is_operator) {
      calls.emplace_back();
    } else {
      calls.back().push_back(token.text);
    }
  }
  Words lines;
  std::string steps;
  for (const Words& call : calls) {
    if (call.size() == 2 && call[0] == "cd") steps += "cd " + shell_quote(call[1]) + "; ";
    const auto cargo = std::ranges::find_if(
        call, [](const std::string& word) { return fs::path(word).filename() == "cargo"; });
    const auto builds = [](const std::string& word) {
      return contains(" test t nextest build b run r ", " " + word + " ");
    };
    if (std::any_of(cargo, call.end(), builds)) lines.push_back(steps + tree_line({cargo, call.end()}, true));
  }
  if (lines.empty()) lines.push_back(tree_line(shell_words(command, ";|&()"), false));
  return lines;
}

/// `cargo tree` writes the lock file, and a scan leaves the project as it was.
class KeptFile {
 public:
  explicit KeptFile(fs::path file) : file_(std::move(file)), text_(try_read_file(file_)) {}
  KeptFile(const KeptFile&) = delete;
  KeptFile& operator=(const KeptFile&) = delete;

  ~KeptFile() {
    std::error_code ignored;
    if (try_read_file(file_) == text_) return;
    if (text_) {
      std::ofstream(file_, std::ios::binary) << *text_;
    } else {
      fs::remove(file_, ignored);
    }
  }

 private:
  fs::path file_;
  std::optional<std::string> text_;
};

struct BuiltPackage {
  std::set<std::string> features;
  /// Of a mere dependency, only the library is built.
  bool is_selected = false;
};

/// By their manifests, the packages on this machine that the command builds.
std::map<fs::path, BuiltPackage> built_packages(const fs::path& root, const std::string& command) {
  std::map<fs::path, BuiltPackage> built;
  for (const std::string& line : tree_lines(command)) {
    const std::string tree = output_of(line, root);
    // As `1|default,std|name v1.0.0 (/its/folder)`. A repeated one ends with ` (*)`.
    for (std::string_view row : split_lines(tree)) {
      if (row.ends_with(" (*)")) row.remove_suffix(4);
      const std::vector<std::string_view> fields = split(row, '|');
      const std::size_t at = row.find(" (/");
      if (fields.size() < 3 || at == row.npos) continue;
      BuiltPackage& package = built[fs::path(row.substr(at + 2, row.size() - at - 3)) / "Cargo.toml"];
      package.is_selected = package.is_selected || fields[0] == "0";
      for (const std::string_view feature : split(fields[1], ',')) package.features.emplace(feature);
    }
  }
  return built;
}

json metadata_of(const fs::path& manifest) {
  return json::parse(output_of("cargo metadata --no-deps --format-version 1", manifest.parent_path()));
}

class ModuleFinder {
 public:
  ModuleFinder(Configuration configuration, std::map<fs::path, Module>& found)
      : configuration_(std::move(configuration)), found_(found) {}

  /// `folder` holds the files of its modules.
  void enter(const fs::path& file, const fs::path& folder, Standing standing) {
    std::error_code absent;
    const fs::path real = fs::canonical(file, absent);
    if (absent) return;
    const auto [known, is_new] = found_.try_emplace(real, Module{configuration_, standing});
    // Two lines may name one file, each under its own `cfg`.
    if (!is_new && (known->second.standing.skipped.empty() || !standing.skipped.empty())) return;
    known->second = {configuration_, standing};
    const std::string text = try_read_file(real).value_or("");
    search(parse(text).root, file.parent_path(), folder, standing);
  }

 private:
  /// A `path` attribute starts from `base`.
  void search(const Node& parent, const fs::path& base, const fs::path& folder, Standing outer) {
    for_each_child(parent, outer, configuration_,
                   [&](const Node& node, Standing standing, const auto& attributes) {
                     if (node.kind == "macro_definition") return note_macro(node);
                     if (node.kind == "macro_invocation") return search_macro(node, base, folder, standing);
                     if (node.kind != "mod_item") return search(node, base, folder, standing);
                     const fs::path path = path_among(attributes, base);
                     const std::string name = replace_all(node["name"].text, "r#", "");
                     if (!node["body"].kind.empty()) {
                       const fs::path inner = path.empty() ? folder / name : path;
                       search(node["body"], inner, inner, standing);
                     } else if (!path.empty()) {
                       enter(path, path.parent_path(), standing);
                     } else {
                       enter(folder / (name + ".rs"), folder / name, standing);
                       enter(folder / name / "mod.rs", folder / name, standing);
                     }
                   });
  }

  /// Empty if none gives one. The files of other configurations are noted as left out.
  fs::path path_among(const std::vector<const Node*>& attributes, const fs::path& base) {
    fs::path chosen;
    for (const Node* item : attributes) {
      const Node& attribute = item->inner();
      if (attribute.inner().text == "path" && chosen.empty()) chosen = base / attribute["value"].inner().text;
      if (attribute.inner().text != "cfg_attr") continue;
      const std::vector<Node>& tokens = attribute["arguments"].children;
      for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (tokens[i].text != "path" || tokens[i + 1].text != "=") continue;
        const fs::path path = base / tokens[i + 2].inner().text;
        if (chosen.empty() && applies(attribute["arguments"], configuration_)) {
          chosen = path;
        } else if (path.extension() == ".rs") {
          enter(path, path.parent_path(), {.skipped = not_built});
        }
      }
    }
    return chosen;
  }

  void note_macro(const Node& definition) {
    const std::string_view rules = definition.text.substr(definition.text.find('!') + 1);
    if (!contains(rules, "cfg") && !contains(rules, "!") && contains(rules, ":item"))
      plain_macros_.emplace(definition["name"].text);
  }

  void search_macro(const Node& call, const fs::path& base, const fs::path& folder, Standing standing) {
    const Node& input = call.first([](const Node& child) { return child.kind == "token_tree"; });
    if (!contains(input.text, "mod ")) return;
    const auto search_within = [&](const Node& tree, std::string text) {
      text += tree.text.substr(1, tree.text.size() - 2);
      search(parse(text).root, base, folder, standing);
    };
    if (!call["macro"].text.ends_with("cfg_if")) {
      if (standing.skipped.empty() && !plain_macros_.contains(call["macro"].text))
        standing.skipped = "in a module that a macro may leave out";
      return search_within(input, "");
    }
    std::string earlier;
    std::string own;
    for (const Node& part : input.children) {
      if (part.kind != "token_tree") continue;
      if (part.text.starts_with('[')) {
        own = "all" +
              std::string(part.first([](const Node& child) { return child.kind == "token_tree"; }).text);
      } else {
        search_within(part, fmt::format("#![cfg(all(not(any({})), {}))]\n", earlier, own));
        earlier += std::exchange(own, "") + ",";
      }
    }
  }

  Configuration configuration_;
  std::map<fs::path, Module>& found_;
  /// Those that take items, and neither put them under a `cfg` nor hand them on.
  std::set<std::string, std::less<>> plain_macros_;
};

}  // namespace

Configuration host_configuration(const fs::path& root, const std::string& command) {
  Configuration configuration;
  const std::string options = output_of("rustc --print cfg $RUSTFLAGS", root);
  for (const std::string_view option : split_lines(options)) configuration.options.emplace(option);
  if (contains(command, " --release")) configuration.options.erase("debug_assertions");
  return configuration;
}

std::map<fs::path, Module> modules_of(const fs::path& root, const std::string& command) {
  const json workspace = metadata_of(root / "Cargo.toml");
  const KeptFile lock(fs::path(workspace.at("workspace_root").get<std::string>()) / "Cargo.lock");
  const std::map<fs::path, BuiltPackage> built = built_packages(root, command);
  std::map<fs::path, json> packages;
  const auto add_members = [&](const json& metadata) {
    for (const json& package : metadata.at("packages"))
      packages.emplace(package.at("manifest_path").get<std::string>(), package);
  };
  add_members(workspace);
  for (const auto& [manifest, use] : built) {
    if (!packages.contains(manifest) && is_within(manifest, root)) add_members(metadata_of(manifest));
  }
  const Configuration host = host_configuration(root, command);
  std::map<fs::path, Module> modules;
  for (const auto& [manifest, package] : packages) {
    const BuiltPackage use = built.contains(manifest) ? built.at(manifest) : BuiltPackage();
    const std::set<std::string>& enabled = use.features;
    Configuration configuration = host;
    for (const std::string& feature : enabled) configuration.options.insert("feature=\"" + feature + "\"");
    configuration.has_build_script = std::ranges::any_of(
        package.at("targets"), [](const json& target) { return target.at("kind").at(0) == "custom-build"; });
    ModuleFinder finder(std::move(configuration), modules);
    for (const json& target : package.at("targets")) {
      const bool has_features =
          std::ranges::all_of(target.value("required-features", Words()),
                              [&](const std::string& name) { return enabled.contains(name); });
      const fs::path file = target.at("src_path").get<std::string>();
      const std::string kind = target.at("kind").at(0);
      const bool is_library = kind.ends_with("lib") || kind == "proc-macro";
      const bool is_built = has_features && (is_library ? built.contains(manifest) : use.is_selected);
      finder.enter(file, file.parent_path(), {.skipped = is_built ? "" : not_built});
    }
  }
  return modules;
}

}  // namespace reproof::scan::rust
