#include <fmt/format.h>

#include <algorithm>

#include "project/files/listing.hpp"
#include "project/git/status.hpp"
#include "project/toolchains/detection.hpp"
#include "project/toolchains/script_steps.hpp"
#include "support/json/json.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Words = std::vector<std::string>;

/// A project's `package.json`.
class PackageFile {
 public:
  explicit PackageFile(const fs::path& root)
      : text_(text_of(root / "package.json")),
        package_(trim(text_).empty() ? JsonValue() : parse_json(text_, "package.json")) {}

  [[nodiscard]] std::string member(std::string_view key, std::string_view inner = "") const {
    const JsonValue* value = &package_;
    for (const std::string_view name : {key, inner}) {
      if (name.empty()) continue;
      const auto found = std::ranges::find(value->children, name, &JsonValue::key);
      if (found == value->children.end()) return "";
      value = &*found;
    }
    return value->string;
  }

  /// The steps between `&&`, with those of the scripts that it calls. Nothing if it is more than such steps,
  /// or one of them acts on the next through the shell.
  [[nodiscard]] std::optional<Words> steps(const std::string& name, int depth = 0) const {
    constexpr int deepest = 8;
    const std::string script = member("scripts", name);
    Words all;
    if (script.empty() || depth > deepest) return all;
    const auto before = steps("pre" + name, depth + 1);
    if (!before) return std::nullopt;
    all = *before;
    std::size_t begin = 0;
    for (const ShellToken& token : shell_tokens(script + " &&", ";&|<>()")) {
      if (!token.is_operator) continue;
      if (token.text != "&&") return std::nullopt;
      const std::string step(trim(std::string_view(script).substr(begin, token.end - 2 - begin)));
      begin = token.end;
      const Words words = shell_words(step);
      if (words.empty() || changes_the_shell(step)) return std::nullopt;
      const bool calls_script = contains(" npm pnpm yarn ", " " + words[0] + " ") &&
                                (words.size() == 2 || (words.size() == 3 && words[1] == "run")) &&
                                !member("scripts", words.back()).empty();
      const auto own = calls_script ? steps(words.back(), depth + 1) : Words{step};
      if (!own) return std::nullopt;
      all.insert(all.end(), own->begin(), own->end());
    }
    // What follows the tests may upload or publish.
    for (const std::string& step : steps("post" + name, depth + 1).value_or(Words())) {
      if (!runner_line(step).empty() || std::ranges::any_of(shell_words(step), is_test_file))
        all.push_back(step);
    }
    return all;
  }

 private:
  std::string text_;
  JsonValue package_;
};

bool is_workspace(const fs::path& root) {
  // pnpm's file also holds the settings of a single package.
  return contains(text_of(root / "pnpm-workspace.yaml"), "packages") ||
         contains(text_of(root / "package.json"), "\"workspaces\"");
}

/// Whether a test imports what `build` makes: an ignored folder, or a package of the project by its name.
bool tests_use_a_build(const fs::path& root, const PackageFile& package) {
  Words signs{"/dist/", "/dist'", "/dist\"", "/build/"};
  for (const std::string& name : {package.member("name"), std::string(".."), std::string("../")}) {
    for (const char* quote : {"'", "\""}) {
      for (const char* way : {"from ", "require(", "import("})
        signs.push_back(fmt::format("{0}{1}{2}{1}", way, quote, name));
    }
  }
  for (const std::string& ignored : ignored_entries(open_project(root))) {
    if (ignored.ends_with('/') && ignored != "node_modules/") signs.push_back("./" + ignored);
  }
  // A tsconfig names a build's folder only to leave it out.
  const auto may_import = [](const fs::path& file) {
    return is_test_file(file) && file.extension() != ".json";
  };
  return std::ranges::any_of(discover_files(root, may_import), [&](const fs::path& test) {
    const std::string text = text_of(root / test);
    return std::ranges::any_of(signs, [&](const std::string& sign) { return contains(text, sign); });
  });
}

bool has_script(const fs::path& folder, const std::string& name) {
  const std::string script = PackageFile(folder).member("scripts", name);
  return !script.empty() && !contains(script, "no test specified");
}

/// The folders of a workspace's packages that have the script.
std::vector<fs::path> members_with(const fs::path& root, const std::string& script) {
  std::vector<fs::path> folders;
  if (!is_workspace(root)) return folders;
  const auto is_package = [](const fs::path& file) {
    return file.filename() == "package.json" && !is_test_file(file);
  };
  for (const fs::path& file : discover_files(root, is_package)) {
    if (has_script(root / file.parent_path(), script)) folders.push_back(file.parent_path());
  }
  return folders;
}

