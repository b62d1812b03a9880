#include "mutator/languages/javascript/importers.hpp"

#include <algorithm>
#include <array>

#include "project/files/listing.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// Each must be written for a build.
constexpr std::size_t most_importers = 200;

bool checks_types(std::string_view package) {
  return std::ranges::any_of(split(package, ','), [](std::string_view member) {
    const auto is_named = [&](const char* tool) { return contains(member, tool); };
    return !is_named("noEmit") &&
           std::ranges::any_of(
               std::array{"\"tsc", " tsc", "vue-tsc", "nest build", "--dts", "ts-jest", "ts-node"}, is_named);
  });
}

/// Tests may read a fixture as text, and a hard link would take the edit elsewhere.
bool may_be_edited(const fs::path& root, const std::string& file) {
  constexpr std::uintmax_t largest = 1 << 20;
  std::error_code absent;
  return !contains(file, "fixtures") && !contains(file, "testdata") &&
         fs::hard_link_count(root / file, absent) == 1 && fs::file_size(root / file, absent) <= largest;
}

/// "b" for "./a/b.js", "@a/b" and "a/b/".
std::string last_name(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  return fs::path(path).stem();
}

/// The last name of each string that follows `lead`.
std::vector<std::string> names_after(std::string_view text, std::string_view lead) {
  std::vector<std::string> names;
  for (std::size_t at = text.find(lead); at != text.npos; at = text.find(lead, at + 1)) {
    const std::size_t open = text.find_first_not_of(" (:", at + lead.size());
    if (open == text.npos || !contains("'\"", text.substr(open, 1))) continue;
    names.push_back(last_name(text.substr(open + 1, text.find_first_of("'\"\n", open + 1) - open - 1)));
  }
  return names;
}

class ImportGraph {
 public:
  explicit ImportGraph(const Project& project) {
    const auto is_wanted = [](const fs::path& file) {
      return file.filename() == "package.json" || is_typescript(file);
    };
    const std::vector<std::string> files = list_regular_files(project, is_wanted);
    bool has_checker = false;
    for (const fs::path file : files) {
      if (is_typescript(file)) continue;
      const std::string text = try_read_file(project.root / file).value_or("");
      has_checker = has_checker || checks_types(text);
      if (const auto names = names_after(text, "\"name\""); !names.empty())
        packages_[file.parent_path()] = names.front();
    }
    for (const std::string& file : files) {
      if (!has_checker || !is_typescript(file) || !may_be_edited(project.root, file)) continue;
      const std::string text = try_read_file(project.root / file).value_or("");
      for (const char* lead : {"from", "import", "require"}) {
        for (const std::string& name : names_after(text, lead)) importers_[name].insert(file);
      }
    }
  }

  [[nodiscard]] std::vector<std::string> nearest_importers(const std::string& file) const {
    std::vector<std::string> found{file};
    std::set<std::string> seen{file};
    for (std::size_t next = 0; next < found.size(); ++next) {
      for (const std::string& name : names_of(found[next])) {
        const auto entry = importers_.find(name);
        if (entry == importers_.end()) continue;
        for (const std::string& importer : entry->second) {
          if (found.size() <= most_importers && seen.insert(importer).second) found.push_back(importer);
        }
      }
    }
    return {found.begin() + 1, found.end()};
  }

 private:
  /// By which others may import it.
  [[nodiscard]] std::vector<std::string> names_of(const fs::path& file) const {
    std::vector<std::string> names{file.stem()};
    fs::path folder = file.parent_path();
    if (file.stem() == "index") names.insert(names.end(), {last_name(folder.native()), ".", ".."});
    while (!folder.empty() && !packages_.contains(folder)) folder = folder.parent_path();
    if (packages_.contains(folder)) names.push_back(packages_.at(folder));
    return names;
  }

  /// Last names, by folder.
  std::map<fs::path, std::string> packages_;
  /// By the last name that they import.
  std::map<std::string, std::set<std::string>> importers_;
};

}  // namespace

bool is_typescript(const fs::path& file) {
  return contains(" .ts .tsx .mts .cts ", " " + file.extension().string() + " ") &&
         file.stem().extension() != ".d";
}

std::map<std::string, Includers> find_importers(const Project& project, const std::set<std::string>& files,
                                                Sources& sources) {
  std::map<std::string, Includers> by_file;
  if (std::ranges::none_of(files, is_typescript)) return by_file;
  const ImportGraph graph(project);
  for (const std::string& file : files) {
    if (!is_typescript(file)) continue;
    for (const std::string& importer : graph.nearest_importers(file))
      by_file[file].push_back(sources.get(importer));
  }
  return by_file;
}

}  // namespace reproof::scan
