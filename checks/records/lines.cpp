#include "checks/records/lines.hpp"

#include <algorithm>

#include "checks/records/line_steps.hpp"

namespace reproof::output {
namespace {

constexpr char kEscape = '\x1b';

bool is_plain(char c) { return (c >= ' ' && c < '\x7f') || c == '\t'; }
bool is_high(char c) { return (static_cast<unsigned char>(c) & 0x80U) != 0; }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

/// `text` is what follows an ESC.
void eat_escape(std::string_view& text) {
  if (eat(text, "]")) {
    const size_t end = text.find_first_of("\a\x1b");
    if (end != npos) text.remove_prefix(end);
    return;
  }
  const char last_inner = eat(text, "[") ? '?' : '/';
  eat_while(text, [&](char c) { return c >= ' ' && c <= last_inner; });
  if (!text.empty() && is_plain(text.front())) text.remove_prefix(1);
}

}  // namespace

std::string clean_text(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](char c) { return is_plain(c); })) return std::string(bytes);
  std::string text;
  text.reserve(bytes.size());
  bool ascii = true;
  while (!bytes.empty()) {
    const char c = bytes.front();
    bytes.remove_prefix(1);
    if (c == kEscape) eat_escape(bytes);
    if (is_plain(c) || is_high(c) || c == '\n') text += c;
    ascii = ascii && !is_high(c);
  }
  if (ascii) return text;
  text = valid_utf8(text);
  if (!contains(text, "\xef")) return text;
  // The replacement character, the byte order mark, and the selector that follows an emoji tick.
  for (const char* unwanted : {"\uFFFD", "\uFEFF", "\uFE0F"}) text = replace_all(text, unwanted, "");
  return text;
}

void LineSplitter::feed(std::string_view chunk) {
  size_t start = 0;
  bool plain = true;
  for (size_t i = 0; i < chunk.size(); ++i) {
    const char c = chunk[i];
    if (is_plain(c)) continue;
    if (c != '\n' && c != '\r') {
      plain = false;
      continue;
    }
    const std::string_view bytes = chunk.substr(start, i - start);
    const bool completes_crlf = c == '\n' && (i == 0 ? after_cr_ : chunk[i - 1] == '\r');
    if (!held_.empty() || bytes.size() > kLongestPiece) {
      hold(bytes);
      emit(held_, false, true);
      held_.clear();
    } else if (!completes_crlf) {
      emit(bytes, plain, true);
    }
    start = i + 1;
    plain = true;
  }
  hold(chunk.substr(start));
  if (!chunk.empty()) after_cr_ = chunk.back() == '\r';
}

void LineSplitter::finish() {
  if (!held_.empty()) emit(held_, false, false);
  held_.clear();
}

void LineSplitter::hold(std::string_view bytes) {
  while (held_.size() + bytes.size() > kLongestPiece) {
    const size_t taken = kLongestPiece + 1 - held_.size();
    held_ += bytes.substr(0, taken);
    bytes.remove_prefix(taken);
    size_t cut = kLongestPiece;
    while (cut > kLongestPiece - 3 && continues_character(held_[cut])) --cut;
    emit(std::string_view(held_).substr(0, cut), false, false);
    held_.erase(0, cut);
  }
  held_ += bytes;
}

void LineSplitter::emit(std::string_view bytes, bool plain, bool ends_line) {
  std::string cleaned;
  if (!plain) {
    cleaned = clean_text(bytes);
    bytes = cleaned;
  }
  if (bytes.empty() && !ends_line) return;
  sink_({.text = bytes, .opens_line = at_line_start_, .ends_line = ends_line});
  at_line_start_ = ends_line;
}

}  // namespace reproof::output
