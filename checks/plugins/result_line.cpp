#include "checks/plugins/result_line.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checks/records/line_steps.hpp"
#include "checks/records/lines.hpp"

namespace reproof::output {
namespace {

/// The one rule for every framework: only an error that a test's own body throws is red.
InfraFailure cause_in_result(std::string_view phase, std::string_view error) {
  if (error == "timeout") return InfraFailure::Timeout;
  if (error == "memory") return InfraFailure::Memory;
  if (error == "cancelled") return InfraFailure::Cancelled;
  if (error == "load" || phase == "load") return InfraFailure::NotStarted;
  return phase == "body" ? InfraFailure::None : InfraFailure::Hook;
}

std::int64_t time_in(const nlohmann::json& result, const char* key, std::int64_t otherwise) {
  constexpr double latest = 1e15;
  const auto time = result.find(key);
  if (time == result.end() || !time->is_number()) return otherwise;
  return static_cast<std::int64_t>(std::clamp(time->get<double>(), 0.0, latest));
}

}  // namespace

std::optional<ReportedTest> parse_result_line(std::string_view line, std::string_view root) {
  try {
    const auto result = nlohmann::json::parse(line);
    const auto text = [&](const char* key, const char* otherwise = "") {
      return clean_text(result.value(key, otherwise));
    };
    ReportedTest test{.file = text("file"), .separator = text("separator", " > ")};
    if (test.file.starts_with("file://")) test.file = percent_decoded(test.file.substr(7));
    if (test.file.starts_with(std::string(root) + "/")) test.file.erase(0, root.size() + 1);
    for (const auto& name : result.at("names")) test.names.push_back(clean_text(name.get<std::string>()));
    const std::string outcome = text("outcome");
    if (!is_any(outcome, {"passed", "failed", "skipped"}) || (test.file.empty() && test.names.empty()))
      return std::nullopt;
    test.outcome = outcome == "passed"   ? Outcome::Passed
                   : outcome == "failed" ? Outcome::Failed
                                         : Outcome::Skipped;
    if (test.outcome != Outcome::Failed) return test;
    test.cause = cause_in_result(text("phase"), text("error"));
    test.message = text("message");
    test.period = {.start = time_in(result, "start", 0), .end = time_in(result, "end", INT64_MAX)};
    return test;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::string parse_stop_line(std::string_view line) {
  try {
    return clean_text(nlohmann::json::parse(line).value("stop", ""));
  } catch (const nlohmann::json::exception&) {
    return "";
  }
}

}  // namespace reproof::output
