#include "project/toolchains/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/files/listing.hpp"
#include "project/file_kinds.hpp"
#include "support/json/json.hpp"
#include "project/toolchains/cmake_cache.hpp"
#include "commands/authoring/first_cell.hpp"
#include "project/toolchains/makefile.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

using Detected = std::optional<Toolchain>;

bool has_file(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable);
}

std::string text_of(const fs::path& file) { return has_file(file) ? try_read_file(file).value_or("") : ""; }

Detected detect_cmake(const fs::path& root) {
  if (!has_file(root / "CMakeLists.txt")) return std::nullopt;
  const auto configured = configured_folder(root);
  const std::string folder = shell_quote(configured.value_or("build").string());
  std::string configure = fmt::format("cmake -S . -B {} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", folder);
  if (configured) {
    for (const std::string& argument : configure_arguments(root, *configured)) {
      const size_t value = argument.find('=') + 1;
      configure += " " + argument.substr(0, value) + shell_quote(argument.substr(value));
    }
  }
  const std::string build = "cmake --build " + folder;
  return Toolchain{.languages = {Language::C, Language::Cpp},
                 .setup = configure,
                 .build = configured
                              ? build
                              : fmt::format("(test -f build/CMakeCache.txt || {}) && {}", configure, build),
                 .command = fmt::format("ctest --test-dir {} --verbose --no-tests=error", folder),
                 .progress_pattern = "Test +#[0-9]+: .* Passed"};
}

Detected detect_cargo(const fs::path& root) {
  if (!has_file(root / "Cargo.toml")) return std::nullopt;
  const std::string test =
      contains(text_of(root / "Cargo.toml"), "[workspace]") ? "cargo test --workspace" : "cargo test";
  return Toolchain{.languages = {Language::Rust},
                 .build = test + " --no-run",
                 .command = test + " --no-fail-fast",
                 .progress_pattern = "^test .* ok$"};
}

Detected detect_go(const fs::path& root) {
  if (!has_file(root / "go.mod")) return std::nullopt;
  return Toolchain{.languages = {Language::Go},
                 .build = "go build ./...",
                 .command = "go test -v -count=1 ./...",
                 .progress_pattern = "^ *--- PASS: ",
                 .has_no_outputs = true};
}

std::string script_of(const JsonValue& package, std::string_view name) {
  const auto scripts = std::ranges::find(package.children, "scripts", &JsonValue::key);
  if (scripts == package.children.end()) return {};
  const auto script = std::ranges::find(scripts->children, name, &JsonValue::key);
  return script == scripts->children.end() ? "" : script->string;
}

/// What makes the runner at the end of a test script list each check. Further arguments reach only that one.
std::string reporter_flags(std::string_view script) {
  script.remove_prefix(script.find_last_of("&;|") + 1);
  if (contains(script, "reporter")) return {};
  if (contains(script, "vitest")) return "--run --reporter=tap-flat";
  if (contains(script, "jest")) return "--verbose";
  return contains(script, "mocha") ? "--reporter tap" : "";
}

Detected detect_node(const fs::path& root, const std::string& tool) {
  if (!has_file(root / "package.json")) return std::nullopt;
  const std::string text = text_of(root / "package.json");
  if (trim(text).empty()) return std::nullopt;
  const JsonValue package = parse_json(text, "package.json");
  const std::string test = script_of(package, "test");
  if (test.empty() || contains(test, "no test specified")) return std::nullopt;
  const std::string flags = reporter_flags(test);
  const bool is_npm = tool == "npm";
  return Toolchain{.languages = {Language::JavaScript},
                 .setup = is_npm && has_file(root / "package-lock.json") ? "npm ci" : tool + " install",
                 .build = script_of(package, "build").empty() ? "" : tool + " run build",
                 .command = tool + " test" + (flags.empty() ? "" : (is_npm ? " -- " : " ") + flags),
                 .progress_pattern = "^ *(ok [0-9]|[✓✔])"};
}

Detected detect_pnpm(const fs::path& root) {
  const bool uses_pnpm = has_file(root / "pnpm-lock.yaml") || has_file(root / "pnpm-workspace.yaml") ||
                         contains(text_of(root / "package.json"), "\"pnpm@");
  return uses_pnpm ? detect_node(root, "pnpm") : std::nullopt;
}

