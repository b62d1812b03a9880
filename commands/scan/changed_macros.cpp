#include "commands/scan/changed_macros.hpp"

#include <algorithm>

#include "project/file_kinds.hpp"
#include "project/files/listing.hpp"
#include "support/ascii.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::vector<std::string> identifiers_in(std::string_view line) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!is_word_byte(line[at])) continue;
    if (at == 0 || !is_word_byte(line[at - 1])) words.emplace_back();
    words.back() += line[at];
  }
  return words;
}

struct MacroDefinition {
  std::string file;
  std::string name;
  std::set<std::string> words;
  bool is_changed = false;
};

void read_definitions(const Project& project, const std::string& file, const ChangedLines& changed,
                      std::vector<MacroDefinition>& definitions) {
  const std::string text = try_read_file(project.root / file).value_or("");
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t last = 0; last < lines.size(); ++last) {
    if (!contains(lines[last], "#")) continue;
    const std::size_t first = last;
    std::string whole(lines[first]);
    while (trim(lines[last]).ends_with('\\') && last + 1 < lines.size())
      whole.append(" ").append(lines[++last]);
    const std::vector<std::string> words = identifiers_in(whole);
    if (words.size() < 2 || words[0] != "define") continue;
    MacroDefinition definition{file, words[1], {words.begin() + 2, words.end()}};
    const bool may_hold_guard = definition.words.contains("if") || contains(whole, definition.name + "(");
    definition.is_changed = may_hold_guard && changed.touches(file, first + 1, last + 1);
    definitions.push_back(std::move(definition));
  }
}

bool is_visible_in(const MacroDefinition& definition, const std::string& file) {
  return definition.file == file || !lower_case(fs::path(definition.file).extension()).starts_with(".c");
}

}  // namespace

std::map<std::string, std::set<std::size_t>> uses_of_changed_macros(const Project& project,
                                                                    const ChangedLines& changed,
                                                                    const std::vector<std::string>& files) {
  std::vector<MacroDefinition> definitions;
  for (const std::string& file : list_regular_files(project, is_c_family))
    read_definitions(project, file, changed, definitions);
  std::multimap<std::string, const MacroDefinition*> affected;
  std::vector<const MacroDefinition*> open;
  for (const MacroDefinition& definition : definitions) {
    if (definition.is_changed) open.push_back(&definition);
  }
  while (!open.empty()) {
    const MacroDefinition* inner = open.back();
    open.pop_back();
    affected.emplace(inner->name, inner);
    for (MacroDefinition& outer : definitions) {
      if (outer.is_changed || !outer.words.contains(inner->name) ||
          !(is_visible_in(*inner, outer.file) || is_visible_in(outer, inner->file)))
        continue;
      outer.is_changed = true;
      open.push_back(&outer);
    }
  }

  std::map<std::string, std::set<std::size_t>> uses;
  for (const std::string& file : files) {
    if (affected.empty() || !is_c_family(file)) continue;
    const std::string text = try_read_file(project.root / file).value_or("");
    std::size_t number = 0;
    for (const std::string_view line : split_lines(text)) {
      ++number;
      for (const std::string& word : identifiers_in(line)) {
        const auto [begin, end] = affected.equal_range(word);
        if (std::any_of(begin, end, [&](const auto& macro) { return is_visible_in(*macro.second, file); }))
          uses[file].insert(number);
      }
    }
  }
  return uses;
}

}  // namespace reproof
