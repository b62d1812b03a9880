#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <tuple>

#include "reports/formats/json_fields.hpp"
#include "reports/formats/json_report.hpp"
#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Json = nlohmann::json;

/// More than any enum of the model has values.
constexpr int most_enum_values = 64;
/// Short enough that sums of durations cannot overflow.
constexpr std::chrono::years longest_duration{30};

/// A value that does not fit. Its path grows as it leaves each enclosing value.
struct Misfit : std::exception {
  explicit Misfit(std::string what_is_wrong, std::string where = "")
      : complaint(std::move(what_is_wrong)), path(std::move(where)) {}
  std::string complaint;
  std::string path;
};

void expect(bool fits, const char* wanted) {
  if (!fits) throw Misfit(std::string("must be ") + wanted);
}

std::uint64_t whole_number(const Json& json, std::uint64_t most) {
  expect(json.is_number_unsigned(), "a whole number from 0");
  if (json.get<std::uint64_t>() > most) throw Misfit("is too large");
  return json.get<std::uint64_t>();
}

bool is_shallower(const Json& json, int depth) {
  const auto fits = [&](const Json& part) { return is_shallower(part, depth - 1); };
  return !json.is_structured() || (depth > 0 && std::all_of(json.begin(), json.end(), fits));
}

/// The reading side of `json_fields`.
class ObjectReader {
 public:
  explicit ObjectReader(const Json& object) : object_(object) { expect(object.is_object(), "an object"); }

  void field(const char* key, auto& member) const {
    if (const Json* value = find(key)) decode_part(*value, member, key);
  }

  void required(const char* key, auto& member) const {
    if (find(key) == nullptr) throw Misfit("is missing", std::string(".") + key);
    field(key, member);
  }

  void or_null(const char* key, std::string& text) const { field(key, text); }
  void if_any(const char* key, auto& member) const { field(key, member); }
  void derived(const char* /*key*/, const auto& /*compute*/) const {}

  void inlined(const char* key, auto& record) const {
    if (find(key) != nullptr) json_fields(*this, record.emplace());
  }

  static void decode(const Json& json, std::string& text) {
    expect(json.is_string(), "a string");
    text = json.get_ref<const std::string&>();
  }

  static void decode(const Json& json, JsonText& value) {
    expect(json.is_object() && is_shallower(json, 8), "an object that is nested less than 8 deep");
    value.text = json.dump();
  }

  static void decode(const Json& json, bool& flag) {
    expect(json.is_boolean(), "true or false");
    flag = json.get<bool>();
  }

  static void decode(const Json& json, double& number) {
    expect(json.is_number(), "a number");
    number = json.get<double>();
  }

  template <class Count, class Unit>
  static void decode(const Json& json, std::chrono::duration<Count, Unit>& duration) {
    using Duration = std::chrono::duration<Count, Unit>;
    duration = Duration(whole_number(json, static_cast<std::uint64_t>(Duration(longest_duration).count())));
  }

  template <class T>
  static void decode(const Json& json, std::optional<T>& value) {
    decode(json, value.emplace());
  }

  template <class T>
  static void decode(const Json& json, std::vector<T>& items) {
    expect(json.is_array(), "a list");
    for (std::size_t i = 0; i < json.size(); ++i) decode_part(json[i], items.emplace_back(), i);
  }

