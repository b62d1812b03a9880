#pragma once
// The keys of the JSON report, listed once for its writer and its reader. A new field is one line here.
//
// A member is a string, bool, number, duration, enum with a `name_of`, record with a `json_fields`, or an
// optional, vector or string-keyed map of those.
//
//   io.field(key, member)     A missing key leaves the member's default, so that older reports still open.
//   io.required(key, member)  A missing key is an error.
//   io.or_null(key, text)     An empty text is written as null.
//   io.if_any(key, member)    The key is left out if the member is empty.
//   io.inlined(key, optional) The record's keys stand in this object, and `key` shows that they are there.
//   io.derived(key, compute)  Only written.

#include <concepts>
#include <type_traits>

#include "reports/check_results.hpp"
#include "reports/gate_outcome.hpp"
#include "reports/result.hpp"
#include "reports/scan_gaps.hpp"
#include "reports/scan_totals.hpp"
#include "reports/test_worth.hpp"

namespace reproof {

inline constexpr unsigned json_schema_version = 1;

template <class T, class Record>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Record>;

void json_fields(auto& io, MaybeConst<EditRecord> auto& edit) {
  io.required("file", edit.file);
  io.required("find", edit.find);
  io.required("replace", edit.replace);
  io.field("allowMultiple", edit.allow_multiple);
}

void json_fields(auto& io, MaybeConst<WireChange> auto& change) {
  io.field("proxy", change.proxy);
  io.field("rule", change.rule);
  io.field("direction", change.direction);
  io.field("verb", change.verb);
  io.field("subject", change.subject);
  io.field("baseline", change.baseline);
  io.field("mutant", change.mutant);
}

void json_fields(auto& io, MaybeConst<TimelineFrame> auto& frame) {
  io.field("timeUs", frame.time);
  io.field("connection", frame.connection);
  io.field("direction", frame.direction);
  io.field("verb", frame.verb);
  io.field("subject", frame.subject);
  io.field("size", frame.size);
  io.field("fate", frame.fate);
  io.if_any("releasedUs", frame.released);
}

void json_fields(auto& io, MaybeConst<TimelineWindow> auto& window) {
  io.field("rule", window.rule);
  io.field("action", window.action);
  io.field("openedUs", window.opened);
  io.field("closedUs", window.closed);
}

void json_fields(auto& io, MaybeConst<ProxyTimeline> auto& timeline) {
  io.field("proxy", timeline.proxy);
  io.field("frames", timeline.frames);
  io.field("windows", timeline.windows);
  io.if_any("gapsUs", timeline.gaps);
}

void json_fields(auto& io, MaybeConst<Position> auto& position) {
  io.required("line", position.line);
  io.required("column", position.column);
}

void json_fields(auto& io, MaybeConst<Place> auto& place) {
  io.required("start", place.start);
  io.required("end", place.end);
  io.field("replacement", place.replacement);
}

void json_fields(auto& io, MaybeConst<GuardRecord> auto& guard) {
  io.required("line", guard.line);
  io.field("condition", guard.condition);
  io.field("purpose", guard.purpose);
}

void json_fields(auto& io, MaybeConst<OriginRecord> auto& origin) {
  io.required("operator", origin.operator_name);
  io.field("original", origin.original);
  io.field("replacement", origin.replacement);
  io.or_null("function", origin.function);
  io.or_null("killingCheck", origin.killing_check);
  io.field("switched", origin.switched);
  io.if_any("guard", origin.guard);
  io.if_any("accepted", origin.accepted);
  io.if_any("killingTests", origin.killing_tests);
}

void json_fields(auto& io, MaybeConst<CellResult> auto& cell) {
  io.required("id", cell.id);
  io.field("fixture", cell.fixture);
  io.required("name", cell.name);
  io.field("file", cell.file);
  io.field("line", cell.line);
  io.field("place", cell.place);
  io.required("verdict", cell.verdict);
  io.derived("finding", [&] { return is_finding(cell); });
  io.field("reason", cell.reason);
  io.field("why", cell.why);
  io.field("expect", cell.expected);
  io.if_any("attribution", cell.attribution);
  io.if_any("atBase", cell.at_base);
  io.field("marks", cell.marks);
  io.field("baselineMarks", cell.baseline_marks);
  io.field("redChecks", cell.red_checks);
  io.field("runs", cell.runs);
  io.field("kills", cell.kills);
  io.or_null("control", cell.control);
  io.field("durationMs", cell.duration);
  io.or_null("log", cell.log);
  io.field("expectRed", cell.expect_red);
  io.or_null("build", cell.build);
  io.field("command", cell.command);
  io.or_null("note", cell.note);
  io.field("edits", cell.edits);
  io.field("diff", cell.diff);
  io.field("rerun", cell.rerun);
  io.if_any("wire", cell.wire);
  io.if_any("timeline", cell.timeline);
  io.if_any("steps", cell.steps);
  io.if_any("schedule", cell.schedule);
  io.inlined("operator", cell.origin);
}

void json_fields(auto& io, MaybeConst<BaselineResult> auto& baseline) {
  io.or_null("build", baseline.build);
  io.required("command", baseline.command);
  io.derived("green", [&] { return baseline.failure.empty(); });
  io.or_null("failure", baseline.failure);
  io.if_any("attribution", baseline.attribution);
  io.field("redChecks", baseline.red_checks);
  io.field("checks", baseline.checks);
  io.field("marks", baseline.marks);
  io.field("durationMs", baseline.duration);
  io.or_null("log", baseline.log);
  io.if_any("timeline", baseline.timeline);
}

void json_fields(auto& io, MaybeConst<FixtureRecord> auto& fixture) {
  io.required("path", fixture.path);
  io.or_null("guard", fixture.guard);
  io.or_null("why", fixture.why);
}

void json_fields(auto& io, MaybeConst<SkippedPlace> auto& place) {
  io.required("file", place.file);
  io.field("line", place.line);
  io.field("reason", place.reason);
}

void json_fields(auto& io, MaybeConst<StaleAcceptance> auto& stale) {
  io.required("id", stale.entry.id);
  io.field("file", stale.entry.file);
  io.or_null("function", stale.entry.function);
  io.field("operator", stale.entry.operator_name);
  io.field("original", stale.entry.original);
  io.field("reason", stale.entry.reason);
  io.field("why", stale.why);
}

void json_fields(auto& io, MaybeConst<ScanRecord> auto& scan) {
  io.field("strategy", scan.strategy);
  io.field("listed", scan.only_listed);
  io.field("onlyChanges", scan.only_changes);
  io.field("minScore", scan.min_score);
  io.field("skipped", scan.skipped);
  io.field("phaseMs", scan.phase_ms);
  io.field("skippedPlaces", scan.skipped_places);
  io.field("staleAcceptances", scan.stale_acceptances);
  io.if_any("tests", scan.tests);
}

void json_fields(auto& io, const Gap& gap) {
  io.field("rank", gap.rank);
  io.field("kind", gap.kind);
  io.field("file", gap.file);
  io.or_null("function", gap.function);
  io.field("line", gap.guard.line);
  io.field("condition", gap.guard.condition);
  io.derived("cells", [&] { return ids_of(gap); });
}

void json_fields(auto& io, const Totals& totals) {
  io.field("mutants", totals.mutants);
  io.field("killed", totals.killed);
  io.field("survived", totals.survived);
  io.field("unreached", totals.unreached);
  io.field("findings", totals.findings);
  io.field("accepted", totals.accepted);
}

void json_fields(auto& io, const FunctionTotals& function) {
  io.or_null("function", function.name);
  io.field("line", function.line);
  json_fields(io, function.totals);
}

void json_fields(auto& io, const FileTotals& file) {
  io.field("file", file.name);
  json_fields(io, file.totals);
  io.field("functions", file.functions);
}

void json_fields(auto& io, const TestWorth& test) {
  io.field("name", test.name);
  io.field("worth", test.worth);
  io.field("kills", test.kills);
  io.field("soleKills", test.sole_kills);
  io.field("coveredBy", test.covered_by);
}

void json_fields(auto& io, const CheckResult& check) {
  io.field("baseline", check.baseline);
  io.field("name", check.name);
  io.field("redIn", check.red_in);
  io.field("namedBy", check.named_by);
}

void json_fields(auto& io, MaybeConst<ProofChange> auto& change) {
  io.required("kind", change.kind);
  io.field("fixture", change.fixture);
  io.field("name", change.name);
  io.field("detail", change.detail);
}

void json_fields(auto& io, MaybeConst<GateRecord> auto& gate) {
  io.required("base", gate.base);
  io.field("head", gate.head);
  io.field("proofChanges", gate.proof_changes);
  io.required("faults", gate.faults);
}

void json_fields(auto& io, MaybeConst<ShardRecord> auto& shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
  io.field("total", shard.total);
  io.field("places", shard.places);
  io.field("selection", shard.selection);
  io.field("assignment", shard.assignment);
  io.field("settings", shard.settings);
  io.field("work", shard.work);
}

inline std::map<std::string, std::size_t> counts_by_name(const Report& report) {
  std::map<std::string, std::size_t> counts;
  for (const Verdict verdict : all_verdicts) counts.emplace(name_of(verdict), count(report, verdict));
  return counts;
}

void json_fields(auto& io, MaybeConst<Report> auto& report) {
  io.derived("schemaVersion", [] { return json_schema_version; });
  io.derived("complete", [&] { return is_complete(report); });
  io.field("cut", report.cut);
  io.derived("exitCode", [&] { return static_cast<unsigned>(exit_code(report)); });
  io.field("revision", report.revision);
  io.field("uncommitted", report.uncommitted);
  io.if_any("suiteRevision", report.suite_revision);
  io.if_any("subfolder", report.subfolder);
  io.field("isolation", report.isolation);
  io.field("jobs", report.jobs);
  io.field("shard", report.shard);
  io.if_any("unselected", report.unselected);
  io.field("durationMs", report.duration);
  io.derived("score", [&] { return score(report); });
  io.derived("scoredCells", [&] { return scored_cells(report); });
  io.derived("counts", [&] { return counts_by_name(report); });
  io.field("notices", report.notices);
  io.if_any("scan", report.scan);
  if (report.scan) {
    io.derived("gaps", [&] { return ranked_gaps(report); });
    io.derived("totals", [&] { return totals_by_file(report); });
    if (!report.scan->tests.empty()) io.derived("testWorth", [&] { return worth_of_tests(report); });
  }
  io.if_any("gate", report.gate);
  if (report.gate) io.derived("gateOutcome", [&] { return gate_outcome(report).sentence; });
  io.field("fixtures", report.fixtures);
  io.field("baselines", report.baselines);
  io.required("cells", report.cells);
  io.derived("checkResults", [&] { return check_results(report); });
  io.field("sources", report.sources);
}

}  // namespace reproof
