#include "project/file_kinds.hpp"

#include <algorithm>
#include <set>

#include "support/ascii.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Names = std::set<std::string, std::less<>>;

std::string plain(const std::string& name) {
  return replace_all(replace_all(lower_case(name), "-", "_"), ".", "_");
}

/// Whole words only: "latest" names no test.
bool opens_or_ends_with(const std::string& name, const Names& words) {
  const std::string text = plain(name);
  const std::vector<std::string_view> parts = split(text, '_');
  return words.contains(parts.front()) || words.contains(parts.back());
}

bool names_a_test(const std::string& name) {
  static const Names words{"test", "tests", "testing", "unittest", "unittests", "conftest"};
  return opens_or_ends_with(name, words) || name.ends_with("Test") || name.ends_with("Tests") ||
         name == "__tests__";
}

bool names_a_harness(const std::string& name) {
  static const Names words{"bench", "benches", "benchmark", "benchmarks",
                           "fuzz",  "fuzzer",  "fuzzers",   "fuzzing"};
  return opens_or_ends_with(name, words);
}

bool names_a_side_folder(const std::string& name) {
  static const Names folders{"third_party",  "thirdparty", "3rdparty",     "3rd_party", "vendor",
                             "vendored",     "external",   "extern",       "deps",      "_deps",
                             "subprojects",  "generated",  "cmakefiles",   "example",   "examples",
                             "node_modules", "venv",       "site_packages"};
  return name.starts_with('.') || folders.contains(plain(name)) || names_a_harness(name);
}

}  // namespace

bool is_c_family(const fs::path& file) {
  static const Names extensions{".c",   ".cc",  ".cpp", ".cxx", ".c++", ".C",   ".h",  ".hh",
                                ".hpp", ".hxx", ".h++", ".ipp", ".inl", ".tpp", ".tcc"};
  return extensions.contains(file.extension().string());
}

bool is_compiled_source(const fs::path& file) {
  static const Names others{".cu",  ".m",   ".mm",    ".rs", ".java", ".kt",   ".cs",
                            ".f90", ".adb", ".swift", ".hs", ".ml",   ".scala"};
  return is_c_family(file) || others.contains(file.extension().string());
}

bool is_build_description(const fs::path& file) {
  static const Names names{"CMakeLists.txt", "Makefile",    "GNUmakefile",
                           "makefile",       "meson.build", "configure.ac"};
  static const Names extensions{".cmake", ".mk", ".ninja", ".in", ".am", ".gn"};
  return names.contains(file.filename().string()) || extensions.contains(file.extension().string());
}

bool is_test_file(const fs::path& file) {
  const fs::path folders = file.parent_path();
  // In C and C++, a folder "spec" is about a specification.
  const bool is_spec = file.stem().extension() == ".spec" ||
                       (!is_c_family(file) && std::ranges::count(folders, fs::path("spec")) > 0);
  return is_spec || names_a_test(file.stem()) || std::ranges::any_of(folders, names_a_test);
}

bool is_side_code(const fs::path& file) {
  const std::string stem = file.stem();
  return std::ranges::any_of(file.parent_path(), names_a_side_folder) || names_a_harness(stem) ||
         stem.starts_with('.') || stem.ends_with(".pb") || stem.starts_with("moc_");
}

}  // namespace reproof