  template <class T>
  static void decode(const Json& json, std::map<std::string, T>& items) {
    expect(json.is_object(), "an object");
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) decode_part(item, items[key], key);
  }

  template <class T>
  static void decode(const Json& json, T& value) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(whole_number(json, std::numeric_limits<T>::max()));
    } else if constexpr (std::is_enum_v<T>) {
      std::string name;
      decode(json, name);
      for (int i = 0; i < most_enum_values && !name.empty(); ++i) {
        value = static_cast<T>(i);
        if (name_of(value) == name) return;
      }
      throw Misfit("is \"" + shortened(name, 40) + "\", which this version of reproof does not know");
    } else {
      const ObjectReader reader(json);
      json_fields(reader, value);
    }
  }

 private:
  /// A null counts as missing.
  [[nodiscard]] const Json* find(const char* key) const {
    const auto found = object_.find(key);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  static std::string step(std::size_t index) { return fmt::format("[{}]", index); }
  static std::string step(std::string_view key) { return "." + shortened(key, 80); }

  static void decode_part(const Json& json, auto& part, const auto& name) {
    try {
      decode(json, part);
    } catch (Misfit& misfit) {
      misfit.path.insert(0, step(name));
      throw;
    }
  }

  const Json& object_;
};

/// For a report with no `cut` key, which says only that it is not complete.
EarlyEnd infer_cut(const Report& report) {
  const auto any = [&](auto fits) { return std::ranges::any_of(report.cells, fits); };
  if (report.scan && report.scan->only_listed) return EarlyEnd::None;
  if (any([](const CellResult& cell) { return cell.reason == Reason::TreeMoved; }))
    return EarlyEnd::TreeMoved;
  // A deadline cannot be told from a signal here, and "interrupted" is true of both.
  const bool has_cell_left = any([](const CellResult& cell) {
    return cell.verdict == Verdict::NotRun && cell.reason != Reason::RedBaseline;
  });
  return has_cell_left || is_complete(report) ? EarlyEnd::Signal : EarlyEnd::None;
}

/// What the formats rely on.
void require_consistent(const Report& report) {
  if (report.shard && report.shard->index >= report.shard->count)
    throw Misfit("must be below the count", ".shard.index");
  for (std::size_t i = 0; i < report.cells.size(); ++i) {
    const CellResult& cell = report.cells[i];
    const auto path = [&](const char* key) { return fmt::format(".cells[{}].{}", i, key); };
    if (report.scan && !cell.origin) throw Misfit("is missing", path("operator"));
    if (cell.line == 0U) throw Misfit("must be 1 or more", path("line"));
    if (!cell.place) continue;
    const Position start = cell.place->start;
    const Position end = cell.place->end;
    if (start.line == 0 || start.column == 0 || end.column == 0 ||
        std::tie(end.line, end.column) < std::tie(start.line, start.column)) {
      throw Misfit("must count from 1 and run forwards", path("place"));
    }
  }
}

}  // namespace

Report read_json_report(std::string_view text, const std::string& file_name) {
  const auto refusal = [&](const std::string& why) { return Error(harmless(file_name + " " + why)); };
  if (trim(text).empty()) throw refusal("is empty, not a report");
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw refusal("is not valid JSON: " + shortened(what.substr(what.find("] ") + 2), 200));
  }
  for (const char* kind : {"regress", "explore"}) {
    if (json.contains("kind") && json["kind"] == kind)
      throw refusal(
          fmt::format("is a result of {0}, which has no cells; {0} writes its other formats itself", kind));
  }
  if (!json.contains("schemaVersion") || !json["schemaVersion"].is_number_unsigned() ||
      json["schemaVersion"] == 0) {
    throw refusal("is not a reproof report; give a file that --json wrote");
  }
  if (const auto version = json["schemaVersion"].get<std::uint64_t>(); version > json_schema_version) {
    throw refusal(fmt::format("has schemaVersion {}, and this reproof reads {}; use a newer reproof", version,
                              json_schema_version));
  }
  try {
    Report report;
    ObjectReader::decode(json, report);
    bool complete = false;
    ObjectReader(json).required("complete", complete);
    if (!complete && !json.contains("cut")) report.cut = infer_cut(report);
    if (!complete && is_complete(report)) throw Misfit("is false, but no cell or cut says why", ".complete");
    require_consistent(report);
    return report;
  } catch (const Misfit& misfit) {
    throw refusal("is a damaged report: " + misfit.path.substr(1) + " " + misfit.complaint);
  }
}

}  // namespace reproof