/// Empty if there are no tests.
std::string test_line(const fs::path& root, const std::string& tool) {
  if (has_script(root, "test")) return tool + " test";
  if (members_with(root, "test").empty()) return "";
  return tool == "pnpm" ? "pnpm -r test" : "npm test --workspaces --if-present";
}

/// Without a script at the root: the packages whose build a test may load, each behind those that it names.
std::string build_line(const fs::path& root, const std::string& tool) {
  if (has_script(root, "build")) return tool + " run build";
  std::vector<fs::path> waiting = members_with(root, "build");
  std::erase_if(waiting, [&](const fs::path& folder) {
    const PackageFile package(root / folder);
    const std::string main = package.member("main");
    const bool has_entry = !main.empty() || contains(text_of(root / folder / "package.json"), "\"exports\"");
    return (!has_entry || main.ends_with(".ts")) && !tests_use_a_build(root / folder, package);
  });
  std::string chosen;
  const std::function<void(const fs::path&)> add = [&](const fs::path& folder) {
    if (std::erase(waiting, folder) == 0) return;
    const std::string text = text_of(root / folder / "package.json");
    for (const fs::path& other : std::vector(waiting)) {
      if (contains(text, "\"" + PackageFile(root / other).member("name") + "\":")) add(other);
    }
    chosen += (tool == "pnpm" ? " --filter " : " -w ") + shell_quote("./" + folder.string());
  };
  for (const fs::path& folder : std::vector(waiting)) add(folder);
  return chosen.empty() ? "" : tool + chosen + " run build";
}

/// As a package manager sets it, which takes longer to start than many suites take to run.
std::string with_installed_programs(const fs::path& root) {
  std::string path = "PATH=\"";
  std::string folder = "$PWD";
  for (fs::path above = root; above != above.parent_path(); above = above.parent_path(), folder += "/..") {
    if (above == root || fs::exists(above / "node_modules/.bin")) path += folder + "/node_modules/.bin:";
  }
  return path + "$PATH\" ";
}

/// The `test` script without what any changed source would fail. No command if it starts no known runner.
ScanSuite tests_alone(const fs::path& root, const PackageFile& package, const std::string& first_build) {
  const std::string programs = with_installed_programs(root);
  Words builds;
  Words runs;
  if (!first_build.empty()) builds.push_back(first_build);
  for (const std::string& step : package.steps("test").value_or(Words())) {
    if (const std::string line = runner_line(step); !line.empty()) {
      runs.push_back(programs + line);
    } else if (!only_inspects(step)) {
      (runs.empty() ? builds : runs).push_back(programs + step);
    }
  }
  return {join(builds, " && "), join(runs, " && ")};
}

std::optional<Toolchain> detect_node(const fs::path& root, const std::string& tool) {
  const PackageFile package(root);
  ScanSuite suite{.command = test_line(root, tool)};
  if (suite.command.empty()) return std::nullopt;
  suite.build = build_line(root, tool);
  const bool is_npm = tool == "npm";
  // A linter that comes first would keep the tests from meeting a mutant.
  const Words steps = package.steps("test").value_or(Words());
  const auto runs_tests = [](const std::string& step) { return !runner_line(step).empty(); };
  if (std::any_of(steps.begin(), std::ranges::find_if(steps, runs_tests), only_inspects)) {
    if (ScanSuite alone = tests_alone(root, package, suite.build); !alone.command.empty())
      suite = std::move(alone);
  }
  return Toolchain{.languages = {SourceLanguage::JavaScript},
                   .setup = is_npm && has_file(root / "package-lock.json") ? "npm ci" : tool + " install",
                   .build = suite.build,
                   .command = suite.command};
}

}  // namespace

std::optional<Toolchain> detect_pnpm(const fs::path& root) {
  const bool uses_pnpm = has_file(root / "pnpm-lock.yaml") || has_file(root / "pnpm-workspace.yaml") ||
                         contains(text_of(root / "package.json"), "\"pnpm@");
  return uses_pnpm ? detect_node(root, "pnpm") : std::nullopt;
}

std::optional<Toolchain> detect_npm(const fs::path& root) { return detect_node(root, "npm"); }

std::optional<ScanSuite> node_scan_suite(const fs::path& root) {
  const bool is_pnpm = detect_pnpm(root).has_value();
  if (!is_pnpm && !detect_npm(root)) return std::nullopt;
  const std::string tool = is_pnpm ? "pnpm" : "npm";
  const PackageFile package(root);
  std::string build = build_line(root, tool);
  if (!build.empty() && !is_workspace(root) && !tests_use_a_build(root, package)) build.clear();
  const ScanSuite alone = tests_alone(root, package, build);
  return alone.command.empty() ? ScanSuite{build, test_line(root, tool)} : alone;
}

}  // namespace reproof
