#include "reports/formats/json_report.hpp"

#include <nlohmann/json.hpp>

#include "reports/digest.hpp"
#include "reports/formats/json_fields.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// The writing side of `json_fields`.
class ObjectWriter {
 public:
  void field(const char* key, const auto& member) { members_.emplace_back(key, encode(member)); }
  void required(const char* key, const auto& member) { field(key, member); }
  void derived(const char* key, const auto& compute) { field(key, compute()); }

  void or_null(const char* key, const std::string& text) {
    members_.emplace_back(key, text.empty() ? OrderedJson() : encode(text));
  }

  void if_any(const char* key, const auto& member) {
    if constexpr (requires { member.has_value(); }) {
      if (member) field(key, member);
    } else {
      if (!member.empty()) field(key, member);
    }
  }

  void inlined(const char* /*key*/, const auto& record) {
    if (record) json_fields(*this, *record);
  }

  static OrderedJson encode(const std::string& text) { return valid_utf8(text); }
  static OrderedJson encode(const JsonText& value) { return OrderedJson::parse(value.text); }

  template <class Count, class Unit>
  static OrderedJson encode(std::chrono::duration<Count, Unit> duration) {
    return std::max<Count>(duration.count(), 0);
  }

  template <class T>
  static OrderedJson encode(const std::optional<T>& value) {
    return value ? encode(*value) : OrderedJson();
  }

  /// `render_json` puts them in one by one, since a tree of them all would dwarf the rest of a run's memory.
  static OrderedJson encode(const std::vector<CellResult>& /*cells*/) { return OrderedJson::array(); }

  template <class T>
  static OrderedJson encode(const std::vector<T>& items) {
    OrderedJson list = OrderedJson::array();
    for (const T& item : items) list.push_back(encode(item));
    return list;
  }

  template <class T>
  static OrderedJson encode(const std::map<std::string, T>& items) {
    ObjectWriter writer;
    for (const auto& [key, item] : items) writer.members_.emplace_back(valid_utf8(key), encode(item));
    return writer.finish();
  }

  template <class T>
  static OrderedJson encode(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return name_of(value).empty() ? OrderedJson() : OrderedJson(name_of(value));
    } else {
      ObjectWriter writer;
      json_fields(writer, value);
      return writer.finish();
    }
  }

 private:
  OrderedJson finish() {
    return OrderedJson::object_t(std::make_move_iterator(members_.begin()),
                                 std::make_move_iterator(members_.end()));
  }

  /// Kept apart until the end, since an ordered_json object copies all of its values whenever it grows.
  std::vector<std::pair<std::string, OrderedJson>> members_;
};

}  // namespace

std::string render_json(const Report& report) {
  // No string holds a line end, so only the report's own key can be indented like this.
  constexpr std::string_view opening = "\n  \"cells\": [";
  const std::string frame = harmless_json(ObjectWriter::encode(report).dump(2));
  const std::size_t place = frame.find(opening) + opening.size();
  std::string text = frame.substr(0, place);
  for (const CellResult& cell : report.cells) {
    text += replace_all(harmless_json("\n" + ObjectWriter::encode(cell).dump(2)), "\n", "\n    ");
    text += &cell == &report.cells.back() ? "\n  " : ",";
  }
  text.append(frame, place) += '\n';
  return text;
}

}  // namespace reproof
