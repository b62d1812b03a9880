#include "project/toolchains/toolchain.hpp"

#include "project/toolchains/detection.hpp"

namespace reproof {
namespace {

struct Kind {
  std::string_view name;
  std::optional<Toolchain> (*detect)(const fs::path& root);
  /// The `Language` whose scans it tests, if that needs no configured build.
  std::string_view language;
  std::optional<ScanSuite> (*scan_suite)(const fs::path& root) = nullptr;
};

/// A Makefile often only wraps one of the others, and hides its output's detail.
constexpr Kind kinds[] = {{"cmake", detect_cmake},
                          {"cargo", detect_cargo, "rust", cargo_scan_suite},
                          {"go", detect_go, "go", go_scan_suite},
                          {"pnpm", detect_pnpm},
                          {"npm", detect_npm, "javascript", node_scan_suite},
                          {"pytest", detect_pytest, "python", python_scan_suite},
                          {"make", detect_make}};

}  // namespace

std::vector<Toolchain> detect_toolchains(const fs::path& root) {
  std::vector<Toolchain> toolchains;
  for (const Kind& kind : kinds) {
    if (auto toolchain = kind.detect(root)) {
      toolchain->kind = kind.name;
      toolchains.push_back(std::move(*toolchain));
    }
  }
  return toolchains;
}

std::optional<ScanSuite> detect_scan_suite(const fs::path& root, std::string_view language) {
  for (const Kind& kind : kinds) {
    if (kind.language == language) return kind.scan_suite(root);
  }
  return std::nullopt;
}

Toolchain custom_toolchain() {
  return {
      .languages = {SourceLanguage::C, SourceLanguage::Cpp, SourceLanguage::JavaScript,
                    SourceLanguage::Python, SourceLanguage::Go, SourceLanguage::Rust, SourceLanguage::Shell},
      .progress_pattern = "^ *(ok|PASS|\\[ +OK \\]|✓|✔) "};
}

std::vector<std::string> toolchain_names() {
  std::vector<std::string> names;
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

}  // namespace reproof
