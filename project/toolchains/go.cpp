#include "project/toolchains/detection.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// The patterns of the project's packages. Empty if it has none. `./...` does not enter another module.
std::string go_packages(const fs::path& root) {
  if (!has_file(root / "go.work") || !find_program("go")) return has_file(root / "go.mod") ? "./..." : "";
  const Captured modules = capture({{"go", "list", "-m", "-f", "{{.Dir}}"}, root, {{"PWD", root}}});
  std::vector<std::string> patterns;
  for (const fs::path folder : split_lines(modules.output)) {
    if (is_within(folder, root))
      patterns.push_back(shell_quote("./" + (folder / "...").lexically_relative(root).string()));
  }
  return join(patterns, " ");
}

}  // namespace

std::optional<Toolchain> detect_go(const fs::path& root) {
  const std::string packages = go_packages(root);
  if (packages.empty()) return std::nullopt;
  return Toolchain{.languages = {SourceLanguage::Go},
                   .build = "go build " + packages,
                   .command = "go test -v -count=1 " + packages,
                   .progress_pattern = "^ *--- PASS: ",
                   .has_no_outputs = true};
}

/// vet is a linter, and objects to `(c) && false`. The build compiles the tests too, and runs none.
std::optional<ScanSuite> go_scan_suite(const fs::path& root) {
  const std::string packages = go_packages(root);
  if (packages.empty()) return std::nullopt;
  return ScanSuite{"go test -vet=off -exec true " + packages, "go test -vet=off -count=1 " + packages};
}

}  // namespace reproof
