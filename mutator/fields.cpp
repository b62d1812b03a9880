#include "mutator/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mutator/limits.hpp"
#include "mutator/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Type = JsonValue::Type;

constexpr size_t longest_word_compared = 64;

size_t index_of(std::span<const Key> keys, std::string_view name) {
  return static_cast<size_t>(std::ranges::find(keys, name, &Key::name) - keys.begin());
}

bool has_key(std::span<const Key> keys, std::string_view name) { return index_of(keys, name) < keys.size(); }

std::string must_be(std::string_view wanted, const JsonValue& value) {
  return fmt::format("must be {}, not {}", wanted, printable(shortened(on_one_line(value), 60)));
}

std::string choice_fault(std::string_view text, const std::vector<std::string>& choices) {
  if (std::ranges::count(choices, text) != 0) return {};
  return fmt::format("must be one of {}, not {}; the nearest is \"{}\"", join(choices, ", "), excerpt(text),
                     nearest(text.substr(0, longest_word_compared), choices).value_or(""));
}

std::string number_fault(const JsonValue& value, int least) {
  const bool fits = value.type == Type::Number && value.number == std::floor(value.number) &&
                    value.number >= least && value.number <= static_cast<double>(largest_number);
  return fits ? "" : must_be(fmt::format("a whole number from {} to {}", least, largest_number), value);
}

std::string paths_fault(const JsonValue& value) {
  if (value.type == Type::String) return text_fault(value.string, Shape::Path);
  if (value.type != Type::Array) return must_be("a path or a list of paths", value);
  for (size_t i = 0; i < value.children.size(); ++i) {
    const JsonValue& item = value.children[i];
    const auto fault =
        item.type == Type::String ? text_fault(item.string, Shape::Path) : must_be("a path", item);
    if (!fault.empty()) return fmt::format("item {} {}", i + 1, fault);
  }
  return {};
}

std::string shape_fault(const JsonValue& value, Shape shape) {
  switch (shape) {
    case Shape::Prose:
      return {};
    case Shape::Flag:
      return value.type == Type::Boolean ? "" : must_be("true or false", value);
    case Shape::Count:
      return number_fault(value, 0);
    case Shape::Amount:
      return number_fault(value, 1);
    case Shape::Paths:
      return paths_fault(value);
    case Shape::List:
      if (value.type != Type::Array) return must_be("a list in [ ]", value);
      if (!value.children.empty()) return {};
      return value.key == "mutations"
                 ? "is empty, and so proves nothing; `reproof add FILE:LINE` makes a cell"
                 : "is empty, and so proves nothing; add an item";
    default:
      return value.type == Type::String ? text_fault(value.string, shape) : must_be("a string", value);
  }
}

}  // namespace

std::string text_fault(std::string_view text, Shape shape) {
  if (shape == Shape::NetworkName) return choice_fault(text, {"private", "host"});
  if (shape == Shape::VerdictName) return choice_fault(text, expectable_verdicts());
  if (shape == Shape::Anchor && text.empty()) return "is empty; give the exact text to replace";
  if (shape == Shape::Path && text.empty()) return "is empty; give a path from the project's root";
  if (shape == Shape::Label && trim(text).empty()) return "is empty; name the check that must go red";
  if (shape == Shape::Command && trim(text).empty()) return "is empty; give the line that runs the suite";
  const bool is_shell_line = shape == Shape::Command || shape == Shape::Step;
  if ((is_shell_line || shape == Shape::Path) && text.find('\0') != std::string_view::npos) {
    return R"(holds a NUL (\u0000), at which the system would cut it short; remove it)";
  }
  if (is_shell_line && text.size() > limits::shell_line_bytes) {
    return fmt::format("is over the limit of {} bytes; move it to a script", limits::shell_line_bytes);
  }
  return {};
}

void Faults::add(const JsonValue& where, std::string message) {
  found_.emplace_back(where.position, std::move(message));
}

