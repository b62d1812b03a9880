#include "project/toolchains/detection.hpp"

namespace reproof {

std::optional<Toolchain> detect_go(const fs::path& root) {
  if (!has_file(root / "go.mod")) return std::nullopt;
  return Toolchain{.languages = {SourceLanguage::Go},
                   .build = "go build ./...",
                   .command = "go test -v -count=1 ./...",
                   .progress_pattern = "^ *--- PASS: ",
                   .has_no_outputs = true};
}

}  // namespace reproof
