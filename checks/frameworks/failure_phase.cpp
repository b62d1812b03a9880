#include "checks/frameworks/failure_phase.hpp"

#include <fmt/format.h>

#include "checks/records/line_steps.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

/// Each costs a search of the tree.
constexpr size_t kMostHelpers = 16;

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

void PhaseFinder::follow(std::string_view place, Search& search) {
  const size_t colon = place.rfind(':');
  if (colon == npos) return;
  const auto [source, is_new] = sources_.try_emplace(std::string(place.substr(0, colon)));
  if (is_new) source->second = access_.read(source->first).value_or("");
  const auto around = functions_around(source->second, whole_number(place.substr(colon + 1)).value_or(0));
  if (around.empty()) return;
  const auto& [name, heading] = around.front();
  if (contains_any(name, {"TEST", "SCENARIO"})) {
    if (!search.helpers.empty() && !contains(heading, search.test)) return;
    search.phases.body = true;
    search.test_has_fixture = !is_any(name, {"TEST", "TEST_CASE", "SCENARIO"});
    return;
  }
  const bool is_hook =
      search.inquiry.is_hook(name) || contains(replace_all(mentions_of(name), " ", ""),
                                               fmt::format("{}({},", search.inquiry.fixture_macro, name));
  if (is_hook) {
    (name == "TearDown" || contains(heading, "~") ? search.phases.tear_down : search.phases.set_up) = true;
  } else if (search.helpers.insert(name).second) {
    for (const std::string_view mention : split_lines(mentions_of(name)))
      follow(mention.substr(0, mention.find(':', mention.find(':') + 1)), search);
  }
}

Phases PhaseFinder::phases_at(const std::string& place, std::string_view test, const Inquiry& inquiry) {
  Search search{test, inquiry};
  follow(place, search);
  const bool is_in_a_hook = search.phases.set_up || search.phases.tear_down;
  return is_in_a_hook && search.test_has_fixture ? search.phases : Phases{.body = true};
}

}  // namespace reproof::output
