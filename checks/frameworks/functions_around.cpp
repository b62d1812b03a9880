#include "checks/frameworks/inquiry.hpp"
#include "checks/records/line_steps.hpp"

namespace reproof::output {
namespace {

/// The length of the comment or literal that opens `text`, or 0. `previous` is the character before it.
size_t inert_length(std::string_view text, char previous) {
  const auto through = [&](std::string_view end, size_t from) {
    const size_t at = text.find(end, from);
    return at == npos ? text.size() : at + end.size();
  };
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.front() == '"' && previous == 'R')
    return through(")" + std::string(before(text.substr(1), "(")) + "\"", 1);
  if (text.front() != '"' && (text.front() != '\'' || is_digit(previous))) return 0;
  size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

/// `SetUp` for `void Store::SetUp() override`.
std::string function_named_in(std::string_view heading) {
  if (!contains(heading, "(")) return "";
  const std::string_view left = trim(before(heading, "("));
  return {std::find_if_not(left.rbegin(), left.rend(), is_word).base(), left.end()};
}

}  // namespace

std::vector<std::string> functions_around(std::string_view source, size_t line) {
  std::vector<std::string> open;
  // Of the line itself, the blocks that it opens count, as in a function that is written on one line.
  std::vector<std::string> around;
  std::string heading;
  size_t number = 1;
  for (size_t at = 0; at < source.size() && number <= line;) {
    const size_t inert = inert_length(source.substr(at), at == 0 ? ' ' : source[at - 1]);
    const std::string_view piece = source.substr(at, std::max<size_t>(inert, 1));
    at += piece.size();
    if (inert == 0) heading += piece;
    if (piece == "{") open.push_back(function_named_in(heading));
    if (piece == "}" && !open.empty()) open.pop_back();
    if (is_any(piece, {"{", "}", ";"})) heading.clear();
    number += static_cast<size_t>(std::ranges::count(piece, '\n'));
    if (number == line && open.size() > around.size()) around = open;
  }
  std::erase(around, "");
  return around;
}

}  // namespace reproof::output