Detected detect_npm(const fs::path& root) { return detect_node(root, "npm"); }

/// As a module, pytest can import from the root. The program may belong to another Python than `python3`.
std::string pytest_launcher(const fs::path& root) {
  if (has_file(root / ".venv/bin/python")) return ".venv/bin/python -m pytest";
  const Command probe =
      shell("python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(\"pytest\"))'", root);
  return find_program("pytest") && !capture(probe).status.success() ? "pytest" : "python3 -m pytest";
}

Detected detect_pytest(const fs::path& root) {
  const auto is_python_test = [](const fs::path& file) {
    return file.extension() == ".py" &&
           (file.stem().string().starts_with("test_") || file.stem().string().ends_with("_test"));
  };
  if (!has_file(root / "pytest.ini") && !has_file(root / "conftest.py") &&
      !contains(text_of(root / "pyproject.toml"), "pytest") && discover_files(root, is_python_test).empty())
    return std::nullopt;
  // Unlike -v, --verbosity is not cancelled by a -q in the project's settings.
  return Toolchain{.languages = {Language::Python},
                 .command = pytest_launcher(root) + " --verbosity=1",
                 .progress_pattern = "::.* PASSED"};
}

Detected detect_make(const fs::path& root) {
  for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
    const Makefile makefile(text_of(root / name));
    if (makefile.test_target().empty()) continue;
    Toolchain toolchain = custom_toolchain();
    // A failed test must not pass for a failed build.
    for (const std::string& target : makefile.build_targets())
      toolchain.build += (toolchain.build.empty() ? "make " : " ") + shell_quote(target);
    toolchain.command = "make " + makefile.test_target();
    return toolchain;
  }
  return std::nullopt;
}

struct Kind {
  std::string_view name;
  Detected (*detect)(const fs::path& root);
};

/// A Makefile often only wraps one of the others, and hides its output's detail.
constexpr Kind kinds[] = {{"cmake", detect_cmake}, {"cargo", detect_cargo}, {"go", detect_go},
                          {"pnpm", detect_pnpm},   {"npm", detect_npm},     {"pytest", detect_pytest},
                          {"make", detect_make}};

}  // namespace

std::vector<Toolchain> detect_toolchains(const fs::path& root) {
  std::vector<Toolchain> toolchains;
  for (const Kind& kind : kinds) {
    if (Detected toolchain = kind.detect(root)) {
      toolchain->kind = kind.name;
      toolchains.push_back(std::move(*toolchain));
    }
  }
  return toolchains;
}

Toolchain custom_toolchain() {
  return {.languages = {Language::C, Language::Cpp, Language::JavaScript, Language::Python, Language::Go,
                        Language::Rust, Language::Shell},
          .progress_pattern = "^ *(ok|PASS|\\[ +OK \\]|✓|✔) "};
}

std::vector<std::string> toolchain_names() {
  std::vector<std::string> names;
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

std::string render_first_fixture(const fs::path& root, const Toolchain& toolchain) {
  std::string text = "{\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    if (valid_utf8(value) != value)
      throw Error(fmt::format("\"{}\" is not UTF-8, which a fixture cannot hold", key));
    if (!value.empty()) text += fmt::format("  \"{}\": {},\n", key, json_quoted(value));
  };
  add("setup", toolchain.setup);
  add("build", toolchain.build);
  add("command", toolchain.command);
  add("progressPattern", toolchain.progress_pattern);
  if (toolchain.has_no_outputs) text += "  \"outputs\": [],\n";

  std::vector<std::string> suite;
  for (const fs::path& file : discover_files(root, may_be_test)) {
    const auto language = language_of(file, "");
    if (language && std::ranges::count(toolchain.languages, *language) != 0 && is_own_source(file) &&
        valid_utf8(file.string()) == file.string())
      suite.push_back(json_quoted(file.string()));
  }
  constexpr size_t most_suite_files = 50;
  if (!suite.empty() && suite.size() <= most_suite_files)
    text += fmt::format("  \"suite\": [\n    {}\n  ],\n", join(suite, ",\n    "));
  return text + "  \"mutations\": []\n}\n";
}

}  // namespace reproof::authoring
