#include "checks/frameworks/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "checks/frameworks/framework.hpp"
#include "support/files.hpp"

namespace reproof {

const TestSelection* selection_for(const PlainCommand& command, std::string_view output) {
  for (const output::Framework* framework : output::all_frameworks()) {
    const TestSelection* selection = framework->selection;
    if (selection != nullptr && selection->recognises(command, output))
      return selection->can_split(command) ? selection : nullptr;
  }
  return nullptr;
}

std::string line_for_file_of(const PlainCommand& command, std::string_view test_id) {
  struct FileRunner {
    std::string_view program;
    /// What follows the file in an id, and what comes before it in a command.
    std::string_view separator;
    std::string_view flag;
  };
  constexpr std::array runners{FileRunner{"pytest", "::", " -- "},
                               FileRunner{"jest", " > ", " --runTestsByPath "},
                               FileRunner{"vitest", " > ", " "}};
  for (const FileRunner& runner : runners) {
    const std::size_t end = test_id.find(runner.separator);
    const auto is_runner = [&](const std::string& word) {
      return fs::path(word).filename() == runner.program;
    };
    if (end != test_id.npos && std::ranges::any_of(command.words, is_runner))
      return fmt::format("{}{}{}{}", command.lead, command.call, runner.flag,
                         shell_quote(test_id.substr(0, end)));
  }
  return "";
}

void add_listed(std::vector<ListedTest>& tests, std::string name) {
  tests.push_back({std::move(name), tests.size() + 1});
}

bool has_argument(const PlainCommand& command, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(command.words, [&](const std::string& word) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
  });
}

std::string if_compiled(const PlainCommand& command, const std::string& steps) {
  return fmt::format("{}[ \"$(head -c 4 {} | tail -c 3)\" = ELF ] && {{ {}; }} 2>/dev/null", command.lead,
                     shell_quote(command.words.front()), steps);
}

std::string escaped_names(std::span<const ListedTest> tests, std::string_view separator) {
  std::vector<std::string> names;
  for (const ListedTest& test : tests) {
    std::string& name = names.emplace_back();
    for (const char c : test.name) {
      if (c != '_' && std::ispunct(static_cast<unsigned char>(c)) != 0) name += '\\';
      name += c;
    }
  }
  return join(names, separator);
}

}  // namespace reproof
