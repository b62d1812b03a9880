#include "mutator/generate/guard_purpose.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

using Lexemes = std::vector<std::string_view>;

/// Words, with `.` and `->` kept inside them, and single signs.
Lexemes lexemes_of(std::string_view text) {
  Lexemes lexemes;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && (is_word_byte(text[end]) || text[end] == '.' || text.substr(end, 2) == "->"))
      end += text[end] == '-' ? 2 : 1;
    end = std::max(end, at + 1);
    if (!trim(text.substr(at, 1)).empty()) lexemes.push_back(text.substr(at, end - at));
    at = end;
  }
  return lexemes;
}

bool calls_an_allocator(const Lexemes& lexemes) {
  return std::ranges::count(lexemes, "nothrow") > 0 ||
         std::ranges::adjacent_find(lexemes, [](std::string_view name, std::string_view next) {
           return next == "(" && names_an_allocator(name);
         }) != lexemes.end();
}

/// The text with each name as `x`, and without parentheses, spaces and a hint's name.
std::string shape_of(const Lexemes& lexemes) {
  static const std::set<std::string, std::less<>> kept{"0",         "1",     "NULL",  "nullptr", "not",
                                                       "is",        "len",   "nil",   "None",    "null",
                                                       "undefined", "false", "False", "return",  "continue"};
  std::string shape;
  for (const std::string_view lexeme : lexemes) {
    if (contains("()&*", lexeme) || lower_case(std::string(lexeme)).ends_with("likely")) continue;
    const bool is_constant = std::ranges::none_of(lexeme, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool is_name = is_word_byte(lexeme.back()) && !is_constant && !kept.contains(lexeme);
    shape += is_name ? "x" : lexeme;
  }
  return shape;
}

bool is_any_of(std::string_view shape, std::string_view shapes) {
  return std::ranges::count(split(shapes, ' '), shape) > 0;
}

/// The first statement behind the condition.
std::string_view branch_of(const Candidate& condition) {
  std::string_view rest = std::string_view(condition.source->bytes).substr(condition.range.end);
  rest.remove_prefix(std::min(rest.find_first_not_of("){: \t\r\n"), rest.size()));
  return rest.substr(0, rest.find_first_of(";}\n"));
}

/// The `return` that ends a short branch, or else its first statement.
std::string_view exit_of(const Candidate& condition) {
  constexpr std::size_t reach = 120;
  const std::string_view rest = std::string_view(condition.source->bytes).substr(condition.range.end, reach);
  const std::size_t at = rest.find("return");
  const bool is_in_block = rest.find('{') < rest.find(';') && at < rest.find('}');
  return is_in_block ? rest.substr(at, rest.find_first_of(";}\n", at) - at) : branch_of(condition);
}

/// The statement before the brace that closes the function, if that is in the first column.
std::string_view last_statement(const Candidate& condition) {
  const std::string_view bytes = condition.source->bytes;
  const std::size_t end = bytes.find("\n}", condition.range.end);
  if (end == bytes.npos) return "";
  const std::string_view body = trim(bytes.substr(0, end));
  const std::string_view line = trim(body.substr(body.rfind('\n') + 1));
  return line.substr(0, line.find(';'));
}

}  // namespace

bool names_an_allocator(std::string_view name) {
  const std::string lower = lower_case(std::string(name));
  constexpr std::array parts{"malloc", "calloc", "realloc", "strdup", "strndup", "aligned_alloc", "memalign"};
  return lower.ends_with("alloc") || lower.ends_with("allocate") ||
         std::ranges::any_of(parts, [&](const char* part) { return contains(lower, part); });
}

bool names_a_lack_of_memory(std::string_view name) {
  const std::string lower = replace_all(lower_case(std::string(name)), "_", "");
  constexpr std::array parts{"nomem", "memoryerror", "outofmemory", "badalloc"};
  return std::ranges::any_of(parts, [&](const char* part) { return contains(lower, part); });
}

bool checks_an_allocation(const Candidate& condition) {
  const Lexemes own = lexemes_of(condition.flat_original);
  if (condition.allocates || calls_an_allocator(own)) return true;
  if (!is_any_of(shape_of(own), "!x x==NULL NULL==x x==nullptr nullptr==x x==0 !x||!x x==NULL||x==NULL"))
    return false;
  if (std::ranges::any_of(lexemes_of(branch_of(condition)), names_a_lack_of_memory)) return true;

  constexpr std::size_t reach = 400;
  const std::size_t begin = condition.range.begin - std::min(condition.range.begin, reach);
  const Lexemes before =
      lexemes_of(std::string_view(condition.source->bytes).substr(begin, condition.range.begin - begin));
  bool was_allocated = false;
  for (auto name = before.begin(); before.end() - name > 2; ++name) {
    if (name[1] == "=" && name[2] != "=" && is_word_byte(name->back()) && std::ranges::count(own, *name) > 0)
      was_allocated = calls_an_allocator({name, std::find(name, before.end(), ";")});
  }
  return was_allocated;
}

bool is_fast_path(const Candidate& condition) {
  const std::string& text = condition.flat_original;
  const std::string shape = shape_of(lexemes_of(text));
  const bool asks_if_empty = shape == "x" && contains(lower_case(text), "empty");
  const std::string_view branch = exit_of(condition);
  const std::string whole_branch = lower_case(std::string(branch_of(condition)).append(branch));
  const bool names_a_fault = contains(whole_branch, "err") || contains(whole_branch, "log");
  // It gives early what the function would give in the end.
  const bool is_done = is_any_of(shape, "x x>=x x<=x") && branch == last_statement(condition);
  return (asks_if_empty || is_done ||
          is_any_of(shape,
                    "x==0 0==x x===0 x==1 x===1 x<=1 x<2 lenx==0 lenx<=1 lenx<2 !x notx x==x x===x xisx")) &&
         !names_a_fault &&
         is_any_of(shape_of(lexemes_of(branch)),
                   "return continue returnx return0 return1 returnTRUE return[] return\"\" return''");
}

}  // namespace reproof::scan
