#include "support/field_codec.hpp"

#include <charconv>

#include "support/error.hpp"
#include "support/number.hpp"

namespace reproof {

FieldWriter& FieldWriter::text(std::string_view field) {
  bytes_.append(std::to_string(field.size())).append(":").append(field).append("\n");
  return *this;
}

std::string FieldReader::text() {
  const char* end = bytes_.data() + bytes_.size();
  std::size_t length = 0;
  const auto [colon, fault] = std::from_chars(bytes_.data() + position_, end, length);
  const auto left = static_cast<std::size_t>(end - colon);
  if (fault != std::errc() || left < 2 || *colon != ':' || length > left - 2)
    throw Error("a field is cut short");
  position_ = bytes_.size() - left + length + 2;
  return {colon + 1, length};
}

std::int64_t FieldReader::number() {
  if (const auto value = whole_number<std::int64_t>(text())) return *value;
  throw Error("a field is not a number");
}

}  // namespace reproof
