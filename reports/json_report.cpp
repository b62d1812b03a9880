#include "reports/json_report.hpp"

#include <nlohmann/json.hpp>

namespace reproof {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema_version = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json render(const EditRecord& edit) {
  return {{"file", edit.file},
          {"find", edit.find},
          {"replace", edit.replace},
          {"allowMultiple", edit.allow_multiple}};
}

Json render(const WireChange& change) {
  return {{"proxy", change.proxy},  {"rule", change.rule},       {"direction", change.direction},
          {"verb", change.verb},    {"subject", change.subject}, {"baseline", change.baseline},
          {"mutant", change.mutant}};
}

Json render(const FixtureRecord& fixture) {
  return {{"path", fixture.path}, {"guard", or_null(fixture.guard)}, {"why", or_null(fixture.why)}};
}

Json render(const BaselineResult& baseline) {
  return {{"build", or_null(baseline.build)},        {"command", baseline.command},
          {"green", baseline.failure.empty()},       {"failure", or_null(baseline.failure)},
          {"redChecks", baseline.red_checks},        {"marks", baseline.marks},
          {"durationMs", baseline.duration.count()}, {"log", or_null(baseline.log)}};
}

Json render(const CellResult& cell);

template <class T>
Json render(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(render(item));
  return list;
}

Json render(const CellResult& cell) {
  Json json{{"id", cell.id},
            {"fixture", cell.fixture},
            {"name", cell.name},
            {"file", cell.file},
            {"line", or_null(cell.line)},
            {"verdict", name_of(cell.verdict)},
            {"reason", or_null(name_of(cell.reason))},
            {"why", cell.why},
            {"expect", name_of(cell.expected)},
            {"marks", or_null(cell.marks)},
            {"baselineMarks", or_null(cell.baseline_marks)},
            {"redChecks", cell.red_checks},
            {"runs", cell.runs},
            {"kills", cell.kills},
            {"control", or_null(cell.control)},
            {"durationMs", cell.duration.count()},
            {"log", or_null(cell.log)},
            {"expectRed", cell.expect_red},
            {"build", or_null(cell.build)},
            {"command", cell.command},
            {"note", or_null(cell.note)},
            {"edits", render(cell.edits)},
            {"diff", cell.diff},
            {"rerun", cell.rerun}};
  if (!cell.wire.empty()) json["wire"] = render(cell.wire);
  if (const auto& generated = cell.generated) {
    json["operator"] = generated->operator_name;
    json["original"] = generated->original;
    json["replacement"] = generated->replacement;
    json["function"] = or_null(generated->function);
    json["switched"] = generated->switched;
  }
  return json;
}

}  // namespace

std::string render_json(const Report& report) {
  Json counts = Json::object();
  for (const Verdict verdict : all_verdicts) counts[std::string(name_of(verdict))] = count(report, verdict);
  Json json{{"schemaVersion", schema_version},
            {"complete", is_complete(report)},
            {"revision", or_null(report.revision)},
            {"uncommitted", or_null(report.uncommitted)},
            {"isolation", report.isolation},
            {"jobs", report.jobs},
            {"shard", nullptr},
            {"durationMs", report.duration.count()},
            {"score", or_null(score(report))},
            {"counts", counts},
            {"notices", report.notices},
            {"fixtures", render(report.fixtures)},
            {"baselines", render(report.baselines)},
            {"cells", render(report.cells)}};
  if (const auto& scan = report.scan) {
    json["scan"] = {{"strategy", scan->strategy},
                    {"listed", scan->only_listed},
                    {"minScore", or_null(scan->min_score)},
                    {"skipped", scan->skipped}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace reproof
