#include "commands/scan/scope.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "project/file_kinds.hpp"
#include "project/tree_walk.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool is_left_out_by_name(const fs::path& file) { return is_test_file(file) || is_side_code(file); }

bool is_left_out_by_content(const fs::path& file) {
  constexpr std::size_t opening = 1000;
  const std::string text = try_read_file(file).value_or("");
  const std::string head = lower_case(text.substr(0, opening));
  if (contains(head, "@generated") || (contains(head, "generated") && contains(head, "do not edit")))
    return true;
  if (contains(lower_case(file.stem()), "test") && contains(text, "int main")) return true;
  return std::ranges::any_of(split_lines(text), [](std::string_view line) {
    const auto is_named = [&](const char* framework) { return contains(line, framework); };
    return line.starts_with("#include") &&
           std::ranges::any_of(std::array{"gtest/gtest.h", "gmock/gmock.h", "catch2/", "catch.hpp",
                                          "doctest.h", "boost/test/", "cmocka.h"},
                               is_named);
  });
}

/// The C and C++ files among names that end in NUL.
std::vector<std::string> listed(const std::optional<std::string>& names) {
  std::vector<std::string> files;
  if (!names) return files;
  for (const std::string_view name : split(*names, '\0')) {
    if (is_c_family(name)) files.emplace_back(name);
  }
  return files;
}

}  // namespace

std::vector<std::string> c_family_files(const Project& project) {
  std::vector<std::string> files =
      listed(git_output(project, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"}));
  // Without git, or in a folder that it ignores.
  if (files.empty()) {
    walk_tree(project.root, [&](const fs::path& path, const struct stat&) {
      if (is_c_family(path)) files.push_back(path.lexically_relative(project.root));
    });
  }
  std::erase_if(files, [&](const std::string& file) {
    return !fs::is_regular_file(fs::symlink_status(project.root / file));
  });
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> files_in_scope(const Project& project, const std::vector<std::string>& paths,
                                        const fs::path& build_dir) {
  const std::vector<std::string> all = c_family_files(project);
  std::set<std::string> chosen;
  for (const std::string& given : paths.empty() ? std::vector<std::string>{"."} : paths) {
    std::error_code absent;
    const fs::path path = fs::canonical(project.root / given, absent);
    if (absent) throw Error("cannot scan " + printable(given) + ": " + absent.message());
    if (!is_within(path, project.root))
      throw Error(printable(given) + " is outside the project; name the project's root with --cwd");
    if (!fs::is_directory(path)) {
      chosen.insert(path.lexically_relative(project.root));
      continue;
    }
    const bool holds_build_dir = build_dir != path && is_within(build_dir, path);
    for (const std::string& name : all) {
      const fs::path file = project.root / name;
      if (is_within(file, path) && !(holds_build_dir && is_within(file, build_dir)) &&
          !is_left_out_by_name(file.lexically_relative(path)) && !is_left_out_by_content(file)) {
        chosen.insert(name);
      }
    }
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace reproof
