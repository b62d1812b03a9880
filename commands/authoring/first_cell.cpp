#include "commands/authoring/first_cell.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "project/file_kinds.hpp"
#include "project/files/listing.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/json/json.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

constexpr size_t most_cells = 4;
constexpr size_t most_files_read = 200;

/// No test is meant to notice such a condition.
bool is_about_loading(std::string_view guard) {
  return contains(guard, "__main__") || contains(guard, "TYPE_CHECKING");
}

std::vector<NewCell> cells_in(const fs::path& root, Sources& sources, const fs::path& file,
                              SourceLanguage language) {
  std::vector<NewCell> cells;
  try {
    SourceText& source = sources.text(file);
    // Rust keeps its tests in the same file.
    const std::string_view code = source.text().substr(0, source.text().find("#[cfg(test)]"));
    for (const Guard& guard : guards_of(root, source, language)) {
      if (cells.size() < most_cells && guard.negated && guard.end <= code.size() &&
          !is_about_loading(code.substr(guard.begin, guard.end - guard.begin)))
        cells.push_back(break_guard(source, guard, Breakage::Negate));
    }
  } catch (const Error&) {
    return cells;  // The file is unreadable, or the next guard has no anchor.
  }
  return cells;
}

/// "tests" for `tests/unit/a.py`, "**/*_test.go" for `a/b_test.go` and "**/test*.py" for `test_a.py`.
std::string entry_for_the_like_of(const fs::path& test) {
  fs::path folder;
  for (const fs::path& part : test.parent_path()) {
    folder /= part;
    if (is_test_file(folder / ("a" + test.extension().string()))) return folder;
  }
  const std::string name = test.filename();
  if (lower_case(name).starts_with("test"))
    return "**/" + name.substr(0, 4) + "*" + test.extension().string();
  const size_t last_word = test.stem().string().find_last_of("._-");
  return last_word == std::string::npos ? test.string() : "**/*" + name.substr(last_word);
}

/// The tests one by one if they are few, and else folders and globs.
std::vector<std::string> suite_entries(const fs::path& root, const Toolchain& toolchain) {
  const std::vector<std::string> words = shell_words(toolchain.command, ";|&<>()");
  const auto is_run = [&](const fs::path& file) {
    return std::ranges::count(words, file.string()) + std::ranges::count(words, "./" + file.string()) > 0;
  };
  const std::vector<fs::path> tests = discover_files(root, [&](const fs::path& file) {
    const auto language = source_language_of(file, "");
    if (!language || valid_utf8(file.string()) != file.string()) return false;
    return is_run(file) ||
           (std::ranges::count(toolchain.languages, *language) != 0 && is_own_source(file) &&
            (may_be_test(file) || (language == SourceLanguage::Rust &&
                                   contains(try_read_file(root / file).value_or(""), "#[test]"))));
  });
  constexpr size_t most_listed = 10;
  std::set<std::string> entries;
  for (const fs::path& test : tests)
    entries.insert(tests.size() > most_listed && may_be_test(test) ? entry_for_the_like_of(test)
                                                                   : test.string());
  return {entries.begin(), entries.end()};
}

}  // namespace

bool is_own_source(const fs::path& file) {
  const auto is_set_aside = [](const fs::path& folder) {
    return contains(" docs build dist target venv ", " " + lower_case(folder) + " ");
  };
  return !is_side_code(file) && std::ranges::none_of(file.parent_path(), is_set_aside);
}

bool may_be_test(const fs::path& file) {
  return is_test_file(file) || lower_case(file.stem()).starts_with("test");
}

std::vector<NewCell> likely_cells(const fs::path& root, const std::vector<SourceLanguage>& languages) {
  std::vector<fs::path> files = discover_files(root, [&](const fs::path& file) {
    const auto language = source_language_of(file, "");
    return language && std::ranges::count(languages, *language) != 0 && is_own_source(file);
  });
  std::string test_names;
  for (const fs::path& file : files) {
    if (may_be_test(file)) test_names += file.stem().string() + " ";
  }
  std::erase_if(files, may_be_test);
  std::vector<fs::path> untested;
  std::erase_if(files, [&](const fs::path& file) {
    const bool is_untested = !contains(test_names, file.stem().string());
    if (is_untested) untested.push_back(file);
    return is_untested;
  });
  files.insert(files.end(), untested.begin(), untested.end());
  files.resize(std::min(files.size(), most_files_read));

  Sources sources(root);
  std::vector<std::vector<NewCell>> by_file;
  for (const fs::path& file : files) {
    if (by_file.size() == most_cells) break;
    if (auto cells = cells_in(root, sources, file, *source_language_of(file, "")); !cells.empty())
      by_file.push_back(std::move(cells));
  }
  std::vector<NewCell> chosen;
  for (size_t round = 0; round < most_cells; ++round) {
    for (const std::vector<NewCell>& cells : by_file) {
      if (round < cells.size() && chosen.size() < most_cells) chosen.push_back(cells[round]);
    }
  }
  return chosen;
}

std::string render_first_fixture(const fs::path& root, const Toolchain& toolchain) {
  std::string text = "{\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    if (valid_utf8(value) != value)
      throw Error(fmt::format("\"{}\" is not UTF-8, which a fixture cannot hold", key));
    if (!value.empty()) text += fmt::format("  \"{}\": {},\n", key, json_quoted(value));
  };
  add("setup", toolchain.setup);
  add("build", toolchain.build);
  add("command", toolchain.command);
  add("progressPattern", toolchain.progress_pattern);
  if (toolchain.has_no_outputs) text += "  \"outputs\": [],\n";

  std::vector<std::string> suite = suite_entries(root, toolchain);
  std::ranges::transform(suite, suite.begin(), [](const std::string& entry) { return json_quoted(entry); });
  text += suite.empty() ? "  \"suite\": [],\n"
                        : fmt::format("  \"suite\": [\n    {}\n  ],\n", join(suite, ",\n    "));
  return text + "  \"mutations\": []\n}\n";
}

}  // namespace reproof::authoring
