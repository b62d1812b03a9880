#include "commands/scan/scope.hpp"

#include <algorithm>
#include <set>

#include "mutator/languages/languages.hpp"
#include "project/file_kinds.hpp"
#include "project/files/listing.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool is_left_out_by_name(const fs::path& file) {
  const auto holds_no_product = [](const fs::path& folder) {
    return contains(" doc docs dist scripts ", " " + folder.string() + " ");
  };
  return is_test_file(file) || is_side_code(file) ||
         (!is_c_family(file) && std::ranges::any_of(file.parent_path(), holds_no_product));
}

bool is_left_out_by_content(const fs::path& file) {
  constexpr std::size_t opening = 1000;
  const std::string text = try_read_file(file).value_or("");
  const std::string head = lower_case(text.substr(0, opening));
  return contains(head, "@generated") || (contains(head, "generated") && contains(head, "do not edit")) ||
         scan::language_of(file)->is_test(file, text);
}

}  // namespace

std::vector<std::string> files_in_scope(const Project& project, const std::vector<std::string>& paths,
                                        const Exclusions& exclusions, const fs::path& build_dir) {
  const std::vector<std::string> all =
      list_regular_files(project, [](const fs::path& file) { return scan::language_of(file) != nullptr; });
  std::set<std::string> chosen;
  std::vector<std::string> named;
  for (const std::string& given : paths.empty() ? std::vector<std::string>{"."} : paths) {
    std::error_code absent;
    const fs::path path = fs::canonical(project.root / given, absent);
    if (absent) throw Error("cannot scan " + printable(given) + ": " + absent.message());
    if (!is_within(path, project.root))
      throw Error(printable(given) + " is outside the project; name the project's root with --cwd");
    named.push_back(path.lexically_relative(project.root));
    if (!fs::is_directory(path)) {
      chosen.insert(named.back());
      continue;
    }
    const bool holds_build_dir = !build_dir.empty() && build_dir != path && is_within(build_dir, path);
    for (const std::string& name : all) {
      const fs::path file = project.root / name;
      if (is_within(file, path) && !(holds_build_dir && is_within(file, build_dir)) &&
          !is_left_out_by_name(file.lexically_relative(path)) && !is_left_out_by_content(file)) {
        chosen.insert(name);
      }
    }
  }
  if (!chosen.empty() && std::erase_if(chosen, excluded_files(exclusions, named)) > 0 && chosen.empty())
    throw Error("--exclude leaves no file to scan");
  return {chosen.begin(), chosen.end()};
}

}  // namespace reproof
