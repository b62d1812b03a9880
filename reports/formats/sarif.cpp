#include "reports/formats/sarif.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "reports/digest.hpp"
#include "reports/formats/worst_first.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Json = nlohmann::json;

/// GitHub rejects a run with more, and shows only 5,000.
constexpr std::size_t most_results = 25'000;

const char* level_name(Level level) {
  switch (level) {
    case Level::Failure:
      return "error";
    case Level::Warning:
      return "warning";
    case Level::Note:
      return "note";
  }
  return "error";
}

std::string_view meaning_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::Killed:
      return "The named check went red, though another verdict was expected";
    case Verdict::Survived:
      return "The suite runs this code, and passes when it is broken";
    case Verdict::Ungradable:
      return "The suite passes when this code is broken, and nothing shows that it runs it";
    case Verdict::Unreached:
      return "The suite never runs this code";
    case Verdict::WrongRed:
      return "The suite failed, but not at the named check";
    case Verdict::Inconclusive:
      return "The run is no evidence either way";
    case Verdict::Error:
      return "The experiment could not be made";
    case Verdict::NotRun:
      return "The cell did not run";
    case Verdict::Ignored:
      return "The mutant is suppressed";
  }
  return "";
}

/// In a SARIF message, braces are placeholders and `[text](target)` is a link.
Json message(const std::string& harmless_text) {
  std::string text = replace_all(replace_all(harmless_text, "{", "{{"), "}", "}}");
  if (contains(text, "]("))
    text = replace_all(replace_all(replace_all(text, "\\", "\\\\"), "[", "\\["), "]", "\\]");
  return {{"text", text}};
}

Json artifact(const std::string& path) {
  std::string uri;
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte < 0x80 && (std::isalnum(byte) != 0 || contains("/-._~", {&c, 1}));
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  if (uri.starts_with('/')) return {{"uri", "file://" + uri}};
  return {{"uri", uri.empty() ? "." : uri}, {"uriBaseId", "%SRCROOT%"}};
}

Json region_of(const CellResult& cell) {
  if (!cell.place) return {{"startLine", cell.line.value_or(1)}};
  return {{"startLine", cell.place->start.line},
          {"startColumn", cell.place->start.column},
          {"endLine", cell.place->end.line},
          {"endColumn", cell.place->end.column}};
}

class Results {
 public:
  explicit Results(const Report& report) : report_(report) {}

  void add(const Remark& remark) {
    const std::string_view title = title_of(remark.topic);
    fingerprint(
        add(title, title, remark.level, harmless_excerpt(remark.text), remark.file, {{"startLine", 1}}),
        std::string_view(remark.text).substr(0, remark.text.find('\n')));
  }

  void add(const CellResult& cell, Level level) {
    // With no line in its target, a cell's fault is in its fixture.
    const std::string& file = cell.line || cell.fixture.empty() ? cell.file : cell.fixture;
    Json& result =
        add(name_of(cell.verdict), meaning_of(cell.verdict), level,
            verdict_phrase(cell) + ": " + harmless_excerpt(cell.name, 1) + "\n" + explanation(cell), file,
            region_of(cell));
    fingerprint(result, cell.id);
    result["partialFingerprints"]["reproofCell/v1"] = harmless_excerpt(cell.id, 1);
    if (cell.attribution) result["properties"]["attribution"] = name_of(*cell.attribution);
  }

  Json rules = Json::array();
  Json results = Json::array();

 private:
  Json& add(std::string_view title, std::string_view meaning, Level level, const std::string& text,
            const std::string& file, Json region) {
    std::string id = replace_all(title, " ", "-");
    for (char& c : id) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const auto [rule, is_new] = rule_index_.emplace(id, rules.size());
    if (is_new) rules.push_back({{"id", id}, {"shortDescription", {{"text", meaning}}}});
    Json location;
    location["physicalLocation"] = {
        {"artifactLocation", artifact(repository_path(report_, file.empty() ? any_file() : file))},
        {"region", std::move(region)}};
    return results.emplace_back(Json{{"ruleId", id},
                                     {"ruleIndex", rule->second},
                                     {"level", level_name(level)},
                                     {"message", message(text)},
                                     {"locations", Json::array({std::move(location)})}});
  }

  /// GitHub reads no other fingerprint. Its own, of the line's text, would make one alert of a line's
  /// mutants.
  void fingerprint(Json& result, std::string_view identity) {
    const std::string hash = sha256(identity).substr(0, 16);
    result["partialFingerprints"]["primaryLocationLineHash"] =
        fmt::format("{}:{}", hash, ++occurrences_[hash]);
  }

  /// GitHub rejects a result with no location.
  [[nodiscard]] std::string any_file() const {
    if (report_.cells.empty()) return report_.fixtures.empty() ? "" : report_.fixtures.front().path;
    const CellResult& cell = report_.cells.front();
    return cell.fixture.empty() ? cell.file : cell.fixture;
  }

  const Report& report_;
  std::map<std::string, std::size_t> rule_index_;
  std::map<std::string, std::size_t> occurrences_;
};

}  // namespace

std::string render_sarif(const Report& report) {
  const ExitCode code = exit_code(report);
  const std::vector<Remark> remarks = remarks_on(report);
  Json notifications = Json::array();
  const auto notify = [&](Level level, const std::string& text) {
    notifications.push_back({{"level", level_name(level)}, {"message", message(harmless_excerpt(text))}});
  };
  for (const Remark& remark : remarks) notify(remark.level, remark.text);

  const std::vector<const CellResult*> cells = worst_first(report);
  Results found(report);
  std::size_t left_out = 0;
  const auto has_room = [&] {
    if (found.results.size() >= most_results) ++left_out;
    return left_out == 0;
  };
  for (const Level level : {Level::Failure, Level::Warning, Level::Note}) {
    for (const Remark& remark : remarks) {
      if (remark.level == level && level != Level::Note && has_room()) found.add(remark);
    }
    for (const CellResult* cell : cells) {
      if (level_of(standing_of(*cell, code)) == level && has_room()) found.add(*cell, level);
    }
  }
  if (left_out > 0) notify(Level::Warning, "left out for lack of room: " + counted(left_out, "result"));

  Json run;
  run["tool"]["driver"] = {
      {"name", "reproof"}, {"version", REPROOF_VERSION}, {"rules", std::move(found.rules)}};
  run["columnKind"] = "utf16CodeUnits";
  run["invocations"].push_back(
      {{"executionSuccessful", code == ExitCode::Ok || (code == ExitCode::Finding && is_complete(report))},
       {"exitCode", static_cast<int>(code)},
       {"exitCodeDescription", headline(report)},
       {"toolExecutionNotifications", std::move(notifications)}});
  // Without a category of its own, one shard's upload would close the alerts of the others.
  if (report.shard) run["automationDetails"]["id"] = fmt::format("reproof/shard-{}/", report.shard->index);
  run["results"] = std::move(found.results);

  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return harmless_json(log.dump(2)) + "\n";
}

}  // namespace reproof
