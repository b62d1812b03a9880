#include "project/toolchains/makefile.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace reproof::authoring {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr const char* test_names[] = {"test", "check", "tests"};

std::vector<std::string> words_of(std::string_view text) {
  constexpr std::string_view gaps = " \t\r|;&:";
  std::vector<std::string> words;
  for (size_t at = text.find_first_not_of(gaps); at != npos;) {
    const size_t end = text.find_first_of(gaps, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(gaps, end);
  }
  return words;
}

bool is_make(const std::string& word) {
  return contains(word, "$(MAKE)") || contains(word, "${MAKE}") || word == "make" || word == "@make";
}

}  // namespace

Makefile::Makefile(std::string_view text) {
  const std::string joined = replace_all(replace_all(text, "\\\r\n", " "), "\\\n", " ");
  for (const std::string_view line : split_lines(joined)) read_line(line);
}

void Makefile::read_line(std::string_view line) {
  if (line.starts_with('\t')) {
    const Names words = words_of(line);
    for (const std::string& target : current_) {
      Rule& rule = rules_[target];
      rule.has_recipe = true;
      rule.submakes.insert(rule.submakes.end(), std::ranges::find_if(words, is_make), words.end());
    }
    return;
  }
  line = line.substr(0, line.find('#'));
  const size_t sign = line.find_first_of(":=");
  if (sign == npos) return;
  const std::string_view rest = line.substr(std::min(line.find_first_not_of(':', sign), line.size()));
  if (rest.starts_with('=')) {
    const Names left = words_of(line.substr(0, std::min(sign, line.find_first_of("+?"))));
    if (!left.empty())
      std::ranges::move(words_of(rest.substr(1)), std::back_inserter(variables_[left.back()]));
    return;
  }
  current_ = words_of(line.substr(0, sign));
  const size_t recipe = rest.find(';');
  // `all: CFLAGS += -g` sets a variable.
  const Names prerequisites = contains(rest.substr(0, recipe), " =") || contains(rest.substr(0, recipe), "= ")
                                  ? Names()
                                  : words_of(rest.substr(0, recipe));
  for (const std::string& target : current_)
    std::ranges::copy(prerequisites, std::back_inserter(rules_[target].prerequisites));
  if (recipe != npos) read_line("\t" + std::string(rest.substr(recipe + 1)));
}

void Makefile::add_expanded(const Names& words, Seen& variables, Names& expanded) const {
  for (const std::string& word : words) {
    const bool is_reference = word.starts_with("$(") || word.starts_with("${");
    const auto variable = is_reference ? variables_.find(word.substr(2, word.size() - 3)) : variables_.end();
    if (variable == variables_.end()) {
      expanded.push_back(word);
    } else if (variables.insert(variable->first).second) {
      add_expanded(variable->second, variables, expanded);
    }
  }
}

/// A test target with no recipe leaves the testing to its prerequisites.
void Makefile::add_test_targets(const std::string& target, Seen& tests) const {
  const auto rule = rules_.find(target);
  if (rule == rules_.end() || !tests.insert(target).second || rule->second.has_recipe) return;
  Names prerequisites;
  Seen variables;
  add_expanded(rule->second.prerequisites, variables, prerequisites);
  if (prerequisites.size() > 1) std::erase(prerequisites, "all");
  for (const std::string& prerequisite : prerequisites) add_test_targets(prerequisite, tests);
}

bool Makefile::reaches(const std::string& target, const Seen& tests, Seen& seen) const {
  if (tests.contains(target)) return true;
  const auto rule = rules_.find(target);
  if (rule == rules_.end() || !seen.insert(target).second) return false;
  Names next;
  Seen variables;
  add_expanded(rule->second.prerequisites, variables, next);
  add_expanded(rule->second.submakes, variables, next);
  return std::ranges::any_of(next, [&](const std::string& other) { return reaches(other, tests, seen); });
}

std::string Makefile::test_target() const {
  for (const char* name : test_names) {
    if (rules_.contains(name)) return name;
  }
  return {};
}

std::vector<std::string> Makefile::build_targets() const {
  const auto all = rules_.find("all");
  if (all == rules_.end()) return {};
  Seen tests;
  for (const char* name : test_names) add_test_targets(name, tests);
  const auto runs_tests = [&](const std::string& target) {
    Seen seen;
    return reaches(target, tests, seen);
  };
  if (!runs_tests("all")) return {"all"};
  Names targets = all->second.prerequisites;
  // Only make knows what a word with a variable or a function in it stands for.
  const auto is_computed = [](const std::string& word) { return word.find_first_of("$(){},%*=") != npos; };
  const auto call = std::ranges::find_if(targets, [](const std::string& word) {
    return std::ranges::count(word, '(') != std::ranges::count(word, ')');
  });
  targets.erase(call, targets.end());
  std::erase_if(targets, [&](const std::string& word) { return is_computed(word) || runs_tests(word); });
  return targets;
}

}  // namespace reproof::authoring
