#include "checks/frameworks/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "checks/frameworks/framework.hpp"

namespace reproof {

const TestSelection* selection_for(const PlainCommand& command, std::string_view output) {
  for (const output::Framework* framework : output::all_frameworks()) {
    const TestSelection* selection = framework->selection;
    if (selection != nullptr && selection->recognises(command, output))
      return selection->can_split(command) ? selection : nullptr;
  }
  return nullptr;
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
