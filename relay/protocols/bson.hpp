#pragma once

#include <optional>
#include <string_view>

namespace reproof::relay {

/// Walks the top level of a BSON document in place. It stops at the first element that is malformed.
class BsonReader {
 public:
  struct Element {
    char type = 0;
    std::string_view name;
    std::string_view value;

    /// Empty unless the value is a string.
    [[nodiscard]] std::string_view text() const;
    /// A document or an array.
    [[nodiscard]] bool is_nested() const { return type == 0x03 || type == 0x04; }
  };

  /// The document is at the front of `bytes`.
  explicit BsonReader(std::string_view bytes);

  std::optional<Element> next();
  /// Reads on to the next element of that name.
  std::optional<Element> find(std::string_view name);

 private:
  std::string_view rest_;
};

}  // namespace reproof::relay
