#include "runner/execution/warm_messages.hpp"

#include <nlohmann/json.hpp>

namespace reproof {
namespace {

std::string request_line(const nlohmann::json& request) {
  return request.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

WarmUnit read_warm_unit(const nlohmann::json& unit) {
  WarmUnit read{.name = unit.at("name"), .passed = unit.at("passed")};
  for (const auto& step : unit.at("steps")) {
    read.steps.push_back({.duration = Microseconds(step.at("microseconds").get<long>()),
                          .can_start = step.at("canStart"),
                          .is_test = step.at("isTest"),
                          .file = step.value("file", ""),
                          .slots = step.at("slots")});
  }
  return read;
}

}  // namespace

std::string prepare_request(std::size_t start, const std::vector<fs::path>& to_remove) {
  return request_line({{"do", "prepare"},
                       {"start", start},
                       {"remove", std::vector<std::string>(to_remove.begin(), to_remove.end())}});
}

std::string write_request(const std::vector<TextToCopy>& texts) {
  nlohmann::json list = nlohmann::json::array();
  for (const TextToCopy& text : texts)
    list.push_back({{"from", text.from.string()}, {"to", text.to.string()}, {"isMutant", text.is_mutant}});
  return request_line({{"do", "write"}, {"texts", list}});
}

std::string probe_request() { return request_line({{"do", "probe"}}); }

std::string round_request(const Round& round, std::chrono::milliseconds cpu) {
  nlohmann::json request{
      {"do", "round"}, {"unit", round.unit}, {"skipped", round.skipped}, {"runsOn", round.runs_on}};
  if (cpu.count() > 0) request["cpuMs"] = cpu.count();
  if (round.slot) request["slot"] = *round.slot;
  if (round.last) request["last"] = *round.last;
  return request_line(request);
}

std::string stop_request() { return request_line({{"do", "stop"}}); }

WarmAnswer parse_warm_answer(std::string_view line) {
  try {
    const auto json = nlohmann::json::parse(line);
    const auto slots = [&](const char* key) { return json.value(key, std::vector<std::size_t>()); };
    WarmAnswer answer{.doubt = json.value("doubt", ""),
                      .is_spent = json.value("isSpent", false),
                      .ends_itself = json.value("endsItself", false),
                      .forks = json.value("forks", false),
                      .probe = {.outside = slots("outside"),
                                .reached = slots("reached"),
                                .differed = slots("differed"),
                                .was_loaded = json.value("wasLoaded", false)},
                      .exit_code = json.value("exitCode", 0),
                      .passed = json.value("passed", std::size_t{0}),
                      .last_step = json.value("lastStep", std::size_t{0}),
                      .was_hit = json.value("wasHit", false),
                      .was_cut = json.value("wasCut", false),
                      .shares_state = json.value("sharesState", false)};
    for (const std::string& cache : json.value("caches", std::vector<std::string>()))
      answer.caches.emplace_back(cache);
    for (const auto& unit : json.value("units", nlohmann::json::array()))
      answer.probe.units.push_back(read_warm_unit(unit));
    return answer;
  } catch (const nlohmann::json::exception&) {
    return {.doubt = "its answer cannot be read", .is_spent = true};
  }
}

}  // namespace reproof
