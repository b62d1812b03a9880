#include "mutator/languages/c/header_search.hpp"

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// Each word in quotes or angle brackets.
void add_header_names(std::string_view line, std::set<std::string>& names) {
  for (std::size_t open = 0; (open = line.find_first_of("\"<", open)) != line.npos; ++open) {
    const std::size_t close = line.find(line[open] == '<' ? '>' : '"', open + 1);
    if (close != line.npos) names.emplace(line.substr(open + 1, close - open - 1));
  }
}

}  // namespace

const std::set<std::string>& HeaderSearch::names_for(const std::string& file) {
  const auto [known, is_new] = names_.try_emplace(file);
  if (!is_new) return known->second;
  const std::string text = try_read_file(file).value_or("");
  for (const std::string_view line : split_lines(text)) {
    if (contains(line, "include") || contains(line, "define")) add_header_names(line, known->second);
  }
  // Macros may have put together the name that found this file.
  for (std::size_t slash = 0; (slash = file.find('/', slash)) != file.npos;)
    known->second.insert(file.substr(++slash));
  return known->second;
}

const std::string& HeaderSearch::target_of(const std::string& path) {
  const auto [known, is_new] = targets_.try_emplace(path);
  std::error_code absent;
  if (is_new && fs::is_regular_file(path, absent)) known->second = fs::canonical(path, absent);
  return known->second;
}

std::string HeaderSearch::digest(const Unit& unit, const std::vector<std::string>& opened) {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> folders{"/usr/include", "/usr/local/include"};
  std::set<std::string> names;
  for (const std::string& argument : unit.arguments) {
    add_header_names(argument, names);
    const std::size_t slash = argument.find('/');
    std::error_code absent;
    if (slash != argument.npos && fs::is_directory(argument.substr(slash), absent))
      folders.insert(argument.substr(slash));
  }
  std::string found;
  for (const std::string& file : opened) {
    found.append(target_of(file)) += '\n';
    if (file.starts_with(top_.native()) || target_of(file).starts_with(top_.native()))
      folders.insert(fs::path(file).parent_path());
    const std::set<std::string>& own = names_for(file);
    names.insert(own.begin(), own.end());
  }
  for (const std::string& folder : folders) {
    for (const std::string& name : names) {
      const std::string path = name.starts_with('/') ? name : std::string(folder).append("/").append(name);
      if (const std::string& target = target_of(path); !target.empty())
        found.append(path).append("\n").append(target) += '\n';
    }
  }
  return sha256(found);
}

}  // namespace reproof::scan
