#include "project/files/listing.hpp"
#include "project/toolchains/detection.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// As a module, pytest can import from the root. The program may belong to another Python than `python3`.
std::string pytest_launcher(const fs::path& root) {
  if (has_file(root / ".venv/bin/python")) return ".venv/bin/python -m pytest";
  const Command probe =
      shell("python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(\"pytest\"))'", root);
  return find_program("pytest") && !capture(probe).status.success() ? "pytest" : "python3 -m pytest";
}

}  // namespace

std::optional<Toolchain> detect_pytest(const fs::path& root) {
  const auto is_python_test = [](const fs::path& file) {
    return file.extension() == ".py" &&
           (file.stem().string().starts_with("test_") || file.stem().string().ends_with("_test"));
  };
  if (!has_file(root / "pytest.ini") && !has_file(root / "conftest.py") &&
      !contains(text_of(root / "pyproject.toml"), "pytest") && discover_files(root, is_python_test).empty())
    return std::nullopt;
  return Toolchain{.languages = {SourceLanguage::Python}, .command = pytest_launcher(root)};
}

}  // namespace reproof
