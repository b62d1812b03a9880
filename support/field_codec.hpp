#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

/// Writes byte strings and numbers as `LENGTH:BYTES\n`, so that any content is safe.
class FieldWriter {
 public:
  FieldWriter& text(std::string_view field);
  FieldWriter& number(std::int64_t field) { return text(std::to_string(field)); }
  FieldWriter& count(std::size_t field) { return text(std::to_string(field)); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads fields in the order they were written. Throws an Error on anything else.
class FieldReader {
 public:
  explicit FieldReader(std::string bytes) : bytes_(std::move(bytes)) {}

  std::string text();
  std::int64_t number();
  [[nodiscard]] bool at_end() const { return position_ == bytes_.size(); }

 private:
  std::string bytes_;
  std::size_t position_ = 0;
};

}  // namespace reproof
