#include "reports/formats/elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "reports/check_results.hpp"
#include "reports/digest.hpp"
#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Json = nlohmann::json;

constexpr int full_score = 100;

/// Never "Timeout", which the viewer scores as detected.
std::string_view status_of(const CellResult& cell) {
  switch (cell.verdict) {
    case Verdict::Killed:
      return "Killed";
    case Verdict::Survived:
    case Verdict::Ungradable:
      return "Survived";
    case Verdict::Unreached:
      return "NoCoverage";
    case Verdict::WrongRed:
    case Verdict::Inconclusive:
      return "RuntimeError";
    case Verdict::Error:
      return cell.reason == Reason::BuildFailed ? "CompileError" : "RuntimeError";
    case Verdict::NotRun:
      return "Pending";
    case Verdict::Ignored:
      return "Ignored";
  }
  return "RuntimeError";
}

bool lowers_the_score(const CellResult& cell) {
  return status_of(cell) == "Survived" || status_of(cell) == "NoCoverage";
}

std::string language_of(const std::filesystem::path& file) {
  static const std::map<std::string, std::string> by_ending{
      {".cc", "cpp"},        {".cxx", "cpp"},        {".h", "cpp"},          {".hh", "cpp"},
      {".hpp", "cpp"},       {".js", "javascript"},  {".cjs", "javascript"}, {".mjs", "javascript"},
      {".ts", "typescript"}, {".tsx", "typescript"}, {".py", "python"},      {".rs", "rust"},
      {".rb", "ruby"},       {".sh", "bash"},        {".yml", "yaml"}};
  const std::string ending = file.extension().string();
  if (const auto known = by_ending.find(ending); known != by_ending.end()) return known->second;
  return ending.size() > 1 ? harmless(ending.substr(1)) : "text";
}

Json location_of(const Place& place) {
  const auto position = [](Position at) { return Json{{"line", at.line}, {"column", at.column}}; };
  return {{"start", position(place.start)}, {"end", position(place.end)}};
}

/// The checks by name. An id is a check's number.
class Tests {
 public:
  explicit Tests(const Report& report) {
    for (const BaselineResult& baseline : report.baselines) {
      for (const std::string& check : baseline.checks) id_of(check);
    }
    for (const CheckResult& check : check_results(report)) {
      for (const std::string& cell : check.red_in) red_[cell].push_back(id_of(check.name));
    }
  }

  std::vector<std::string> turned_red_by(const CellResult& cell) { return red_[cell.id]; }

  Json list = Json::array();

 private:
  std::string id_of(const std::string& name) {
    const auto [entry, is_new] = ids_.emplace(name, std::to_string(ids_.size()));
    if (is_new) list.push_back({{"id", entry->second}, {"name", harmless_excerpt(name, 1)}});
    return entry->second;
  }

  std::map<std::string, std::string> ids_;
  std::map<std::string, std::vector<std::string>> red_;
};

Json mutant_for(const CellResult& cell, bool has_source, Tests& tests) {
  const std::string unplaced = cell.origin          ? cell.origin->replacement
                               : cell.edits.empty() ? ""
                                                    : cell.edits.front().replace;
  const Place place = cell.place && has_source ? *cell.place : Place{.replacement = unplaced};
  Json mutant{{"id", harmless_excerpt(cell.id, 1)},
              {"mutatorName", cell.origin ? harmless_excerpt(cell.origin->operator_name, 1) : "written"},
              {"description", harmless_excerpt(cell.name, 1)},
              {"location", location_of(place)},
              {"replacement", valid_utf8(place.replacement)},
              {"status", status_of(cell)},
              {"statusReason", verdict_phrase(cell) + "\n" + explanation(cell)},
              {"duration", cell.duration.count()}};
  if (cell.verdict != Verdict::Killed) return mutant;
  mutant["killedBy"] = tests.turned_red_by(cell);
  return mutant;
}

/// The schema has no place for the run's outcome, so it is shown as a file. Null if there is nothing to say.
Json file_for_run(const Report& report) {
  std::string text;
  for (const Remark& remark : remarks_on(report)) {
    if (remark.topic != Remark::Topic::Notice)
      text += fmt::format("{}: {}\n", title_of(remark.topic), harmless_excerpt(remark.text));
  }
  // The viewer paints a full score green, whatever else it lists.
  const bool looks_green =
      exit_code(report) != ExitCode::Ok && std::ranges::none_of(report.cells, lowers_the_score);
  if (text.empty() && !looks_green) return nullptr;
  const std::string first_line = headline(report);
  Json file{{"language", "text"}, {"source", first_line + "\n" + text}, {"mutants", Json::array()}};
  if (looks_green) {
    file["mutants"].push_back({{"id", "outcome"},
                               {"mutatorName", "outcome"},
                               {"description", "Not a mutant: it stands for the run, which did not pass"},
                               {"location", location_of({.end = {1, first_line.size() + 1}})},
                               {"replacement", first_line},
                               {"status", "Survived"},
                               {"statusReason", first_line}});
  }
  return file;
}

}  // namespace

std::string render_elements(const Report& report) {
  Tests tests(report);
  Json files = Json::object();
  for (const CellResult& cell : report.cells) {
    const std::filesystem::path path = cell.file.empty() ? "(no file)" : cell.file;
    Json& file = files[harmless(path.lexically_normal().string())];
    if (file.is_null()) file = {{"language", language_of(path)}, {"source", ""}};
    const auto source = report.sources.find(cell.file);
    const bool has_source = source != report.sources.end();
    if (has_source && file["source"].get_ref<const std::string&>().empty())
      file["source"] = valid_utf8(source->second);
    file["mutants"].push_back(mutant_for(cell, has_source, tests));
  }
  if (Json run = file_for_run(report); !run.is_null()) files["(outcome)"] = std::move(run);

  const bool passes = exit_code(report) == ExitCode::Ok;
  const double least = report.scan ? report.scan->min_score.value_or(0) : 0;
  const int threshold = passes ? static_cast<int>(std::clamp<double>(least, 0, full_score)) : full_score;
  Json json{{"schemaVersion", "2"},
            {"framework", {{"name", "reproof"}, {"version", REPROOF_VERSION}}},
            {"thresholds", {{"high", full_score}, {"low", threshold}}}};
  json["files"] = std::move(files);
  // A suite's output does not say which file holds a check.
  if (!tests.list.empty()) json["testFiles"][""]["tests"] = std::move(tests.list);
  return harmless_json(json.dump(2)) + "\n";
}

}  // namespace reproof
