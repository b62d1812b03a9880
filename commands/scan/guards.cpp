#include "commands/scan/guards.hpp"

#include <algorithm>

#include "mutator/generate/guard_purpose.hpp"

namespace reproof {
namespace {

bool is_whole_condition(const scan::Candidate& candidate) {
  return candidate.operator_name == "never_fire" || candidate.operator_name == "always_fire" ||
         candidate.operator_name == "negate";
}

bool is_part_of(const scan::Candidate& part, const scan::Candidate& condition) {
  return condition.range.holds(part.range) &&
         (!condition.expansion.text || condition.expansion.range.holds(part.expansion.range));
}

GuardRecord guard_record(const scan::Candidate& condition) {
  return {condition.line, condition.flat_original,
          scan::checks_an_allocation(condition) ? GuardPurpose::Allocation
          : scan::is_fast_path(condition)       ? GuardPurpose::FastPath
                                                : GuardPurpose::Unknown};
}

}  // namespace

std::map<std::string, GuardRecord> guards_of(const std::vector<Mutation>& mutations) {
  using Scope = std::pair<const Source*, std::string_view>;
  std::map<Scope, std::vector<const scan::Candidate*>> conditions;
  for (const Mutation& mutation : mutations) {
    const scan::Candidate& candidate = *mutation.expression;
    if (is_whole_condition(candidate))
      conditions[{candidate.source.get(), candidate.function}].push_back(&candidate);
  }
  std::map<std::string, GuardRecord> guards;
  for (const Mutation& mutation : mutations) {
    const scan::Candidate& candidate = *mutation.expression;
    const scan::Candidate* innermost = nullptr;
    for (const scan::Candidate* condition : conditions[{candidate.source.get(), candidate.function}]) {
      if (is_part_of(candidate, *condition) && (innermost == nullptr || is_part_of(*condition, *innermost)))
        innermost = condition;
    }
    guards[mutation.id] = innermost != nullptr ? guard_record(*innermost)
                                               : GuardRecord{candidate.line, candidate.flat_original};
  }
  return guards;
}

}  // namespace reproof
