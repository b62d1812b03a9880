#include "commands/gate/mentions.hpp"

#include <algorithm>
#include <array>

#include "support/ascii.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool is_path_byte(char c) { return is_word_byte(c) || (c & 0x80) != 0 || contains("./-+@", {&c, 1}); }

std::vector<std::string_view> path_words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (const auto* at = line.begin(); (at = std::find_if(at, line.end(), is_path_byte)) != line.end();) {
    const auto* end = std::find_if_not(at, line.end(), is_path_byte);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

bool is_import_word(std::string_view word) {
  constexpr std::array<std::string_view, 9> words{"import", "from", "require", "require_relative", "include",
                                                  "use",    "mod",  "load",    "pytest_plugins"};
  return std::ranges::count(words, word) > 0;
}

}  // namespace

MentionIndex::MentionIndex(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    const fs::path path = file;
    by_name_[path.filename()].push_back(file);
    const std::string stem = path.stem();
    const bool stands_for_folder = stem == "index" || stem == "__init__" || stem == "mod";
    by_stem_[stands_for_folder ? path.parent_path().filename().string() : stem].push_back(file);
    for (const fs::path& folder : path.parent_path()) by_folder_[folder].push_back(file);
  }
  by_stem_.erase("");
  by_folder_.erase("..");
}

void MentionIndex::add_mentions(std::string_view line, bool is_shell, std::set<std::string>& found) const {
  const auto add = [&](const Index& index, std::string_view key) {
    if (const auto entry = index.find(key); entry != index.end())
      found.insert(entry->second.begin(), entry->second.end());
  };
  const std::vector<std::string_view> words = path_words_of(line);
  const bool imports = std::ranges::any_of(words, is_import_word);
  for (const std::string_view word : words) {
    const std::string_view path = word.substr(0, word.find_last_not_of("/.") + 1);
    const std::string_view last = path.substr(path.rfind('/') + 1);
    const bool is_quoted = word.data() != line.data() && contains("\"'`", {word.data() - 1, 1});
    add(by_name_, last);
    if (is_shell || is_quoted || contains(word, "/")) add(by_folder_, last);
    if (!is_shell && !imports && !contains(word, "./")) continue;
    add(by_stem_, last);
    for (const std::string_view part : split(last, '.')) add(by_stem_, part);
  }
}

std::set<std::string> MentionIndex::in_text(std::string_view text) const {
  std::set<std::string> found;
  for (const std::string_view line : split_lines(text)) add_mentions(line, false, found);
  return found;
}

std::set<std::string> MentionIndex::in_shell_line(std::string_view line) const {
  std::set<std::string> found;
  add_mentions(line, true, found);
  return found;
}

}  // namespace reproof
