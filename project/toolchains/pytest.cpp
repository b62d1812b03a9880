#include <fmt/format.h>

#include "project/files/listing.hpp"
#include "project/python.hpp"
#include "project/toolchains/detection.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool can_import(const fs::path& root, const std::string& name) {
  const std::string code = "import importlib.util as u, sys; sys.exit(not u.find_spec('" + name + "'))";
  return capture(shell(python_of(root) + " -c " + shell_quote(code), root)).status.success();
}

/// As a module, pytest can import from the root. The program may belong to another Python than `python3`.
std::optional<std::string> installed_pytest(const fs::path& root) {
  if (can_import(root, "pytest")) return python_of(root) + " -m pytest";
  return python_of(root) == "python3" && find_program("pytest") ? std::optional("pytest") : std::nullopt;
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
  return Toolchain{.languages = {SourceLanguage::Python},
                   .command = installed_pytest(root).value_or(python_of(root) + " -m pytest")};
}

std::optional<ScanSuite> python_scan_suite(const fs::path& root) {
  const auto is_python = [](const fs::path& file) { return file.extension() == ".py"; };
  const std::vector<fs::path> tests =
      discover_files(root, [&](const fs::path& file) { return is_python(file) && is_test_file(file); });
  std::string settings;
  for (const char* name : {"pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "setup.py"})
    settings += text_of(root / name);
  if (tests.empty() && !(contains(settings, "--doctest") && installed_pytest(root))) return std::nullopt;

  // An installed copy of the package would hide the mutants.
  const bool has_src = fs::is_directory(root / "src") && !discover_files(root / "src", is_python).empty();
  const std::string search = has_src ? "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} " : "";
  ScanSuite suite{.is_declared = !settings.empty()};
  if (const auto pytest = installed_pytest(root)) {
    suite.command =
        search + *pytest + (contains(settings, "--cov") && can_import(root, "pytest_cov") ? " --no-cov" : "");
  } else {
    const fs::path folder = *tests.back().begin();
    const bool needs_start = fs::is_directory(root / folder) && !has_file(root / folder / "__init__.py");
    suite.command = fmt::format("{}{} -m unittest discover{}", search, python_of(root),
                                needs_start ? " -s " + shell_quote(folder.string()) : "");
  }
  return suite;
}

}  // namespace reproof
