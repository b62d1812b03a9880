#include "reports/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "reports/cut_wording.hpp"
#include "reports/gate_outcome.hpp"
#include "reports/terminal.hpp"
#include "support/commit_id.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Topic = Remark::Topic;

constexpr std::size_t longest_line = 400;
constexpr std::size_t most_wire_changes = 10;

bool is_listing(const Report& report) { return report.scan && report.scan->only_listed; }

bool is_part(const Report& report) { return report.shard && report.shard->count > 1; }

std::string counted_cells(const Report& report, std::size_t n) {
  return counted(n, report.scan ? "mutant" : "cell");
}

std::string what_is_missing(const Report& report) {
  if (const std::size_t unrun = count(report, Verdict::NotRun); unrun > 0)
    return fmt::format(": {} of {} did not run", unrun, counted_cells(report, report.cells.size()));
  const bool was_stopped = report.cut == EarlyEnd::Deadline || report.cut == EarlyEnd::Signal;
  return was_stopped && count(report, Verdict::Killed) > 0 ? ": the kills may not be confirmed" : "";
}

std::size_t count_standing(const Report& report, Standing standing) {
  const ExitCode code = exit_code(report);
  return static_cast<std::size_t>(std::ranges::count_if(
      report.cells, [&](const CellResult& cell) { return standing_of(cell, code) == standing; }));
}

Remark on_red_baseline(const Report& report, const BaselineResult& baseline) {
  Remark remark{baseline.attribution == Attribution::Inherited ? Level::Warning : Level::Failure,
                Topic::Baseline,
                fmt::format("`{}` is red with no mutant{}: {}", baseline.command,
                            baseline.attribution ? fmt::format(" ({})", name_of(*baseline.attribution)) : "",
                            baseline.failure)};
  if (!baseline.log.empty()) remark.text += "\nlog: " + baseline.log;
  for (const std::string& check : baseline.red_checks) remark.text += "\nred: " + check;
  const auto user = std::ranges::find_if(report.cells, [&](const CellResult& cell) {
    return cell.command == baseline.command && cell.build == baseline.build;
  });
  if (user != report.cells.end()) remark.file = user->fixture;
  return remark;
}

void add_on_score(const Report& report, std::vector<Remark>& remarks) {
  if (!report.scan || is_listing(report) || is_part(report)) return;
  const auto least = report.scan->min_score;
  if (const auto reached = score(report); !reached) {
    remarks.push_back(
        {Level::Failure, Topic::Score,
         report.cells.empty() ? "nothing was graded: there is no mutant here" : "nothing was graded"});
  } else if (least && *reached < *least) {
    remarks.push_back(
        {Level::Failure, Topic::Score, fmt::format("the score is below --min-score {}", *least)});
  } else if (leaves_too_many_ungraded(report) && is_complete(report)) {
    const std::size_t wanted = report.cells.size() - count(report, Verdict::Ignored);
    remarks.push_back({Level::Failure, Topic::Score,
                       fmt::format("{} of {} were left ungraded, which is more than a fifth",
                                   wanted - scored_cells(report), counted_cells(report, wanted))});
  }
}

void add_on_gate(const Report& report, std::vector<Remark>& remarks) {
  if (!report.gate) return;
  const GateOutcome outcome = gate_outcome(report);
  remarks.push_back(
      {outcome.code == ExitCode::Ok ? Level::Note : Level::Failure, Topic::Outcome, outcome.sentence});
  for (const std::string& fault : report.gate->faults)
    remarks.push_back({Level::Failure, Topic::GateFault, fault});
  for (const ProofChange& change : report.gate->proof_changes) {
    remarks.push_back({Level::Warning, Topic::ProofChange,
                       fmt::format("{} in {}: {}{}{}", change.kind, change.fixture, change.name,
                                   change.name.empty() ? "" : ": ", change.detail),
                       change.fixture});
  }
}

void add_on_acceptances(const Report& report, std::vector<Remark>& remarks) {
  if (!report.scan) return;
  for (const auto& [entry, why] : report.scan->stale_acceptances) {
    remarks.push_back({Level::Note, Topic::Acceptance,
                       fmt::format("{} {} `{}` [{}]: {}", entry.file, entry.operator_name,
                                   shortened(entry.original, 60), entry.id, why)});
  }
}

