#include "runner/workspace/outside_builds.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <set>

#include "project/tree_walk.hpp"
#include "support/descriptor.hpp"
#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string expand_variables(std::string_view line) {
  std::string expanded;
  for (size_t at = 0; at < line.size();) {
    if (line[at] != '$') {
      expanded += line[at++];
      continue;
    }
    const bool braced = line.substr(++at).starts_with('{');
    at += braced ? 1 : 0;
    std::string name;
    while (at < line.size() && (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_'))
      name += line[at++];
    at += braced ? 1 : 0;
    // Each trial has a temporary folder of its own, whatever the runner's is.
    if (name != "TMPDIR") expanded += environment_variable(name);
  }
  return expanded;
}

bool is_artefact(const fs::path& file) {
  std::array<char, 4> magic{};
  const Descriptor handle(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!handle || ::read(handle.get(), magic.data(), magic.size()) != static_cast<ssize_t>(magic.size()))
    return false;
  const std::string_view opening(magic.data(), magic.size());
  return opening == "\177ELF" || opening == "!<ar" || opening == "BC\xC0\xDE" ||
         opening == "\xCA\xFE\xBA\xBE";
}

std::set<fs::path> places_named(const std::vector<std::string>& lines, const fs::path& root) {
  std::set<fs::path> places;
  std::error_code absent;
  for (const std::string& line : lines) {
    for (const std::string& word : path_words(line)) places.insert(fs::canonical(root / word, absent));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(root, absent)) {
    if (entry.is_symlink(absent)) places.insert(fs::canonical(entry.path(), absent));
  }
  places.erase(fs::path());
  return places;
}

}  // namespace

std::vector<std::string> path_words(std::string_view line) {
  std::vector<std::string> words = shell_words(expand_variables(line), ";&|<>()=");
  for (std::string& word : words) {
    if (word.size() > 2 && word[0] == '-' && contains("/.~", word.substr(2, 1)))
      word.erase(0, 2);  // -B/build
    if (word.starts_with("~/")) word.replace(0, 1, environment_variable("HOME"));
  }
  std::erase_if(words, [](const std::string& word) { return !contains(word, "/"); });
  return words;
}

std::optional<fs::path> find_outside_artefact(const std::vector<std::string>& lines, const fs::path& root,
                                              const std::vector<fs::path>& covered, FileTime since) {
  constexpr size_t most_entries = 20'000;
  const auto is_covered = [&](const fs::path& path) {
    return std::ranges::any_of(covered, [&](const fs::path& folder) { return is_within(path, folder); });
  };
  std::optional<fs::path> found;
  const auto is_new = [&](const fs::path& path, const struct stat& status) {
    return S_ISREG(status.st_mode) && to_file_time(status.st_mtim) >= since && !is_covered(path);
  };
  const FileVisitor consider = [&](const fs::path& path, const struct stat& status) {
    if (!found && is_new(path, status) && path.extension() != ".log" && path.extension() != ".xml" &&
        !is_own_output(status))
      found = path;
  };
  for (const fs::path& place : places_named(lines, root)) {
    struct stat status{};
    // A folder above the project, such as /tmp, holds other people's builds too.
    if (is_covered(place) || is_within(root, place) || ::stat(place.c_str(), &status) != 0) continue;
    if (is_new(place, status) && is_artefact(place)) return place;
    if (S_ISDIR(status.st_mode)) walk_tree(place, consider, {.most_entries = most_entries});
  }
  return found;
}

}  // namespace reproof
