#include "checks/frameworks/failure_phase.hpp"

#include <fmt/format.h>

#include <functional>

#include "checks/records/line_steps.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

/// Each costs a search of the tree.
constexpr size_t kMostHelpers = 32;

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

std::string function_named_in(std::string_view heading) {
  if (!contains(heading, "(")) return "";
  const std::string_view left = trim(before(heading, "("));
  return {std::find_if_not(left.rbegin(), left.rend(), is_word).base(), left.end()};
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  for (eat_while(text, std::not_fn(is_word)); !text.empty(); eat_while(text, std::not_fn(is_word))) {
    words.emplace_back(text.begin(), std::ranges::find_if_not(text, is_word));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::string without_blanks(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char c) { return is_blank(c) || c == '\n' || c == '\r'; });
  return rest;
}

/// The text of `file:line:text`.
std::string_view text_of_mention(std::string_view mention) {
  const size_t colon = mention.find(':', mention.find(':') + 1);
  return colon == npos ? "" : mention.substr(colon + 1);
}

}  // namespace

std::vector<EnclosingFunction> functions_around(std::string_view source, size_t line) {
  std::vector<EnclosingFunction> open;
  // Of the line itself, the blocks that it opens count, as in a function that is written on one line.
  std::vector<EnclosingFunction> around;
  std::string heading;
  size_t number = 1;
  for (size_t at = 0; at < source.size() && number <= line;) {
    const size_t inert = inert_length(source.substr(at), at == 0 ? ' ' : source[at - 1]);
    const std::string_view piece = source.substr(at, std::max<size_t>(inert, 1));
    at += piece.size();
    if (inert == 0 || piece.front() == '"') heading += piece;
    if (piece == "{") open.push_back({function_named_in(heading), heading});
    if (piece == "}" && !open.empty()) open.pop_back();
    if (is_any(piece, {"{", "}", ";"})) heading.clear();
    number += static_cast<size_t>(std::ranges::count(piece, '\n'));
    if (number == line && open.size() > around.size()) around = open;
  }
  std::string scope;
  for (EnclosingFunction& block : around) {
    block.scope = scope;
    scope += block.heading;
  }
  std::erase_if(around, [](const EnclosingFunction& block) { return block.name.empty(); });
  return around;
}

const std::string& PhaseFinder::mentions_of(const std::string& function) {
  const auto [entry, is_new] = mentions_.try_emplace(function);
  if (is_new && mentions_.size() <= kMostHelpers) {
    entry->second = access_.run(fmt::format(
        "find . -name .git -prune -o -type f '(' -name '*.cc' -o -name '*.[ch]pp' -o -name '*.[ch]xx' -o "
        "-name '*.h' -o -name '*.hh' ')' -exec grep -HnwF -e {} {{}} + 2>/dev/null | head -n 1000",
        shell_quote(function)));
  }
  return entry->second;
}

void PhaseFinder::follow(std::string_view mention, Search& search) {
  const auto [source, is_new] = sources_.try_emplace(std::string(before(mention, ":")));
  if (is_new) source->second = access_.read(source->first).value_or("");
  const auto around =
      functions_around(source->second, leading_number(mention.substr(mention.find(':') + 1)).value_or(0));
  // Anything may use a macro.
  if (contains(mention, "#define") || mention.ends_with('\\')) search.body = true;
  if (around.empty()) return;
  const EnclosingFunction& function = around.front();
  if (contains_any(function.name, {"TEST", "SCENARIO"})) {
    search.body |= search.helpers.empty() || contains(without_blanks(function.heading), search.test);
  } else if (search.inquiry.is_hook(function.name) ||
             contains(without_blanks(mentions_of(function.name)),
                      fmt::format("{}({},", search.inquiry.fixture_macro, function.name))) {
    search.hooks.push_back(function);
  } else if (search.helpers.insert(function.name).second) {
    for (const std::string_view next : split_lines(mentions_of(function.name))) follow(next, search);
  }
}

std::set<std::string> PhaseFinder::classes_of(std::string_view test, const Search& search) {
  std::vector<std::string> open;
  const std::vector<std::string> words = words_in(test);
  if (words.empty()) return {};
  for (const std::string_view mention :
       split_lines(mentions_of(std::ranges::max(words, {}, &std::string::size)))) {
    const std::vector<std::string> heading = words_in(text_of_mention(mention));
    if (heading.size() > 1 && contains(without_blanks(mention), search.test) &&
        !is_any(heading[0], {"TEST", "TEST_CASE", "SCENARIO"}))
      open.push_back(heading[1]);
  }
  std::set<std::string> classes;
  while (!open.empty()) {
    const std::string name = std::move(open.back());
    open.pop_back();
    if (is_any(name, {"public", "private", "protected", "final", "testing", "Test", "std"}) ||
        !classes.insert(name).second)
      continue;
    for (const std::string_view mention : split_lines(mentions_of(name))) {
      const std::vector<std::string> heading = words_in(before(text_of_mention(mention), "{"));
      if (heading.size() > 1 && is_any(heading[0], {"class", "struct", "using"}) && heading[1] == name)
        open.insert(open.end(), heading.begin() + 2, heading.end());
    }
  }
  return classes;
}

Phases PhaseFinder::phases_at(const std::string& place, std::string_view test, const Inquiry& inquiry) {
  Search search{inquiry, without_blanks(inquiry.in_heading(test))};
  follow(place, search);
  Phases phases{.body = search.body};
  const bool is_in_a_helper = !search.helpers.empty();
  const auto classes = is_in_a_helper && !search.hooks.empty() ? classes_of(inquiry.in_heading(test), search)
                                                               : std::set<std::string>();
  for (const EnclosingFunction& hook : search.hooks) {
    const auto is_own = [&](const std::string& word) { return classes.contains(word); };
    // In `struct B : A`, only B is the hook's class.
    const std::vector<std::string> outer = words_in(before(replace_all(hook.scope, "::", " "), ":"));
    if (is_in_a_helper && std::ranges::none_of(outer, is_own) &&
        std::ranges::none_of(words_in(before(hook.heading, "(")), is_own))
      continue;
    (hook.name == "TearDown" || contains(hook.heading, "~") ? phases.tear_down : phases.set_up) = true;
  }
  return phases.set_up || phases.tear_down ? phases : Phases{.body = true};
}

}  // namespace reproof::output
