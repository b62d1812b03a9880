#include "support/json/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Type = JsonValue::Type;

/// The SAX interface gives no positions, so the input iterator reports how far the parser has read.
struct ReportingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  std::string_view::const_iterator at;
  size_t* consumed;

  reference operator*() const { return *at; }
  ReportingIterator& operator++() {
    ++at;
    ++*consumed;
    return *this;
  }
  bool operator==(const ReportingIterator& other) const { return at == other.at; }
};

/// The library's explanation, without its error number, position and echo of the input.
std::string_view cause_of(std::string_view what) {
  const size_t dash = what.find(" - ");
  what.remove_prefix(dash != std::string_view::npos ? dash + 3 : what.find("] ") + 2);
  return what.substr(0, what.find("; last read"));
}

class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  JsonValue build() {
    // The library takes a NUL for the end of the input, and would ignore all that follows.
    if (const size_t nul = text_.find('\0'); nul != std::string_view::npos) {
      fail(nul, "a NUL byte, as in a UTF-16 or binary file; save it as UTF-8");
    }
    if (trim(text_).empty()) fail(0, R"(the file is empty; a fixture needs "command" and "mutations")");
    nlohmann::json::sax_parse(ReportingIterator{text_.begin(), &consumed_},
                              ReportingIterator{text_.end(), &consumed_}, this);
    return std::move(root_);
  }

  bool null() {
    add(Type::Null);
    return true;
  }
  bool boolean(bool value) {
    add(Type::Boolean).boolean = value;
    return true;
  }
  bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*written*/) { return add_number(value); }
  bool string(std::string& value) {
    add(Type::String).string = value;
    return true;
  }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) {
    key_ = name;
    key_position_ = position_at(take_token());
    return true;
  }
  bool start_object(size_t /*size*/) { return open(Type::Object); }
  bool start_array(size_t /*size*/) { return open(Type::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(size_t read, const std::string& /*token*/, const std::exception& error) {
    const std::string_view cause = cause_of(error.what());
    const size_t token = next_token();
    const std::string_view rest = text_.substr(token);
    const size_t last_read = std::max(token, std::min(read - 1, text_.size()));
    if (contains(cause, "ill-formed UTF-8")) fail(last_read, "this is not UTF-8; save it as UTF-8");
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
      fail(token, R"(JSON has no comments; put the text in "_note" or a cell's "note")");
    }
    if (rest.starts_with("<<<<<<<")) fail(token, "a merge conflict marker; resolve the conflict");
    if (rest.starts_with('\'') || rest.starts_with("“")) fail(token, "JSON needs plain double quotes (\")");
    if ((rest.starts_with('}') || rest.starts_with(']')) && trim(text_.substr(0, token)).ends_with(',')) {
      fail(text_.rfind(',', token), "JSON allows no comma after the last item; remove it");
    }
    if (contains(cause, "after backslash")) fail(last_read, R"(not a JSON escape; write a backslash as \\)");
    const std::string message = "not valid JSON: " + printable(shortened(cause, 200));
    if (cause.starts_with("invalid string")) fail(last_read, message);
    fail(token,
         rest.empty() ? message : message + ", at " + excerpt(rest.substr(0, rest.find_first_of("\r\n"))));
  }

 private:
  [[noreturn]] void fail(size_t offset, const std::string& message) {
    throw Error(place_of(file_, position_at(offset)) + ": " + message);
  }

  /// Offsets only grow, so the text is walked once.
  TextPosition position_at(size_t offset) {
    for (; walked_ < offset; ++walked_) {
      if (text_[walked_] == '\n') {
        position_ = {position_.line + 1, 1};
      } else if ((static_cast<unsigned char>(text_[walked_]) & 0xC0) != 0x80) {
        ++position_.column;
      }
    }
    return position_;
  }

  [[nodiscard]] size_t next_token() const {
    return std::min(text_.find_first_not_of(" \t\r\n,:", token_end_), text_.size());
  }

  /// The offset of the token that the parser has just read.
  size_t take_token() {
    const size_t start = next_token();
    token_end_ = consumed_;
    return start;
  }

  JsonValue& add(Type type) {
    const size_t start = take_token();
    if (++values_ > limits::json_values) {
      fail(start, fmt::format("over the limit of {} JSON values; split the fixture", limits::json_values));
    }
    JsonValue& value = open_.empty() ? root_ : open_.back()->children.emplace_back();
    const bool is_member = !open_.empty() && open_.back()->type == Type::Object;
    value.type = type;
    value.position = is_member ? key_position_ : position_at(start);
    if (is_member) value.key = key_;
    value.source = text_.substr(start, consumed_ - start);
    return value;
  }

  bool add_number(double number) {
    JsonValue& value = add(Type::Number);
    value.number = number;
    // The parser has read one character past a number.
    value.source = value.source.substr(0, value.source.find_first_not_of("+-.0123456789eE"));
    token_end_ = offset_of(value) + value.source.size();
    return true;
  }

  bool open(Type type) {
    if (open_.size() == limits::nesting) {
      fail(next_token(), fmt::format("nested over the limit of {} levels; flatten it", limits::nesting));
    }
    open_.push_back(&add(type));
    return true;
  }

  bool close() {
    take_token();
    const size_t start = offset_of(*open_.back());
    open_.back()->source = text_.substr(start, consumed_ - start);
    open_.pop_back();
    return true;
  }

  [[nodiscard]] size_t offset_of(const JsonValue& value) const {
    return static_cast<size_t>(value.source.data() - text_.data());
  }

  std::string_view text_;
  const std::string& file_;
  JsonValue root_;
  /// Only the innermost gains children, so these stay valid.
  std::vector<JsonValue*> open_;
  std::string key_;
  TextPosition key_position_;
  size_t values_ = 0;
  size_t consumed_ = 0;
  size_t token_end_ = 0;
  size_t walked_ = 0;
  TextPosition position_;
};

}  // namespace

std::string place_of(const std::string& file, TextPosition position) {
  return fmt::format("{}:{}:{}", file, position.line, position.column);
}

JsonValue parse_json(std::string_view text, const std::string& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return TreeBuilder(text, file).build();
}

std::string json_quoted(std::string_view text) { return nlohmann::json(text).dump(); }

std::string on_one_line(const JsonValue& value) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(value.source)) lines.emplace_back(trim(line));
  return join(lines, " ");
}

}  // namespace reproof
