#include "relay/protocols/bson.hpp"

#include "relay/scanning.hpp"

namespace reproof::relay {
namespace {

constexpr char string_type = 0x02;

/// `npos` if it cannot be told.
size_t size_of_value(char type, std::string_view bytes) {
  const auto prefixed = [&](size_t more) {
    return bytes.size() < 4 ? npos : little_endian32(bytes, 0) + more;
  };
  switch (static_cast<unsigned char>(type)) {
    case 0x06:  // Undefined, null, max key, min key
    case 0x0a:
    case 0x7f:
    case 0xff:
      return 0;
    case 0x08:  // Boolean
      return 1;
    case 0x10:  // 32-bit integer
      return 4;
    case 0x01:  // Double, date, timestamp, 64-bit integer
    case 0x09:
    case 0x11:
    case 0x12:
      return 8;
    case 0x07:  // Object id
      return 12;
    case 0x13:  // Decimal
      return 16;
    case 0x03:  // Document, array, code with scope
    case 0x04:
    case 0x0f:
      return prefixed(0);
    case string_type:  // String, code, symbol
    case 0x0d:
    case 0x0e:
      return prefixed(4);
    case 0x05:  // Binary
      return prefixed(5);
    case 0x0c:  // Database pointer
      return prefixed(16);
    case 0x0b: {  // Regular expression: its pattern, then its options
      std::string_view rest = bytes;
      take_c_string(rest);
      take_c_string(rest);
      return bytes.size() - rest.size();
    }
    default:
      return npos;
  }
}

}  // namespace

std::string_view BsonReader::Element::text() const {
  return type == string_type && value.size() > 4 ? value.substr(4, value.size() - 5) : std::string_view();
}

BsonReader::BsonReader(std::string_view bytes) {
  const size_t size = bytes.size() < 4 ? 0 : little_endian32(bytes, 0);
  if (size >= 5 && size <= bytes.size()) rest_ = bytes.substr(4, size - 5);
}

std::optional<BsonReader::Element> BsonReader::next() {
  if (rest_.empty()) return std::nullopt;
  Element element{.type = rest_.front()};
  rest_.remove_prefix(1);
  element.name = take_c_string(rest_);
  const size_t size = size_of_value(element.type, rest_);
  if (size > rest_.size()) {
    rest_ = {};
    return std::nullopt;
  }
  element.value = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return element;
}

std::optional<BsonReader::Element> BsonReader::find(std::string_view name) {
  while (auto element = next()) {
    if (element->name == name) return element;
  }
  return std::nullopt;
}

}  // namespace reproof::relay
