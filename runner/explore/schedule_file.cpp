#include "runner/explore/schedule_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schedule_version = 1;
constexpr std::uint64_t max_patience_ms = 24ULL * 60 * 60 * 1000;

std::string dumped(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Steps count from 1, and what is usual is left out.
std::string entry_line(const Entry& entry) {
  Json value{{"request", entry.text}};
  if (entry.fault != Fault::None) value["fault"] = name_of(entry.fault);
  if (entry.parent != none) value["follows"] = entry.parent + 1;
  if (entry.awaits != none) value["awaits"] = entry.awaits + 1;
  value["arrival"] = entry.rank + 1;
  value["mark"] = entry.mark;
  if (entry.role == Entry::Role::Optional) value["optional"] = true;
  if (!entry.prompt) value["blocks"] = true;
  return dumped(value);
}

template <class Item>
std::string list_of(const std::vector<Item>& items, std::string (*line)(const Item&)) {
  std::vector<std::string> lines;
  lines.reserve(items.size());
  for (const Item& item : items) lines.push_back("\n    " + line(item));
  return "[" + join(lines, ",") + "\n  ]";
}

std::uint64_t number_at(const Json& object, const char* key, std::uint64_t least, std::uint64_t most) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_number_unsigned() || found->get<std::uint64_t>() < least ||
      found->get<std::uint64_t>() > most) {
    throw Error(fmt::format("\"{}\" must be a whole number from {} to {}", key, least, most));
  }
  return found->get<std::uint64_t>();
}

Entry entry_from(const Json& value, size_t index, size_t count) {
  Entry entry{.text = value.at("request").get<std::string>(),
              .mark = static_cast<std::uint8_t>(number_at(value, "mark", 0, UINT8_MAX)),
              .rank = number_at(value, "arrival", 1, max_steps) - 1,
              .role = value.value("optional", false) ? Entry::Role::Optional : Entry::Role::Ordered,
              .prompt = !value.value("blocks", false)};
  if (value.contains("follows")) entry.parent = number_at(value, "follows", 1, index) - 1;
  if (value.contains("awaits")) entry.awaits = number_at(value, "awaits", index + 2, count) - 1;
  if (value.contains("fault")) entry.fault = parse_fault(value.at("fault").get<std::string>());
  return entry;
}

Schedule schedule_from(const Json& file, const char* key) {
  Schedule schedule{.patience = std::chrono::milliseconds(number_at(file, "patienceMs", 0, max_patience_ms)),
                    .pooled = file.value("pooled", false),
                    .multiplexed = file.value("multiplexed", false),
                    .is_replay = true};
  const Json& list = file.at(key);
  if (!list.is_array() || list.empty() || list.size() > max_steps)
    throw Error(fmt::format("\"{}\" must be a list of 1 to {} steps", key, max_steps));
  for (const Json& value : list)
    schedule.entries.push_back(entry_from(value, schedule.entries.size(), list.size()));
  return schedule;
}

}  // namespace

std::string write_schedule(const Finding& finding) {
  const auto& [failing, plain] = finding.reproduction;
  const auto quoted = [](const std::string& line) { return dumped(line); };
  return fmt::format(
      "{{\n  \"scheduleVersion\": {},\n  \"steps\": {},\n  \"patienceMs\": {},\n  \"pooled\": {},\n"
      "  \"multiplexed\": {},\n  \"failing\": {},\n  \"plain\": {}\n}}\n",
      schedule_version, list_of<std::string>(step_lines(finding.failing), quoted),
      std::chrono::ceil<std::chrono::milliseconds>(std::max(failing.patience, plain.patience)).count(),
      failing.pooled, failing.multiplexed, list_of(failing.entries, entry_line),
      list_of(plain.entries, entry_line));
}

Reproduction read_schedule(const std::string& text, const std::string& name) {
  try {
    const Json file = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
      if (depth > 8) throw Error("it is nested too deeply");
      return true;
    });
    if (!file.contains("scheduleVersion")) throw Error("it has no \"scheduleVersion\"");
    if (file.at("scheduleVersion") != schedule_version) {
      throw Error(fmt::format("it is of version {}, and this reproof reads version {}",
                              shortened(dumped(file.at("scheduleVersion")), 20), schedule_version));
    }
    return {schedule_from(file, "failing"), schedule_from(file, "plain")};
  } catch (const std::exception& error) {
    throw Error(name + " is not a schedule that can be replayed: " + error.what());
  }
}

}  // namespace reproof::explore
