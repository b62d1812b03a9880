#pragma once
// What a file is, going by its name alone. Paths are relative, since the folders above a project say nothing.

#include <filesystem>

namespace reproof {

/// `Cpp` stands for every language that writes `if (…)` and `false`, such as Java and C#.
enum class SourceLanguage { C, Cpp, JavaScript, Python, Go, Rust, Shell };

bool is_c_family(const std::filesystem::path& file);

/// True for languages whose compilers leave objects that a later build trusts by their age.
bool is_compiled_source(const std::filesystem::path& file);

/// True for files from which a build tool regenerates its own rules. One dated in the future makes it loop.
bool is_build_description(const std::filesystem::path& file);

/// By its name or a folder's, as `tests/a.c`, `a_test.go` and `a.spec.ts` are.
bool is_test_file(const std::filesystem::path& file);

/// Hidden, generated, another project's, or an example, a benchmark or a fuzzer.
bool is_side_code(const std::filesystem::path& file);

}  // namespace reproof
