#include "project/toolchains/detection.hpp"
#include "support/text.hpp"

namespace reproof {

std::optional<Toolchain> detect_cargo(const fs::path& root) {
  if (!has_file(root / "Cargo.toml")) return std::nullopt;
  const std::string test =
      contains(text_of(root / "Cargo.toml"), "[workspace]") ? "cargo test --workspace" : "cargo test";
  return Toolchain{.languages = {SourceLanguage::Rust},
                   .build = test + " --no-run",
                   .command = test + " --no-fail-fast",
                   .progress_pattern = "^test .* ok$"};
}

std::optional<ScanSuite> cargo_scan_suite(const fs::path& root) {
  const auto toolchain = detect_cargo(root);
  if (!toolchain) return std::nullopt;
  return ScanSuite{toolchain->build, toolchain->command};
}

}  // namespace reproof