void add_on_scope(const Report& report, std::vector<Remark>& remarks) {
  if (report.suite_revision) {
    remarks.push_back(
        {Level::Note, Topic::Scope, "the suite's files are those of " + abbreviated(*report.suite_revision)});
  }
  if (is_part(report)) {
    remarks.push_back({Level::Note, Topic::Scope,
                       fmt::format("this is only shard {}/{}; `reproof merge` gives the result of all shards",
                                   report.shard->index, report.shard->count)});
  }
}

/// The first reason for the exit code that a reader should hear of.
std::string cause_of_failure(const Report& report) {
  if (exit_code(report) == ExitCode::RedBaseline) return "a baseline is red";
  if (report.cut != EarlyEnd::None) return std::string(describe(report.cut));
  if (const std::size_t failed = count_standing(report, Standing::Failed); failed > 0)
    return counted_cells(report, failed) + (failed == 1 ? " needs action" : " need action");
  return "";
}

}  // namespace

Standing standing_of(const CellResult& cell, ExitCode run) {
  if (cell.verdict == Verdict::NotRun) return Standing::NotRun;
  if (cell.verdict == Verdict::Ignored) return Standing::Ignored;
  if (cell.attribution == Attribution::Inherited) return Standing::Inherited;
  if (is_accepted(cell)) return Standing::Accepted;
  if (is_finding(cell)) return run == ExitCode::Ok ? Standing::Tolerated : Standing::Failed;
  return cell.origin && cell.verdict != Verdict::Killed ? Standing::NoEvidence : Standing::Passed;
}

std::optional<Level> level_of(Standing standing) {
  switch (standing) {
    case Standing::Failed:
      return Level::Failure;
    case Standing::Tolerated:
      return Level::Warning;
    case Standing::Inherited:
    case Standing::NoEvidence:
      return Level::Note;
    case Standing::Accepted:
    case Standing::NotRun:
    case Standing::Ignored:
    case Standing::Passed:
      break;
  }
  return std::nullopt;
}

std::string_view title_of(Topic topic) {
  switch (topic) {
    case Topic::Baseline:
      return "Red baseline";
    case Topic::Incomplete:
      return "Incomplete run";
    case Topic::Score:
      return "Score";
    case Topic::GateFault:
      return "Gate fault";
    case Topic::Outcome:
      return "Outcome";
    case Topic::ProofChange:
      return "Changed proof";
    case Topic::Acceptance:
      return "Stale acceptance";
    case Topic::Scope:
      return "Scope";
    case Topic::Notice:
      return "Notice";
  }
  return "";
}

std::vector<Remark> remarks_on(const Report& report) {
  std::vector<Remark> remarks;
  if (!is_complete(report) && (!is_listing(report) || report.cut != EarlyEnd::None)) {
    const bool is_as_at_base =
        report.cut == EarlyEnd::None && std::ranges::all_of(report.cells, [](const CellResult& cell) {
          return cell.verdict != Verdict::NotRun || cell.attribution == Attribution::Inherited;
        });
    remarks.push_back({is_as_at_base ? Level::Warning : Level::Failure, Topic::Incomplete,
                       std::string(describe(report.cut)) + what_is_missing(report)});
  }
  for (const BaselineResult& baseline : report.baselines) {
    if (!baseline.failure.empty()) remarks.push_back(on_red_baseline(report, baseline));
  }
  add_on_score(report, remarks);
  add_on_gate(report, remarks);
  add_on_acceptances(report, remarks);
  add_on_scope(report, remarks);
  for (const std::string& notice : report.notices) remarks.push_back({Level::Note, Topic::Notice, notice});

  // The exit code has the last word, whatever rule gave it.
  if (exit_code(report) == ExitCode::Ok) {
    for (Remark& remark : remarks) remark.level = std::max(remark.level, Level::Warning);
  } else if (std::ranges::count(remarks, Level::Failure, &Remark::level) == 0 &&
             count_standing(report, Standing::Failed) == 0) {
    remarks.push_back({Level::Failure, Topic::Outcome, headline(report)});
  }
  std::vector<Remark> ordered;
  for (const Level level : {Level::Failure, Level::Warning, Level::Note}) {
    std::ranges::copy_if(remarks, std::back_inserter(ordered),
                         [&](const Remark& remark) { return remark.level == level; });
  }
  return ordered;
}

