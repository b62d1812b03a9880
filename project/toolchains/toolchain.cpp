#include "project/toolchains/toolchain.hpp"

#include "project/toolchains/detection.hpp"

namespace reproof {
namespace {

struct Kind {
  std::string_view name;
  std::optional<Toolchain> (*detect)(const fs::path& root);
};

/// A Makefile often only wraps one of the others, and hides its output's detail.
constexpr Kind kinds[] = {{"cmake", detect_cmake}, {"cargo", detect_cargo}, {"go", detect_go},
                          {"pnpm", detect_pnpm},   {"npm", detect_npm},     {"pytest", detect_pytest},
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
