#include "mutator/languages/rust/crates.hpp"

#include <nlohmann/json.hpp>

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

/// The features that a command's flags name, alone or as `package/feature`.
Words features_named_in(const Words& words) {
  Words features;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_flag = (words[i] == "--features" || words[i] == "-F") && i + 1 < words.size();
    if (!is_flag && !words[i].starts_with("--features=")) continue;
    const std::string list = is_flag ? words[i + 1] : words[i].substr(words[i].find('=') + 1);
    std::ranges::move(shell_words(list, ","), std::back_inserter(features));
  }
  return features;
}

/// Cargo builds a package once, with all the features that the command and the other members ask of it.
class FeatureSets {
 public:
  FeatureSets(const json& packages, const Words& words) {
    for (const json& package : packages) declared_[package.at("name")] = package.at("features");
    for (const json& package : packages) {
      const std::string name = package.at("name");
      if (std::ranges::count(words, "--no-default-features") == 0) turn_on(name, "default");
      for (const std::string& feature : features_named_in(words)) turn_on(name, feature);
      for (const auto& feature : package.at("features").items()) {
        if (std::ranges::count(words, "--all-features") > 0) turn_on(name, feature.key());
      }
      for (const json& dependency : package.at("dependencies")) {
        if (dependency.value("uses_default_features", true)) turn_on(dependency.at("name"), "default");
        for (const json& feature : dependency.at("features")) turn_on(dependency.at("name"), feature);
      }
    }
  }

  std::map<std::string, std::set<std::string>> enabled;

 private:
  void turn_on(const std::string& package, const std::string& feature) {
    if (const std::size_t slash = feature.find('/'); slash != std::string::npos) {
      turn_on(package, feature.substr(0, slash));
      return turn_on(replace_all(feature.substr(0, slash), "?", ""), feature.substr(slash + 1));
    }
    const auto features = declared_.find(package);
    if (features == declared_.end() || !features->second.contains(feature) ||
        !enabled[package].insert(feature).second)
      return;
    for (const json& implied : features->second.at(feature)) turn_on(package, implied);
  }

  std::map<std::string, json> declared_;
};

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
                     if (node.kind != "mod_item") return search(node, base, folder, standing);
                     fs::path path;
                     for (const Node* attribute : attributes) {
                       if (attribute->inner().inner().text == "path")
                         path = base / attribute->inner()["value"].inner().text;
                     }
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

  Configuration configuration_;
  std::map<fs::path, Module>& found_;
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
  const json packages =
      json::parse(output_of("cargo metadata --no-deps --format-version 1", root)).at("packages");
  const Configuration host = host_configuration(root, command);
  FeatureSets features(packages, shell_words(command, ";|&()"));
  std::map<fs::path, Module> modules;
  for (const json& package : packages) {
    const std::set<std::string>& enabled = features.enabled[package.at("name")];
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
      finder.enter(file, file.parent_path(), {.skipped = has_features ? "" : not_built});
    }
  }
  return modules;
}

}  // namespace reproof::scan::rust
