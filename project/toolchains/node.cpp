#include <algorithm>

#include "project/toolchains/detection.hpp"
#include "support/json/json.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string script_of(const JsonValue& package, std::string_view name) {
  const auto scripts = std::ranges::find(package.children, "scripts", &JsonValue::key);
  if (scripts == package.children.end()) return {};
  const auto script = std::ranges::find(scripts->children, name, &JsonValue::key);
  return script == scripts->children.end() ? "" : script->string;
}

std::optional<Toolchain> detect_node(const fs::path& root, const std::string& tool) {
  if (!has_file(root / "package.json")) return std::nullopt;
  const std::string text = text_of(root / "package.json");
  if (trim(text).empty()) return std::nullopt;
  const JsonValue package = parse_json(text, "package.json");
  const std::string test = script_of(package, "test");
  if (test.empty() || contains(test, "no test specified")) return std::nullopt;
  const bool is_npm = tool == "npm";
  return Toolchain{.languages = {SourceLanguage::JavaScript},
                   .setup = is_npm && has_file(root / "package-lock.json") ? "npm ci" : tool + " install",
                   .build = script_of(package, "build").empty() ? "" : tool + " run build",
                   .command = tool + " test"};
}

}  // namespace

std::optional<Toolchain> detect_pnpm(const fs::path& root) {
  const bool uses_pnpm = has_file(root / "pnpm-lock.yaml") || has_file(root / "pnpm-workspace.yaml") ||
                         contains(text_of(root / "package.json"), "\"pnpm@");
  return uses_pnpm ? detect_node(root, "pnpm") : std::nullopt;
}

std::optional<Toolchain> detect_npm(const fs::path& root) { return detect_node(root, "npm"); }

}  // namespace reproof
