#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "project/toolchains/detection.hpp"
#include "support/process.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Names = std::vector<std::string>;
using NameSet = std::set<std::string>;

constexpr const char* test_names[] = {"test", "check", "tests"};

struct Rule {
  Names prerequisites;
  /// The words of the recipe's calls of make.
  Names submakes;
  bool has_recipe = false;
};
using Rules = std::map<std::string, Rule>;

bool is_make(const std::string& word) {
  return contains(word, "$(MAKE)") || contains(word, "${MAKE}") || word == "make" || word == "@make";
}

/// From make's own database. `.DEFAULT` is a goal for which it has nothing to run.
Rules rules_in(const fs::path& root) {
  const std::string output =
      capture({{"make", "-qpr", ".DEFAULT"}, root, {{"LC_ALL", "C"}, {"MAKEFLAGS", ""}}}).output;
  Rules rules;
  Rule* rule = nullptr;
  std::string_view previous;
  for (const std::string_view line :
       split_lines(std::string_view(output).substr(std::min(output.rfind("\n# Files\n"), output.size())))) {
    const bool is_target = std::exchange(previous, line) != "# Not a target:";
    if (line.starts_with('\t') && rule != nullptr) {
      const Names words = shell_words(line, "|;&");
      rule->has_recipe = true;
      rule->submakes.insert(rule->submakes.end(), std::ranges::find_if(words, is_make), words.end());
    } else if (!line.starts_with('#') && !line.starts_with('\t')) {
      const Names words = shell_words(line, ":|");
      // `all: CFLAGS += -g` sets a variable.
      rule = is_target && !words.empty() && !contains(line, "= ") ? &rules[words.front()] : nullptr;
      if (rule != nullptr)
        rule->prerequisites.insert(rule->prerequisites.end(), words.begin() + 1, words.end());
    }
  }
  return rules;
}

/// A test target with no recipe leaves the testing to its prerequisites.
void add_test_targets(const Rules& rules, const std::string& target, NameSet& tests) {
  const auto rule = rules.find(target);
  if (rule == rules.end() || !tests.insert(target).second || rule->second.has_recipe) return;
  for (const std::string& prerequisite : rule->second.prerequisites) {
    if (prerequisite != "all" || rule->second.prerequisites.size() == 1)
      add_test_targets(rules, prerequisite, tests);
  }
}

bool reaches(const Rules& rules, const std::string& target, const NameSet& tests, NameSet& seen) {
  if (tests.contains(target)) return true;
  const auto rule = rules.find(target);
  if (rule == rules.end() || !seen.insert(target).second) return false;
  const auto leads_there = [&](const std::string& other) { return reaches(rules, other, tests, seen); };
  return std::ranges::any_of(rule->second.prerequisites, leads_there) ||
         std::ranges::any_of(rule->second.submakes, leads_there);
}

/// `all`, or if that would run the tests, those of its prerequisites that would not.
Names build_targets(const Rules& rules) {
  if (!rules.contains("all")) return {};
  NameSet tests;
  for (const char* name : test_names) add_test_targets(rules, name, tests);
  const auto runs_tests = [&](const std::string& target) {
    NameSet seen;
    return reaches(rules, target, tests, seen);
  };
  Names targets = runs_tests("all") ? rules.at("all").prerequisites : Names{"all"};
  std::erase_if(targets, runs_tests);
  return targets;
}

}  // namespace

std::optional<Toolchain> detect_make(const fs::path& root) {
  const Rules rules = find_program("make") ? rules_in(root) : Rules();
  for (const std::string name : test_names) {
    if (!rules.contains(name)) continue;
    Toolchain toolchain = custom_toolchain();
    // A failed test must not pass for a failed build.
    for (const std::string& target : build_targets(rules))
      toolchain.build += (toolchain.build.empty() ? "make " : " ") + shell_quote(target);
    toolchain.command = "make " + name;
    return toolchain;
  }
  return std::nullopt;
}

}  // namespace reproof
