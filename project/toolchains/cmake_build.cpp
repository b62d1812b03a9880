#include "project/toolchains/cmake_build.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "project/files/listing.hpp"
#include "support/error.hpp"
#include "support/log_gist.hpp"
#include "support/process.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// What the generated rules say.
struct BuildRules {
  struct Linked {
    /// As `--target` takes it, and as `needs` has it.
    std::string target;
    std::string goal;
    /// Relative to the build folder: its file, and how the names of those that list its tests begin.
    std::vector<fs::path> files;
  };

  std::map<std::string, std::vector<std::string>> needs;
  std::vector<Linked> linked;
};

std::string text_at(const fs::path& file) { return try_read_file(file).value_or(""); }

BuildRules read_ninja_rules(const std::string& text) {
  BuildRules rules;
  for (const std::string_view line : split_lines(text)) {
    if (!line.starts_with("build ")) continue;
    const std::string escaped = replace_all(replace_all(line.substr(6), "$ ", "\\ "), "$:", ":");
    const std::size_t colon = escaped.find(": ");
    if (colon == std::string::npos) continue;
    const std::vector<std::string> outputs = shell_words(escaped.substr(0, colon));
    const std::vector<std::string> inputs = shell_words(escaped.substr(colon + 1));
    if (outputs.empty() || inputs.empty() || contains(inputs.front(), "_COMPILER__")) continue;
    for (const std::string& output : outputs) rules.needs[output] = inputs;
    if (!contains(inputs.front(), "_LINKER__")) continue;
    BuildRules::Linked& linked =
        rules.linked.emplace_back(BuildRules::Linked{outputs.front(), outputs.front()});
    for (const std::string& output : outputs)
      linked.files.emplace_back(output.substr(0, output.find("_tests.cmake")));
  }
  return rules;
}

BuildRules read_make_rules(const fs::path& folder) {
  BuildRules rules;
  const std::string text = text_at(folder / "CMakeFiles/Makefile2");
  for (const std::string_view line : split_lines(text)) {
    const std::size_t colon = line.find(':');
    const std::vector<std::string> goals = shell_words(line.substr(0, colon));
    if (colon == line.npos || goals.size() != 1 || !goals.front().ends_with("all")) continue;
    const bool is_new = !rules.needs.contains(goals.front());
    std::ranges::move(shell_words(line.substr(colon + 1)), std::back_inserter(rules.needs[goals.front()]));
    const fs::path own = fs::path(goals.front()).parent_path();
    if (!is_new || own.extension() != ".dir") continue;
    const std::vector<std::string> link = shell_words(text_at(folder / own / "link.txt"));
    const auto flag = std::ranges::find(link, "-o");
    if (std::distance(flag, link.end()) < 2) continue;
    const fs::path place = own.parent_path().parent_path();
    rules.linked.push_back({own.stem(), goals.front(), {place / *std::next(flag), place / own.stem()}});
  }
  return rules;
}

std::set<std::string> made_by_default(BuildRules& rules) {
  std::set<std::string> made;
  for (std::vector<std::string> open{"all"}; !open.empty();) {
    const auto [goal, is_new] = made.insert(std::move(open.back()));
    open.pop_back();
    if (is_new) std::ranges::copy(rules.needs[*goal], std::back_inserter(open));
  }
  return made;
}

/// With those of its `subdirs`.
std::string test_lists(const fs::path& folder, int depth) {
  const std::string own = text_at(folder / "CTestTestfile.cmake");
  std::string all = own;
  for (const std::string_view line : split_lines(own)) {
    const std::vector<std::string> words =
        line.starts_with("subdirs(") ? shell_words(line, "()") : std::vector<std::string>();
    if (words.size() == 2 && depth > 0) all += test_lists(folder / words.back(), depth - 1);
  }
  return all;
}

bool names_file(const std::string& lists, const std::string& file) {
  for (std::size_t at = lists.find(file); at != std::string::npos; at = lists.find(file, at + 1)) {
    const std::string_view rest = std::string_view(lists).substr(at + file.size());
    if (rest.starts_with("_include") || rest.find_first_of("\"; :") == 0) return true;
    // GoogleTest's and Catch2's modules add a number or a digest to the target's name.
    if (rest.find_first_of("[-") == 0 && rest.substr(0, rest.find('"')).ends_with("_include.cmake"))
      return true;
  }
  return false;
}

/// Git may see a build folder, or the root may be one.
bool is_made_by_cmake(const fs::path& root, const fs::path& file) {
  for (fs::path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (fs::exists(root / folder / "CMakeCache.txt")) return true;
  }
  return file.extension() == ".cmake" && fs::exists(root / "CMakeCache.txt");
}

}  // namespace

std::string refresh_cmake_folder(const Project& project, const fs::path& folder) {
  std::error_code absent;
  const auto configured = fs::last_write_time(folder / "CMakeFiles/cmake.check_cache", absent);
  if (absent) return "";
  const auto is_read_by_cmake = [](const fs::path& file) {
    return file.filename() == "CMakeLists.txt" || file.extension() == ".cmake";
  };
  for (const std::string& name : list_regular_files(project, is_read_by_cmake)) {
    const fs::path file = project.root / name;
    if (fs::last_write_time(file, absent) <= configured || is_made_by_cmake(project.root, name)) continue;
    const Captured cmake = capture({{"cmake", folder.string()}, project.root});
    if (cmake.status.success()) return name;
    throw Error(name + " has changed, and `cmake " + shell_quote(folder.string()) + "` fails" +
                cause_in_log(cmake.errors));
  }
  return "";
}

std::string cmake_build_line(const fs::path& folder, const fs::path& shown) {
  constexpr int deepest_folder = 32;
  const auto ninja = try_read_file(folder / "build.ninja");
  BuildRules rules = ninja ? read_ninja_rules(*ninja) : read_make_rules(folder);
  const std::set<std::string> made = made_by_default(rules);
  const std::string lists = test_lists(folder, deepest_folder);
  std::string targets;
  for (const BuildRules::Linked& linked : rules.linked) {
    // From the folder's own name on, since CMake may know the folders above it through a link.
    const auto is_named = [&](const fs::path& file) {
      return names_file(lists, (folder.filename() / file).lexically_normal());
    };
    if (!made.contains(linked.goal) && std::ranges::any_of(linked.files, is_named))
      targets += " " + shell_quote(linked.target);
  }
  return "cmake --build " + shell_quote(shown.string()) + (targets.empty() ? "" : " --target all" + targets);
}

}  // namespace reproof
