#include "checks/records/check_names.hpp"

#include <algorithm>
#include <optional>

#include "checks/records/line_steps.hpp"
#include "checks/records/transcript_builder.hpp"
#include "support/text.hpp"

namespace reproof::output {
namespace {

/// By how much the numbers and paths in a failure's name may make it longer than any pass.
constexpr std::size_t kNameSlack = 200;

std::optional<MatchQuality> best_fit(std::string_view name, std::string_view label) {
  std::optional<MatchQuality> best;
  for (size_t at = name.find(label); at != std::string_view::npos; at = name.find(label, at + 1)) {
    const Span span{.at = at, .size = label.size()};
    if (inside_file_name(name, span)) continue;
    best = std::min(
        {best.value_or(MatchQuality::Part), quality_in_qualified(name, span), quality_in_prose(name, span)});
  }
  return best;
}

}  // namespace

CheckNames::CheckNames(const std::vector<std::string>& passed) {
  for (const std::string_view name : passed) {
    const std::size_t number = names_.size();
    if (!by_text_.try_emplace(hash_of(name), 1, number).second) continue;
    names_.emplace_back(name);
    longest_ = std::max(longest_, name.size());
    by_shape_[shape_of(name)].push_back(number);
    by_last_component_[hash_of(last_component(name))].push_back(number);
    for (std::size_t end = 1; end < name.size(); ++end) {
      if (opens_details(name.substr(end))) by_stem_[hash_of(name.substr(0, end))].push_back(number);
    }
  }
}

std::vector<std::string> CheckNames::look_up(const Index& index, Hash key) const {
  std::vector<std::string> names;
  if (const auto found = index.find(key); found != index.end()) {
    for (const std::size_t number : found->second) names.push_back(names_[number]);
  }
  return names;
}

std::vector<std::string> CheckNames::passes_of(std::string_view name, std::string_view rest) const {
  // A check's sections, subtests and parameters belong to it.
  if (!opens_details(rest) && !starts_with_any(rest, {" ", ", ", ":", "/", "["})) return {};
  std::vector<std::string> found = look_up(by_text_, hash_of(name));
  if (!found.empty() || !opens_details(rest)) return found;

  found = look_up(by_stem_, hash_of(name));
  const auto is_alike = [&](const std::string& other) { return shape_of(other) == shape_of(found.front()); };
  if (!found.empty() && std::ranges::all_of(found, is_alike)) return found;

  found = look_up(by_shape_, shape_of(name));
  if (found.size() == 1) return found;

  found = look_up(by_last_component_, hash_of(last_component(name)));
  std::erase_if(found, [&](const std::string& other) { return !same_check(other, name); });
  return found.size() == 1 ? found : std::vector<std::string>();
}

std::vector<std::string> CheckNames::of_red(std::string_view red_check) {
  if (contains(red_check, ": " + std::string(in_a_hook))) return {};
  for (std::size_t end = std::min(red_check.size(), longest_ + kNameSlack); end > 0; --end) {
    if (auto found = passes_of(red_check.substr(0, end), red_check.substr(end)); !found.empty()) return found;
  }
  const std::string_view name = red_check.substr(0, red_check.find(": "));
  if (never_passed_.insert(hash_of(name)).second) names_.emplace_back(name);
  return {std::string(name)};
}

std::vector<std::string> CheckNames::named_by(const std::string& label) const {
  const std::string wanted = name_in_label(label);
  if (wanted.empty()) return {};
  std::vector<std::string> named;
  MatchQuality best = MatchQuality::Part;
  for (const std::string& name : names_) {
    const std::optional<MatchQuality> fit = best_fit(name, wanted);
    if (!fit || *fit > best) continue;
    if (*fit < best) named.clear();
    best = *fit;
    named.push_back(name);
  }
  return named;
}

}  // namespace reproof::output
