#include "commands/regress/comparison.hpp"

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace reproof::regress {
namespace {

bool matches(std::string_view pattern, std::string_view id) {
  const std::vector<std::string_view> parts = split(pattern, '*');
  if (parts.size() == 1) return pattern == id;
  if (!id.starts_with(parts.front())) return false;
  id.remove_prefix(parts.front().size());
  for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
    if (!contains(id, parts[i])) return false;
    id.remove_prefix(id.find(parts[i]) + parts[i].size());
  }
  return id.ends_with(parts.back());
}

/// Both an id and a reason may hold `=`, so each one is tried as the divide.
std::string_view reason_for(std::string_view id, std::string_view explanation) {
  for (auto at = explanation.find('='); at != std::string_view::npos; at = explanation.find('=', at + 1)) {
    if (matches(explanation.substr(0, at), id)) return trim(explanation.substr(at + 1));
  }
  return {};
}

std::optional<ChangeKind> change_between(const TestResult* base, const TestResult& head) {
  const auto was = [&](Status status) { return base != nullptr && base->status == status; };
  switch (head.status) {
    case Status::Failed:
      // Of two tests that share a name, the one that passed may have joined the other.
      return was(Status::Failed) && (head.also_passed || !base->also_passed) ? ChangeKind::PreExisting
                                                                             : ChangeKind::NewlyFailing;
    case Status::Skipped:
      return was(Status::Skipped) ? std::nullopt : std::optional(ChangeKind::NewlySkipped);
    case Status::Passed:
      break;
  }
  if (was(Status::Passed)) return std::nullopt;
  return was(Status::Failed) ? ChangeKind::Fixed : ChangeKind::Added;
}

/// Each test's name by its id.
using Names = std::map<std::string_view, std::string_view>;

/// A bare name stands for an id if only one of the tests that need a word has it.
void explain(Comparison& comparison, const std::vector<std::string>& explanations, const Names& names) {
  std::vector<TestChange*> lost;
  std::map<std::string_view, std::size_t> bearers;
  for (TestChange& change : comparison.changes) {
    if (change.kind != ChangeKind::Removed && change.kind != ChangeKind::NewlySkipped) continue;
    lost.push_back(&change);
    ++bearers[names.at(change.id)];
  }
  for (const std::string& explanation : explanations) {
    bool is_used = false;
    for (TestChange* change : lost) {
      const std::string_view name = names.at(change->id);
      std::string_view reason = reason_for(change->id, explanation);
      if (reason.empty() && bearers.at(name) == 1) reason = reason_for(name, explanation);
      is_used = is_used || !reason.empty();
      if (change->explanation.empty()) change->explanation = reason;
    }
    if (!is_used) comparison.unused_explanations.push_back(explanation);
  }
}

}  // namespace

Comparison compare(const std::vector<TestResult>& base, const std::vector<TestResult>& head,
                   const std::vector<std::string>& explanations) {
  std::map<std::string_view, const TestResult*> unmatched;
  for (const TestResult& test : base) unmatched.emplace(test.id, &test);

  Comparison comparison;
  for (const TestResult& test : head) {
    const auto entry = unmatched.extract(test.id);
    const TestResult* before = entry ? entry.mapped() : nullptr;
    if (const auto kind = change_between(before, test)) {
      comparison.changes.push_back({*kind, test.id, before != nullptr ? before->reason : "", test.reason});
    } else if (test.status == Status::Skipped) {
      comparison.skipped_on_both.push_back(test.id);
    }
  }
  for (const TestResult& test : base) {
    if (unmatched.contains(test.id) && !test.is_inner)
      comparison.changes.push_back({ChangeKind::Removed, test.id, test.reason});
  }
  std::multimap<ChangeKind, TestChange> by_kind;
  for (const TestChange& change : comparison.changes) by_kind.emplace(change.kind, change);
  comparison.changes.clear();
  for (auto& [kind, change] : by_kind) comparison.changes.push_back(std::move(change));
  Names names;
  for (const auto* side : {&base, &head}) {
    for (const TestResult& test : *side) names.emplace(test.id, test.name);
  }
  explain(comparison, explanations, names);
  return comparison;
}

Totals totals_of(const std::vector<TestResult>& tests) {
  const auto count = [&](Status status) {
    return static_cast<std::size_t>(std::ranges::count_if(
        tests, [&](const TestResult& test) { return test.status == status && !test.is_inner; }));
  };
  return {count(Status::Passed), count(Status::Failed), count(Status::Skipped)};
}

}  // namespace reproof::regress
