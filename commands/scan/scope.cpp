#include "commands/scan/scope.hpp"

#include <algorithm>
#include <map>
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

/// It may hold JavaScript, which no parser here can find in it.
bool is_component(const fs::path& file) {
  return contains(" .vue .svelte .astro ", " " + file.extension().string() + " ");
}

/// The outermost folder that accounts for it, or else the file.
std::string left_out_place(const fs::path& file) {
  fs::path folder;
  for (const fs::path& part : file.parent_path()) {
    folder /= part;
    if (is_left_out_by_name(folder / fs::path("a").replace_extension(file.extension()))) return folder / "";
  }
  return file;
}

bool is_left_out_by_content(const fs::path& file) {
  constexpr std::size_t opening = 1000;
  const std::string text = try_read_file(file).value_or("");
  const std::string head = lower_case(text.substr(0, opening));
  return contains(head, "@generated") || (contains(head, "generated") && contains(head, "do not edit")) ||
         (!is_component(file) && scan::language_of(file)->is_test(file, text));
}

}  // namespace

Scope scope_of(const Project& project, const std::vector<std::string>& paths, const Exclusions& exclusions,
               const fs::path& build_dir) {
  const std::vector<std::string> all = list_regular_files(
      project, [](const fs::path& file) { return scan::language_of(file) != nullptr || is_component(file); });
  std::set<std::string> chosen;
  std::map<std::string, std::string> left_out;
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
      if (!is_within(file, path) || (holds_build_dir && is_within(file, build_dir))) continue;
      const fs::path inner = file.lexically_relative(path);
      if (!is_left_out_by_name(inner) && !is_left_out_by_content(file)) {
        chosen.insert(name);
      } else if (!is_test_file(inner) && !contains("/" + name, "/.")) {
        left_out[name] = (named.back() / fs::path(left_out_place(inner))).lexically_normal();
      }
    }
  }
  const auto is_excluded = excluded_files(exclusions, project.root, named);
  if (!chosen.empty() && std::erase_if(chosen, is_excluded) > 0 && chosen.empty())
    throw Error("--exclude leaves no file to scan");
  std::set<std::string> places;
  for (const auto& [name, place] : left_out) {
    if (!chosen.contains(name) && !is_excluded(name)) places.insert(place);
  }
  Scope scope{{chosen.begin(), chosen.end()}, {places.begin(), places.end()}};
  for (const std::string& glob : exclusions.paths) {
    if (std::ranges::none_of(all, excluded_files({.paths = {glob}}, project.root, {})))
      scope.unused_exclusions.push_back(glob);
  }
  return scope;
}

}  // namespace reproof
