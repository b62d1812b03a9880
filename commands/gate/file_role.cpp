#include "commands/gate/file_role.hpp"

#include <algorithm>

#include "mutator/languages/languages.hpp"
#include "project/file_kinds.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// `words` are separated by spaces, with one at either end.
bool is_listed(std::string_view words, const std::string& word) {
  return contains(words, " " + lower_case(word) + " ");
}

bool is_for_people(const fs::path& file) {
  const std::string name = file.filename();
  if (is_build_description(file) || name.starts_with("requirements") || name.starts_with("constraints"))
    return false;
  return is_listed(" .md .markdown .rst .adoc .txt .pdf .png .jpg .jpeg .gif .svg .ico .webp ",
                   file.extension()) ||
         is_listed(
             " license licence copying notice authors readme changelog codeowners .gitignore .mailmap "
             ".editorconfig .clang-format .clang-tidy ",
             name) ||
         std::ranges::any_of(file.parent_path(), [](const fs::path& folder) {
           return is_listed(" .github .gitlab .vscode .idea docs doc ", folder);
         });
}

bool is_code(const fs::path& file) {
  return is_compiled_source(file) ||
         is_listed(
             " .py .pyi .js .cjs .mjs .jsx .ts .cts .mts .tsx .vue .svelte .go .sh .bash .rb .pl .pm .php "
             ".lua .ex .erl .zig ",
             file.extension());
}

bool configures_a_tool(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with('.') || contains(name, ".config.") || contains(name, ".conf.") ||
         contains(name, ".setup.") || contains(name, ".workspace.") ||
         is_listed(" conftest.py sitecustomize.py setup.py noxfile.py build.rs ", name);
}

bool is_found_by_a_runner(const fs::path& file) {
  return is_test_file(file) || lower_case(file.stem()).starts_with("test") ||
         std::ranges::any_of(file.parent_path(), [](const fs::path& folder) {
           return is_listed(" __mocks__ __snapshots__ testdata e2e t ", folder);
         });
}

}  // namespace

FileRole role_by_name(const fs::path& file) {
  if (is_code(file) && configures_a_tool(file)) return FileRole::Setting;
  if (is_found_by_a_runner(file) && !is_build_description(file))
    return file.extension() == ".md" || *file.begin() == ".github" ? FileRole::Inert : FileRole::Test;
  if (is_for_people(file)) return FileRole::Inert;
  return is_code(file) ? FileRole::Code : FileRole::Setting;
}

bool holds_tests(const fs::path& file, std::string_view text) {
  // A scan's answer is about the whole file, and product code may hold tests as well.
  const scan::Language* language = scan::language_of(file);
  if (language != nullptr && language->is_test(file, text)) return true;
  // Any of Rust's files is a place for tests, and the change may have taken out the last.
  if (file.extension() == ".rs") return true;
  if (file.extension() == ".go") return contains(text, "\"testing\"");
  return contains(text, "import.meta.vitest") || contains(text, "node:test") || contains(text, "TestCase)") ||
         contains(text, "import pytest") || contains(text, ">>> ");
}

}  // namespace reproof
