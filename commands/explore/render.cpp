#include "commands/explore/render.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "reports/formats/junit_writer.hpp"
#include "reports/formats/markdown_text.hpp"
#include "runner/explore/schedule_file.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

using Json = nlohmann::ordered_json;

/// Empty unless it is inconclusive.
std::string_view reason_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::Flaky:
      return "flaky";
    case Outcome::Diverged:
      return "diverged";
    case Outcome::NoTraffic:
      return "no-traffic";
    case Outcome::Stopped:
      return "stopped";
    case Outcome::Found:
    case Outcome::NoneFound:
    case Outcome::RedBaseline:
      break;
  }
  return "";
}

std::string advice_on(Outcome outcome) {
  if (outcome == Outcome::Flaky)
    return "Each run must start from the same state, and depend on nothing but the order.";
  if (outcome != Outcome::NoTraffic) return "";
  return "Connect to 127.0.0.1:$REPROOF_RELAY_PORT, or arm an `explore` rule on a relay of your own.";
}

std::vector<std::string> harmless_steps(const CommandResult& result) {
  if (!result.exploration.finding) return {};
  std::vector<std::string> lines = step_lines(result.exploration.finding->failing);
  for (std::string& line : lines) line = harmless(line);
  return lines;
}

Json order_of(const std::vector<ShownStep>& steps) {
  Json order = Json::array();
  for (const ShownStep& step : steps) {
    order.push_back({{"client", step.client}, {"request", step.text}});
    if (!step.note.empty()) order.back()["change"] = step.note;
  }
  return order;
}

}  // namespace

std::string verdict_of(const CommandResult& result) {
  const Outcome outcome = result.exploration.outcome;
  if (outcome == Outcome::Found) return "FOUND";
  if (outcome == Outcome::NoneFound) return "NONE FOUND";
  return outcome == Outcome::RedBaseline ? "RED BASELINE"
                                         : fmt::format("INCONCLUSIVE ({})", reason_of(outcome));
}

std::string claim_of(const CommandResult& result) {
  const Exploration& exploration = result.exploration;
  if (exploration.outcome == Outcome::RedBaseline) return "with no interference: " + exploration.why;
  const std::string when = result.is_replay ? "on replay" : "after " + counted(exploration.runs, "run");
  if (const auto& finding = exploration.finding)
    return when + ": " + describe_failure(finding->failure, finding->red_checks);
  if (exploration.outcome != Outcome::NoneFound) return when + ": " + exploration.why;
  if (result.is_replay)
    return when + ": " + (exploration.why.empty() ? "the schedule passes" : exploration.why);
  if (exploration.exhausted) return when + ": every order that can differ was run";
  return when + ": other orders remain" + (exploration.why.empty() ? "" : "; " + exploration.why);
}

std::string render_text(const CommandResult& result, const Terminal& terminal) {
  using Ink = Terminal::Ink;
  const Outcome outcome = result.exploration.outcome;
  const Ink ink = outcome == Outcome::NoneFound ? Ink::Green
                  : reason_of(outcome).empty()  ? Ink::Red
                                                : Ink::Yellow;
  std::string text = terminal.paint(ink, verdict_of(result)) + " " + harmless(claim_of(result)) + "\n";
  for (const std::string& line : harmless_steps(result)) text += "  " + line + "\n";
  if (outcome == Outcome::RedBaseline || outcome == Outcome::Flaky) {
    for (const std::string& line : result.output) text += "  | " + harmless(shortened(line, 300)) + "\n";
  }
  if (const std::string advice = advice_on(outcome); !advice.empty()) text += advice + "\n";
  if (outcome != Outcome::Found || result.is_replay) return text;
  return text + (result.replay_line.empty() ? "Add --save FILE to keep the schedule for --replay.\n"
                                            : "replay: " + harmless(result.replay_line) + "\n");
}

std::string render_json(const CommandResult& result) {
  const Exploration& exploration = result.exploration;
  const std::string_view reason = reason_of(exploration.outcome);
  Json report{{"kind", "explore"}, {"exploreVersion", 1}, {"command", result.command}};
  if (exploration.outcome != Outcome::RedBaseline)
    report["outcome"] = exploration.finding ? "found" : reason.empty() ? "none-found" : "inconclusive";
  if (!reason.empty()) report["reason"] = reason;
  report["summary"] = verdict_of(result) + " " + claim_of(result);
  report["runs"] = exploration.runs;
  report["exhausted"] = exploration.exhausted;
  report["durationMs"] = result.duration.count();
  report["findings"] = Json::array();
  if (const auto& finding = exploration.finding) {
    report["findings"].push_back({{"failure", finding->failure},
                                  {"redChecks", finding->red_checks},
                                  {"steps", step_lines(finding->failing)},
                                  {"failingOrder", order_of(finding->failing)},
                                  {"passingOrder", order_of(finding->passing)},
                                  {"schedule", Json::parse(write_schedule(*finding))}});
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string render_junit(const CommandResult& result) {
  using enum JunitCase::Result;
  const Outcome outcome = result.exploration.outcome;
  const JunitCase only{.name = result.command,
                       .result = outcome == Outcome::NoneFound ? Passed
                                 : outcome == Outcome::Found   ? Failure
                                                               : Error,
                       .type = verdict_of(result),
                       .message = verdict_of(result) + " " + harmless(claim_of(result)),
                       .body = join(harmless_steps(result), "\n"),
                       .time = result.duration};
  return write_junit({{"reproof explore", {only}}}, result.duration);
}

std::string render_markdown(const CommandResult& result) {
  std::string text =
      fmt::format("## reproof explore: {}\n\n{}\n\n{}\n", verdict_of(result),
                  markdown_code(harmless(result.command)), markdown_code(harmless(claim_of(result))));
  if (!result.exploration.finding) return text;
  text += "\n" + markdown_block("text", join(harmless_steps(result), "\n")) + "\n";
  return result.replay_line.empty()
             ? text
             : text + "\nReplay: " + markdown_code(harmless(result.replay_line)) + "\n";
}

}  // namespace reproof::explore
