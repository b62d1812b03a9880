#include "project/git/relocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace reproof {
namespace {

bool is_separator(char c) { return contains(" \t\n;&|<>()=:,\"'`{}", std::string_view(&c, 1)); }

bool starts_a_path(std::string_view before) {
  const bool is_after_option = before.size() >= 2 && before[before.size() - 2] == '-';  // -B/build
  if (is_after_option && (before.size() == 2 || is_separator(before[before.size() - 3]))) return true;
  if (before.ends_with(":-")) return true;  // ${BUILD:-/build}
  return before.empty() || (is_separator(before.back()) && before.back() != '}' && before.back() != ')');
}

bool ends_a_name(std::string_view after) {
  return after.empty() || after[0] == '/' || is_separator(after[0]);
}

/// The shell sets some anew in each folder, and the others say where the user's own files are.
bool stays(const std::string& variable) {
  static const std::set<std::string_view> names{"PWD", "OLDPWD", "_", "HOME", "TMPDIR"};
  return names.contains(variable);
}

}  // namespace

void Relocation::add(const fs::path& from, const fs::path& to) {
  spellings_.emplace(from, to);
  for (const auto& [name, value] : environment_) {
    if (!value.starts_with('/') || contains(name, "PWD") || !from.string().starts_with(value + "/")) continue;
    const std::string rest = from.string().substr(value.size());
    for (const char* form : {"${}{}", "${{{}}}{}", "\"${}\"{}", "\"${{{}}}\"{}"})
      spellings_.emplace(fmt::format(fmt::runtime(form), name, rest), to);
    if (name == "HOME") spellings_.emplace("~" + rest, to);
  }
}

std::string Relocation::apply(std::string_view text) const {
  std::string moved;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const auto match =
        !starts_a_path(text.substr(0, at))
            ? spellings_.end()
            : std::ranges::find_if(spellings_, [&](const auto& spelling) {
                return rest.starts_with(spelling.first) && ends_a_name(rest.substr(spelling.first.size()));
              });
    if (match == spellings_.end()) {
      moved += text[at++];
    } else {
      moved += match->second;
      at += match->first.size();
    }
  }
  return moved;
}

Relocation::Variables Relocation::changed_variables() const {
  Variables changed;
  for (const auto& [name, value] : environment_) {
    if (std::string moved = apply(value); moved != value && !stays(name)) changed[name] = std::move(moved);
  }
  return changed;
}

}  // namespace reproof