std::vector<std::string> Faults::lines() const {
  auto ordered = found_;
  std::ranges::sort(ordered);
  std::vector<std::string> lines;
  lines.reserve(ordered.size());
  for (const auto& [position, message] : ordered)
    lines.push_back(located(place_of(file_, position), message));
  return lines;
}

Fields::Fields(const JsonValue& object, std::span<const Key> keys, std::string_view noun, Faults& faults)
    : object_(object), keys_(keys), noun_(noun), faults_(faults), slots_(keys.size()) {
  if (object.type != Type::Object) {
    faults.add(object, fmt::format("{} {}", noun, must_be("an object in { }", object)));
    return;
  }
  for (const JsonValue& member : object.children) take(member);
}

void Fields::take(const JsonValue& member) {
  const size_t index = index_of(keys_, member.key);
  if (index == keys_.size()) return refuse_unknown(member);
  if (member.type == Type::Null) return;
  const Shape shape = keys_[index].shape;
  Slot& taken = slots_[index];
  const std::string fault =
      taken.written != nullptr && shape != Shape::Prose
          ? fmt::format("is already set on line {}; keep one of the two", taken.written->position.line)
          : shape_fault(member, shape);
  if (!fault.empty()) faults_.add(member, fmt::format("\"{}\" {}", member.key, fault));
  taken = {.written = &member, .sound = fault.empty()};
}

void Fields::refuse_unknown(const JsonValue& member) {
  std::vector<std::string> names;
  names.reserve(keys_.size());
  for (const Key& key : keys_) names.emplace_back(key.name);
  const std::string word = member.key.substr(0, longest_word_compared);
  const std::string closest = nearest(word, names).value_or("");
  std::string message =
      fmt::format("unknown key {} in {}; the nearest is \"{}\"", excerpt(member.key), noun_, closest);
  if (has_key(cell_keys(), word)) {
    message += fmt::format(", but \"{}\" belongs in a cell", word);
  } else if (has_key(fixture_keys(), word)) {
    message += fmt::format(", but \"{}\" belongs at the top level", word);
  } else if (edit_distance(word, closest) <= 2) {
    slots_[index_of(keys_, closest)].misspelt = true;
  }
  faults_.add(member, message);
}

const Fields::Slot& Fields::slot(std::string_view key) const { return slots_.at(index_of(keys_, key)); }

bool Fields::mentions(std::string_view key) const {
  return slot(key).written != nullptr || slot(key).misspelt;
}

void Fields::require(std::string_view key, std::string_view fix) const {
  if (object_.type == Type::Object && !mentions(key)) {
    faults_.add(object_, fmt::format("{} needs \"{}\": {}", noun_, key, fix));
  }
}

const JsonValue* Fields::get(std::string_view key) const {
  const Slot& found = slot(key);
  return found.sound ? found.written : nullptr;
}

std::optional<std::string> Fields::text(std::string_view key) const {
  const JsonValue* value = get(key);
  if (value == nullptr) return std::nullopt;
  if (value->type == Type::String) return value->string;
  std::vector<std::string> lines;
  for (const JsonValue& child : value->children) {
    if (value->type != Type::Array || child.type != Type::String) return on_one_line(*value);
    lines.push_back(child.string);
  }
  std::string joined = join(lines, "\n");
  return joined.empty() ? on_one_line(*value) : joined;
}

std::optional<std::size_t> Fields::number(std::string_view key) const {
  const JsonValue* value = get(key);
  if (value == nullptr) return std::nullopt;
  return static_cast<std::size_t>(value->number);
}

std::optional<std::vector<std::string>> Fields::texts(std::string_view key) const {
  const JsonValue* value = get(key);
  if (value == nullptr) return std::nullopt;
  std::vector<std::string> items;
  if (value->type == Type::String) items.push_back(value->string);
  for (const JsonValue& item : value->children) items.push_back(item.string);
  return items;
}

}  // namespace reproof
