#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mutator/json.hpp"
#include "mutator/keys.hpp"

namespace reproof {

/// What is wrong in one part of a file.
class Faults {
 public:
  explicit Faults(const std::string& file) : file_(file) {}

  void add(const JsonValue& where, std::string message);
  [[nodiscard]] bool empty() const { return found_.empty(); }
  /// In the file's order, each with its place.
  [[nodiscard]] std::vector<std::string> lines() const;
  [[nodiscard]] std::string place(const JsonValue& value) const { return place_of(file_, value.position); }

 private:
  const std::string& file_;
  std::vector<std::pair<TextPosition, std::string>> found_;
};

/// The members of an object, checked against a table of keys. One that is null or has a fault reads as
/// absent.
class Fields {
 public:
  /// `noun` is what the object is called in messages: "a cell".
  Fields(const JsonValue& object, std::span<const Key> keys, std::string_view noun, Faults& faults);

  /// True if the key is written, even with a fault or misspelt, so that one slip gives one message.
  [[nodiscard]] bool mentions(std::string_view key) const;
  /// Adds a fault unless the key is mentioned.
  void require(std::string_view key, std::string_view fix) const;

  [[nodiscard]] const JsonValue* get(std::string_view key) const;
  /// A list of strings gives them as lines; other prose that is not a string gives its JSON text.
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<std::size_t> number(std::string_view key) const;
  [[nodiscard]] std::optional<std::vector<std::string>> texts(std::string_view key) const;

 private:
  struct Slot {
    const JsonValue* written = nullptr;
    bool sound = false;
    bool misspelt = false;
  };

  [[nodiscard]] const Slot& slot(std::string_view key) const;
  void take(const JsonValue& member);
  void refuse_unknown(const JsonValue& member);

  const JsonValue& object_;
  std::span<const Key> keys_;
  std::string_view noun_;
  Faults& faults_;
  std::vector<Slot> slots_;
};

/// Why `text` cannot have a textual shape, as the end of a sentence about its key. Empty if it can.
std::string text_fault(std::string_view text, Shape shape);

}  // namespace reproof
