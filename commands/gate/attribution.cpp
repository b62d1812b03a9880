#include "commands/gate/attribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "checks/records/infra_failure.hpp"
#include "support/log_gist.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool is_same_cell(const CellResult& cell, const Mutation& other) {
  return cell.expect_red == other.expect_red && cell.command == other.command &&
         std::ranges::is_permutation(cell.edits, other.edits, [](const auto& a, const auto& b) {
           return std::tie(a.file, a.find, a.replace, a.allow_multiple) ==
                  std::tie(b.file, b.find, b.replace, b.allow_multiple);
         });
}

/// Times, ports, addresses and line numbers differ between two runs that fail alike.
std::string without_numbers(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    if (std::isdigit(static_cast<unsigned char>(text[at])) == 0) {
      plain += text[at++];
      continue;
    }
    const char* digits = text.substr(at).starts_with("0x") ? "0123456789abcdefx" : "0123456789.";
    at = std::min(text.find_first_not_of(digits, at), text.size());
    plain += '#';
  }
  return plain;
}

/// Without the lines of the log that follow it.
std::string ending_line(const BaselineResult& baseline) {
  return baseline.failure.substr(0, baseline.failure.find('\n'));
}

/// The red checks, whose names count exactly. With none, the lines that speak of an error and the last one.
std::set<std::string> symptoms_of(const BaselineRun& run) {
  const auto placeless = [&](std::string_view text) {
    return run.folder.empty() ? std::string(text) : replace_all(text, run.folder, "");
  };
  std::set<std::string> symptoms;
  for (const std::string& check : run.result.red_checks) {
    const std::string text = placeless(check);
    const std::size_t details = std::min(text.find(": "), text.size());
    symptoms.insert(text.substr(0, details) + without_numbers(text.substr(details)));
  }
  if (!symptoms.empty()) return symptoms;
  std::string_view last;
  for (const std::string_view line : split_lines(run.output)) {
    const bool is_own_note = line.starts_with("$ ") || (line.starts_with('[') && line.ends_with(']'));
    if (is_own_note || trim(line).empty()) continue;
    last = line;
    if (contains(line, "rror") || contains(line, "FAIL")) symptoms.insert(without_numbers(placeless(line)));
  }
  symptoms.insert(without_numbers(placeless(last)));
  return symptoms;
}

/// "the suite failed (exit 1)", without how many runs it took or when the time ran out.
std::string ending_of(const BaselineResult& baseline) {
  const std::string ending = baseline.failure.substr(0, baseline.failure.find(')'));
  return contains(ending, "timed out") ? without_numbers(ending) : ending;
}

/// Two trees that are not built or lack a tool fail alike, and show nothing about the change.
bool never_started(const BaselineRun& base_run, const BaselineRun& head) {
  const BaselineResult& base = base_run.result;
  if (!base.red_checks.empty()) return false;
  return base.failure.starts_with("the build") || contains(ending_line(base), "(exit 126)") ||
         contains(ending_line(base), "(exit 127)") ||
         (base.checks.empty() && (head.is_clean_checkout || output::tells_of_missing_tool(base_run.output)));
}

}  // namespace

std::optional<BaseCell> find_base_cell(const CellResult& cell, std::span<const Fixture> base) {
  const auto closeness = [&](const BaseCell& base_cell) {
    return std::tuple(base_cell.fixture->path == cell.fixture, base_cell.mutation->build == cell.build,
                      base_cell.mutation->id == cell.id);
  };
  std::optional<BaseCell> best;
  for (const Fixture& fixture : base) {
    for (const Mutation& mutation : fixture.mutations) {
      const BaseCell base_cell{&fixture, &mutation};
      if (is_same_cell(cell, mutation) && (!best || closeness(base_cell) > closeness(*best)))
        best = base_cell;
    }
  }
  return best;
}

AttributedFinding attribute_cell(const CellResult& head, const CellResult& base) {
  if (base.reason == Reason::RedBaseline) {
    return {
        Attribution::Unmeasured,
        "the baseline is red at base; if a clean checkout must be prepared, give the fixture a \"setup\""};
  }
  if (base.verdict == Verdict::NotRun || base.reason == Reason::TreeMoved)
    return {Attribution::Unmeasured, "the run at base did not finish"};
  if (base.verdict != head.verdict)
    return {Attribution::New, fmt::format("it is {} at base", name_of(base.verdict))};
  if (base.reason != head.reason) {
    return {Attribution::New,
            fmt::format("it is {} at base for another reason: {}", name_of(base.verdict), base.why)};
  }
  if (!is_finding(base))
    return {Attribution::New,
            fmt::format("it is {} at base too, where that is expected", name_of(base.verdict))};
  return {Attribution::Inherited, fmt::format("it is {} at base too", name_of(base.verdict))};
}

std::string why_red(const BaselineResult& base) {
  const std::string gist = replace_all(base.failure.substr(ending_line(base).size()), "\n| ", "\n");
  const std::string cause = base.red_checks.empty() ? cause_in_log(gist) : ": " + base.red_checks.front();
  return cause.empty() ? "" : ". Base shows" + cause;
}

AttributedFinding attribute_baseline(const BaselineRun& head, const BaselineRun& base) {
  if (base.result.failure.empty()) return {Attribution::New, "the baseline is green at base"};
  if (never_started(base, head)) {
    return {Attribution::Unmeasured,
            fmt::format("no check ran at base, where {}; a clean checkout may need a \"setup\"",
                        ending_line(base.result))};
  }
  if (ending_of(head.result) != ending_of(base.result) || symptoms_of(head) != symptoms_of(base)) {
    return {Attribution::New, "the baseline is red in another way at base: " +
                                  (base.result.red_checks.empty() ? ending_line(base.result)
                                                                  : join(base.result.red_checks, ", "))};
  }
  // An old failure would otherwise hide a suite that now dies after it.
  if (head.result.checks.size() < base.result.checks.size()) {
    return {Attribution::New,
            fmt::format("the baseline is red at base too, but passes {} there and {} here",
                        counted(base.result.checks.size(), "check"), head.result.checks.size())};
  }
  return {Attribution::Inherited, "the baseline is red in the same way at base"};
}

bool may_only_repeat_head(const CellResult& base, const BaselineResult& its_baseline) {
  if (base.reason == Reason::RedBaseline) return !its_baseline.failure.empty();
  // Any other verdict needs a mutant, a control or a probe that had an effect.
  return base.verdict == Verdict::Ungradable || base.verdict == Verdict::Unreached;
}

bool ends_otherwise(const BaselineRun& first, const BaselineRun& second) {
  if (ending_of(first.result) != ending_of(second.result) ||
      first.result.checks.size() != second.result.checks.size()) {
    return true;
  }
  return !first.result.failure.empty() && symptoms_of(first) != symptoms_of(second);
}

}  // namespace reproof
