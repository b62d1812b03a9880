#pragma once
// A JSON tree that keeps what a message needs and nlohmann's own drops: positions and repeated keys.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

namespace limits {
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t json_values = 500'000;
}  // namespace limits

/// 1-based. Columns count characters.
struct TextPosition {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
  auto operator<=>(const TextPosition&) const = default;
};

/// "a.json:12:5".
std::string place_of(const std::string& file, TextPosition position);

struct JsonValue {
  enum class Type { Null, Boolean, Number, String, Array, Object };

  Type type = Type::Null;
  bool boolean = false;
  double number = 0;
  std::string string;
  /// An array's elements or an object's members, in the order written.
  std::vector<JsonValue> children;
  /// Of a member.
  std::string key;
  /// Of its key, for a member.
  TextPosition position;
  /// The value as written: a view of the parsed text.
  std::string_view source;
};

/// Throws an Error that names `file`, the line and the column.
JsonValue parse_json(std::string_view text, const std::string& file);

/// `text`, which is valid UTF-8, as a JSON string.
std::string json_quoted(std::string_view text);

/// The value as written, without its line ends and indentation.
std::string on_one_line(const JsonValue& value);

}  // namespace reproof