std::string headline(const Report& report) {
  const std::string part =
      is_part(report) ? fmt::format(" in shard {}/{}", report.shard->index, report.shard->count) : "";
  if (const ExitCode code = exit_code(report); code != ExitCode::Ok) {
    const std::string cause = cause_of_failure(report);
    return fmt::format("Failed{} with exit code {}{}{}", part, static_cast<int>(code),
                       cause.empty() ? "" : ": ", cause);
  }
  if (is_listing(report)) return "Listed" + part + ", not graded";
  std::vector<std::string> reservations;
  if (const std::size_t n = count_standing(report, Standing::Inherited); n > 0)
    reservations.push_back(counted(n, "inherited finding"));
  if (const std::size_t n = count_standing(report, Standing::Tolerated); n > 0)
    reservations.push_back(counted(n, "tolerated finding"));
  if (const std::size_t n = count_standing(report, Standing::Accepted); n > 0)
    reservations.push_back(counted(n, "accepted finding"));
  if (const std::size_t n = count(report, Verdict::NotRun); n > 0)
    reservations.push_back(counted_cells(report, n) + " not run");
  if (report.gate && !report.gate->proof_changes.empty())
    reservations.push_back(counted(report.gate->proof_changes.size(), "changed proof"));
  return "Passed" + part + (reservations.empty() ? "" : ", with ") + join(reservations, ", ");
}

std::string totals(const Report& report) {
  const std::string cells = counted_cells(report, report.cells.size());
  if (is_listing(report)) return cells + ", none run";
  std::vector<std::string> counts;
  for (const Verdict verdict : all_verdicts) {
    if (const std::size_t n = count(report, verdict); n > 0)
      counts.push_back(fmt::format("{} {}", n, name_of(verdict)));
  }
  if (const auto accepted = std::ranges::count_if(report.cells, is_accepted); accepted > 0)
    counts.back() += fmt::format("; {} accepted", accepted);
  // Rounded down, so that only a perfect run reads 100%.
  const auto percent = score(report);
  return fmt::format(
      "{}{}{}; {}", cells, counts.empty() ? "" : ": ", join(counts, ", "),
      percent ? fmt::format("score {}% of {} graded", static_cast<int>(*percent), scored_cells(report))
              : "no score");
}

std::string verdict_phrase(const CellResult& cell) {
  std::string phrase(name_of(cell.verdict));
  if (cell.expected != Verdict::Killed) phrase += fmt::format(", expected {}", name_of(cell.expected));
  if (cell.attribution) phrase += fmt::format(", {}", name_of(*cell.attribution));
  if (is_accepted(cell)) phrase += ", accepted";
  return phrase;
}

std::string explanation(const CellResult& cell) {
  constexpr std::size_t most_lines = 10;
  std::vector<std::string> parts;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) parts.push_back(harmless_excerpt(fmt::format("{}{}", label, text), most_lines));
  };
  add(cell.reason == Reason::None ? "" : fmt::format("{}: ", name_of(cell.reason)), cell.why);
  add("at base: ", cell.at_base);
  if (is_accepted(cell)) add("accepted: ", cell.origin->accepted.value_or(""));
  add("expectRed: ", cell.expect_red);
  if (cell.origin) add("becomes: ", cell.origin->replacement);
  if (!cell.red_checks.empty()) add("earliest red check: ", cell.red_checks.front());
  for (std::size_t i = 0; i < std::min(cell.wire.size(), most_wire_changes); ++i)
    add("wire: ", describe(cell.wire[i]));
  for (const std::string& step : cell.steps) add("  ", step);
  add("note: ", cell.note);
  add("log: ", cell.log);
  add("rerun: ", cell.rerun);
  return join(parts, "\n");
}

std::string harmless_excerpt(std::string_view text, std::size_t most_lines) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
    shown.push_back(harmless(shortened(lines[i], longest_line)));
  if (lines.size() > most_lines) shown.back() += " … and " + counted(lines.size() - most_lines, "more line");
  return join(shown, "\n");
}

std::string harmless_json(std::string_view json) {
  std::string text(json);
  for (const std::string opening : {"##", "##vso", "##teamcity"})
    text = replace_all(text, std::string(opening).append("["), std::string(opening).append("\\u005b"));
  return text;
}

std::string repository_path(const Report& report, const std::string& file) {
  return (std::filesystem::path(report.subfolder) / file).lexically_normal().string();
}

}  // namespace reproof
