#include "commands/gate/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace reproof {
namespace {

bool is_changed(std::string name, const std::set<std::string>& changed) {
  if (name.ends_with('/')) name.pop_back();
  if (name == ".") return !changed.empty();
  const auto below = changed.lower_bound(name + "/");
  if (below != changed.end() && below->starts_with(name + "/")) return true;
  for (std::size_t end = name.size(); end != 0 && end != std::string::npos; end = name.rfind('/', end - 1)) {
    if (changed.contains(name.substr(0, end))) return true;
  }
  return false;
}

std::set<std::string> targets_of(const Fixture& fixture) {
  std::set<std::string> targets;
  for (const Mutation& cell : fixture.mutations) {
    for (const Edit& edit : cell.edits) targets.insert(edit.file);
  }
  targets.erase("");
  return targets;
}

}  // namespace

bool is_touched(const Fixture& fixture, const std::set<std::string>& changed, const RealName& real_name) {
  std::set<std::string> watched = targets_of(fixture);
  watched.insert(fixture.path);
  watched.insert(fixture.suite.begin(), fixture.suite.end());
  return std::ranges::any_of(watched, [&](const std::string& file) {
    return is_changed(file, changed) || is_changed(real_name(file), changed);
  });
}

std::vector<std::string> cell_faults(const Fixture& fixture,
                                     const std::function<bool(const std::string&)>& exists) {
  std::vector<std::string> faults;
  for (const Mutation& cell : fixture.mutations) {
    for (const std::string_view line : split_lines(cell.defect)) faults.emplace_back(line);
  }
  for (const std::string& file : targets_of(fixture)) {
    if (exists(file)) continue;
    faults.push_back(printable(
        fmt::format("{}: its target {} is gone; point its cells at the code's new place, or remove them",
                    fixture.path, file)));
  }
  return faults;
}

}  // namespace reproof
