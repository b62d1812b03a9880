#include "commands/regress/result.hpp"

#include <algorithm>

namespace reproof::regress {

bool TestChange::blocks() const {
  const bool needs_explaining = kind == ChangeKind::Removed || kind == ChangeKind::NewlySkipped;
  return kind == ChangeKind::NewlyFailing || (needs_explaining && explanation.empty());
}

std::size_t Comparison::count(ChangeKind kind) const {
  return static_cast<std::size_t>(std::ranges::count(changes, kind, &TestChange::kind));
}

std::string_view name_of(ChangeKind kind) {
  constexpr std::array names{"newly-failing", "removed", "newly-skipped", "added", "fixed", "pre-existing"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Proof proof) {
  constexpr std::array names{"proven", "passes-on-both", "wrong-red", "fails-at-head", "inconclusive"};
  return names.at(static_cast<std::size_t>(proof));
}

std::string_view name_of(RowResult result) {
  constexpr std::array names{"passed", "failed", "not_run"};
  return names.at(static_cast<std::size_t>(result));
}

ExitCode exit_code(const Result& result) {
  if (!result.complete) return ExitCode::Deadline;
  const bool holds = result.proof == Proof::Proven && std::ranges::none_of(result.rows, &Row::blocks);
  return holds ? ExitCode::Ok : ExitCode::Finding;
}

}  // namespace reproof::regress
