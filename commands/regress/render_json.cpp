#include <nlohmann/json.hpp>

#include "commands/regress/render.hpp"

namespace reproof::regress {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const RunRecord& run) {
  Json json{{"log", run.log}, {"totals", nullptr}};
  if (const auto& totals = run.totals) {
    json["totals"] = {{"passed", totals->passed},
                      {"failed", totals->failed},
                      {"skipped", totals->skipped},
                      {"total", totals->total()}};
  }
  return json;
}

Json json_of(const TestChange& change) {
  return {{"id", change.id},
          {"change", name_of(change.kind)},
          {"blocks", change.blocks()},
          {"baseReason", or_null(change.base_reason)},
          {"headReason", or_null(change.head_reason)},
          {"reasonChanged", change.reason_changed()},
          {"explanation", or_null(change.explanation)}};
}

Json json_of(const Row& row) {
  return {{"kind", row.kind},
          {"command", row.command},
          {"revision", row.revision},
          {"required", row.required},
          {"result", name_of(row.judgement.result)},
          {"evidence", row.judgement.evidence},
          {"log", row.log}};
}

}  // namespace

std::string render_json(const Result& result) {
  Json json{{"schemaVersion", 1},
            {"kind", "regress"},
            {"complete", result.complete},
            {"passed", exit_code(result) == ExitCode::Ok},
            {"base", result.base},
            {"head", result.head},
            {"testFiles", result.test_files},
            {"expectRed", result.expect_red},
            {"proof", name_of(result.proof)},
            {"rows", Json::array()},
            {"changes", Json::array()},
            {"untested", result.untested},
            {"notices", result.notices}};
  for (const Row& row : result.rows) json["rows"].push_back(json_of(row));
  for (const TestChange& change : result.comparison.changes) json["changes"].push_back(json_of(change));
  for (const ChangeKind kind : all_change_kinds)
    json["counts"][std::string(name_of(kind))] = result.comparison.count(kind);
  for (const RunRecord& run : result.runs) json["runs"][run.name] = json_of(run);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace reproof::regress
